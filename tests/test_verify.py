import dataclasses
import re

import pytest
from hypothesis import given
from strategies import random_counterfactual, random_effect, random_graph, random_sources, randoms, seeded

import causalwidgets as cw
from causalwidgets.numeric.compare import disagreement
from causalwidgets.numeric.verify import verify

FRONT_DOOR = "X -> M -> Y; X <-> Y"


def napkins(size):
    """A chain into X -> Y whose every other node is confounded with X, with Y and with the node two on."""
    chain = [f"N{i}" for i in range(size - 2)]
    edges = [" -> ".join([*chain, "X", "Y"])]
    for i in range(0, size - 2, 2):
        edges += [f"N{i} <-> {other}" for other in ("X", "Y", *chain[i + 3 : i + 4])]
    return "; ".join(edges)


def front_doors(count):
    return "; ".join(f"X{i} -> M{i} -> X{i + 1}; X{i} <-> X{i + 1}" for i in range(count))


def differ(graph, left, right, **options):
    sides = [cw.identify(graph, query).query.to_dict() for query in (left, right)]
    return disagreement(cw.Graph.parse(graph), *sides, **options)


def test_the_front_door_holds():
    found = verify(cw.identify(FRONT_DOOR, "P(Y | do(X))").answer)
    assert found
    assert re.fullmatch(r"The formula and \d+ equations hold in 3 random models \(largest gap .+\)\.", repr(found))
    assert found.gap < 1e-14


@seeded(120)
@given(randoms)
def test_random_answers_hold(rng):
    graph = random_graph(rng, latent=rng.choice([0, 1]))
    query = rng.choice([random_effect, random_counterfactual])(rng, graph)
    try:
        answer = cw.identify(graph, query, random_sources(rng, graph)).answer
    except cw.CausalError as error:
        if "evidence is impossible" not in str(error):
            raise
    else:
        assert verify(answer)


@pytest.mark.parametrize(
    "query",
    ['P(Y="well" | do(X="drug"))', "E[Y[X=5] - Y[X=0.5]]", "P(Y_x | x')", "P(M_x, X_{m''}, M_{x''}=m' | x')"],
)
def test_any_labels_will_do(query):
    assert verify(cw.identify(FRONT_DOOR, query).answer)


@pytest.mark.parametrize("size", [10, 14, 20])
def test_nested_napkins_hold_and_a_wrong_formula_for_them_fails(size):
    answer = cw.identify(napkins(size), "P(Y | do(X))").answer
    assert answer.formula.terms > size
    assert verify(answer)
    assert differ(napkins(size), "P(Y | do(X))", "P(Y | X)")


def test_a_wrong_formula_is_caught():
    answer = cw.identify(FRONT_DOOR, "P(Y | do(X))").answer
    answer.steps  # noqa: B018
    answer.formula = cw.identify(FRONT_DOOR, "P(Y | X)").query
    found = verify(answer)
    assert not found
    assert repr(found).startswith("The formula fails at ")
    ((_, shown),) = found.failures
    assert shown.model.evaluate(answer.question, shown.values).at({}) == pytest.approx(shown.left)
    assert shown.model.evaluate(answer.formula, shown.values).at({}) == pytest.approx(shown.right)
    assert abs(shown.left - shown.right) > 1e-3


@pytest.mark.parametrize("side", ["via", "right"])
def test_a_wrong_step_is_named(side):
    answer = cw.identify(FRONT_DOOR, "P(Y | do(X))").answer
    *steps, last = answer.steps
    answer.steps = (*steps, dataclasses.replace(last, **{side: cw.identify(FRONT_DOOR, "P(Y | X)").query}))
    found = verify(answer)
    assert not found
    assert repr(found).startswith(f"Step {len(answer.steps)} ({last.rule}) fails")


@pytest.mark.parametrize("seed", range(5))
def test_a_fault_at_the_far_end_of_a_long_graph_shows(seed):
    graph = front_doors(50)
    right = cw.identify(graph, "P(X50 | do(X0))")
    wrong = cw.identify(graph.replace("; X0 <-> X1", ""), "P(X50 | do(X0))").formula
    assert disagreement(right.graph, right.query.to_dict(), right.formula.to_dict(), seed) is None
    assert disagreement(right.graph, right.query.to_dict(), wrong.to_dict(), seed)


def test_a_free_symbol_must_not_matter():
    assert differ("Z -> X -> Y", "P(Y | do(X))", "P(Y | X, Z)") is None
    assert differ("Z -> Y; X -> Y", "P(Y | do(X))", "P(Y | X, Z)").values.keys() == {"x", "y", "z"}


def test_distinct_symbols_never_meet():
    left = cw.identify("X", "P(X=x, X=x')").query.to_dict()
    zero = {"root": 0, "symbols": {}, "nodes": [{"op": "number", "value": 0}]}
    assert disagreement(cw.Graph.parse("X"), left, zero) is None
    assert disagreement(cw.Graph.parse("X"), left | {"distinct": []}, zero)


def test_what_holds_only_for_a_binary_variable_fails():
    assert differ("X", "E[X]", "P(X=1)", models=1) is None
    assert differ("X", "E[X]", "P(X=1)").model.sizes == {"X": 3}


def test_a_large_graph_is_reduced_to_what_the_formulas_name():
    chain = " -> ".join(f"V{i}" for i in range(1000))
    graph = f"Z -> {{X Y}}; X -> Y; {chain} -> Z"
    assert verify(cw.identify(graph, "P(Y | do(X))").answer).held[0] == "the formula"
    assert differ(graph, "P(Y | do(X))", "P(Y | X)")


def test_a_node_with_many_confounders():
    graph = "X -> Y; " + "; ".join(f"C{i} <-> Y; C{i} -> X" for i in range(15))
    assert verify(cw.identify(graph, "P(Y | do(X))").answer)
    assert differ(graph, "P(Y | do(X))", "P(Y | X)")


@pytest.mark.parametrize("size", [40, 300])
def test_what_cannot_be_checked_is_not_passed(size):
    found = verify(cw.identify(" ; ".join(f"Z{i} -> {{X Y}}" for i in range(size)) + "; X -> Y", "P(Y | do(X))").answer)
    assert not found
    assert not found.failures
    assert re.search(r"The formula and \d+ equations? could not be checked \(step 1.*limit", repr(found))


def test_steps_beyond_the_limit_on_work_are_counted(monkeypatch):
    answer = cw.identify(napkins(10), "P(Y | do(X))").answer
    whole = verify(answer)
    monkeypatch.setattr("causalwidgets.numeric.verify._WORK", 2_000_000)
    found = verify(answer)
    assert not found
    assert found.held[0] == "the formula"
    assert (*found.held, *(item.what for item in found.unchecked)) == whole.held
    assert repr(found).endswith("The limit on work was reached.")


@pytest.mark.parametrize("options", [{"models": 0}, {"seed": -1}, {"seed": "a"}])
def test_bad_options_are_refused(options):
    with pytest.raises(cw.CausalError, match="whole number"):
        verify(cw.identify(FRONT_DOOR, "P(Y | do(X))").answer, **options)
