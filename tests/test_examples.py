import subprocess
import sys

import pytest

import causalwidgets as cw

GRAPHS = [name for name in dir(cw.examples) if name != "vitamin_a"]
NESTED = "P(Y[X=1, W=W[X=0]]=1, X=1)"


def test_the_examples_load_on_first_use_and_without_data_frames():
    script = """
import sys, causalwidgets as cw
assert "examples" in dir(cw) and "causalwidgets.examples" not in sys.modules
assert cw.examples.bow.nodes and not {"numpy", "pandas"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_each_listed_name_is_a_graph_with_its_own_description():
    graphs = [getattr(cw.examples, name) for name in GRAPHS]
    assert all(type(graph) is cw.Graph for graph in graphs)
    assert len({graph.__doc__ for graph in graphs} - {cw.Graph.__doc__}) == len(graphs) > 10


@pytest.mark.parametrize(
    ("name", "query", "formula"),
    [
        ("back_door", "P_x(y)", "sum_z P(y | x, z) P(z)"),
        ("front_door", "P_x(y)", "sum_m P(m | x) sum_{x'} P(y | x', m) P(x')"),
        ("napkin", "P_x(y)", "(sum_w P(x, y | z, w) P(w)) / (sum_w P(x | z, w) P(w))"),
        ("mediation", "P(Y[X=1, M=M[X=0]])", "sum_m P(y | X=1, m) P(m | X=0)"),
        ("tian_pearl_1", "P_x(y, z)", "P(z | x) sum_{x'} P(y | x', z) P(x')"),
        ("tian_pearl_3", "P_x(z1, z2, y)", "P(y | x, z1, z2) P(z1 | x) sum_{x'} P(z2 | x', z1) P(x')"),
        ("tian_pearl_4", "P(X2, X4 | do(X1, X3, Y))", "P(x4 | x1, x2, x3) P(x2 | x1)"),
        ("tian_pearl_5", "P_x(y)", "P(y | x)"),
        ("tian_pearl_6", "P_x(z)", "(sum_w1 P(z, x | w2, w1) P(w1)) / (sum_w1 P(x | w2, w1) P(w1))"),
        ("tian_pearl_18", "P_x(y)", "P(y | x)"),
        ("correa_4a", NESTED, "sum_{w, z} P(Y=1 | X=1, w, z) P(w | X=0) P(X=1, z)"),
        ("correa_4b", NESTED, "sum_{w, z} P(Y=1 | X=1, w, z) P(w | X=0) P(X=1, z)"),
    ],
)
def test_a_graph_has_its_known_formula(name, query, formula):
    assert cw.identify(getattr(cw.examples, name), query).check(formula)


@pytest.mark.parametrize(
    ("name", "query"),
    [
        ("bow", "P_x(y)"),
        ("instrument", "P_x(y)"),
        ("recanting_witness", "NDE(X -> Y via M)"),
        ("tian_pearl_5", "P_x(y, z)"),
        ("tian_pearl_18", "P_x(y, z1, z2)"),
        ("correa_4c", NESTED),
        ("correa_5a", "NDE(X -> Y via Z)"),
    ],
)
def test_a_graph_has_its_known_question_without_a_formula(name, query):
    assert not cw.identify(getattr(cw.examples, name), query).identifiable


def test_nhefs_adjusts_for_all_nine_covariates_and_claims_no_independence():
    graph = cw.examples.nhefs
    assert [len(found) for found in graph.adjustment_sets("qsmk", "wt82_71")] == [9]
    assert list(graph.implications()) == []


def test_the_vitamin_a_trial_has_the_known_bounds():
    trial = cw.examples.vitamin_a()
    found = cw.identify(cw.examples.instrument, "ATE(X -> Y)").bounds(trial, weights="n")
    assert trial.n.sum() == 23682
    assert (found.lower, found.upper) == pytest.approx((-0.1946, 0.0054), abs=5e-5)
    assert "Sommer and Zeger" in trial.attrs["credit"]
