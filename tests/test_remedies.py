"""Remedies work, are minimal, and say what cannot help."""

import itertools

import pytest
from hypothesis import given
from strategies import observed, random_counterfactual, random_effect, random_graph, random_sources, randoms, seeded

import causalwidgets as cw
from causalwidgets.identify.remedies import subsets

EFFECT = "P(Y | do(X))"
SURROGATE = "Z -> X -> Y; Z <-> X; Z <-> Y"
VANISHES = "assumes away"


def said(graph, query=EFFECT, available="observations", **options):
    return [remedy.description for remedy in cw.identify(graph, query, available).remedies(**options)]


def works(graph, query, available):
    try:
        return cw.identify(graph, query, available).identifiable
    except cw.CausalError:
        return False


def text(experiments):
    return ", ".join(f"do({', '.join(names)})" for names in experiments)


def smaller(items):
    return [list(kept) for size in range(len(items)) for kept in itertools.combinations(items, size)]


def changed(graph, measured, dropped):
    directed = [edge for edge in graph.directed if (*edge, False) not in dropped]
    bidirected = [edge for edge in graph.bidirected if (*edge, True) not in dropped]
    return cw.Graph(directed, bidirected, graph.nodes, [node for node in graph.latent if node not in measured])


@seeded(600)
@given(randoms)
def test_every_remedy_works_and_no_part_can_be_left_out(rng):
    graph = random_graph(rng, rng.randint(5, 7), latent=rng.randint(0, 2), arrows=0.55, arcs=rng.choice([0.1, 0.4]))
    query = rng.choice([random_effect, random_counterfactual])(rng, graph)
    available = rng.choice(["observations", random_sources(rng, graph)])
    exclude = rng.sample(graph.nodes, rng.choice([0, 0, 1, 2]))
    costs = {node: rng.randint(0, 30) for node in rng.sample(graph.nodes, rng.choice([0, 3]))}
    try:
        result = cw.identify(graph, query, available)
    except cw.CausalError:
        return
    found = result.remedies(costs, exclude)
    if result.identifiable:
        assert not found
        return
    assert len({remedy.description for remedy in found}) == len(found) <= 6
    assert [remedy.cost for remedy in found] == sorted(remedy.cost for remedy in found)
    assert found or "[" in query
    for remedy in found:
        assert str(cw.identify(remedy.graph, query, remedy.available).formula) == str(remedy.formula)
        assert VANISHES not in remedy.description or len(found) == 1
        measured = [node for node in graph.latent if node not in remedy.graph.latent]
        new = list(remedy.answer.sources.experiments[len(result.answer.sources.experiments) :])
        assert remedy.graph == changed(graph, measured, remedy.dropped)
        assert set(exclude).isdisjoint(itertools.chain(measured, *new))
        for kept in smaller([*measured, *remedy.dropped]):
            assert not works(changed(graph, kept, kept), query, remedy.available)
        fewer = smaller(new)
        fewer += [[*new[:at], names, *new[at + 1 :]] for at in range(len(new)) for names in smaller(new[at])]
        for experiments in fewer:
            assert not works(remedy.graph, query, f"{available}, {text(experiments)}")
    allowed = [node for node in observed(graph) if node not in exclude]
    data_help = works(graph, query, f"{available}, {text([*smaller(allowed), allowed])}")
    assert data_help == any(remedy.kind in ("observations", "experiment") for remedy in found)
    assert data_help != ("No experiment can help" in repr(found))
    if works(changed(graph, set(graph.latent) - set(exclude), ()), query, available):
        assert any(remedy.kind == "measure" for remedy in found)


def test_a_bow():
    experiment, assumption = cw.identify("X -> Y; X <-> Y", EFFECT).remedies()
    assert (experiment.kind, experiment.available, experiment.nodes) == ("experiment", "observations, do(X)", ("X",))
    assert (assumption.description, str(assumption.formula)) == ("Assume that X <-> Y is absent.", "P(y | x)")
    assert (assumption.graph, assumption.dropped) == (cw.Graph.parse("X -> Y"), (("X", "Y", True),))


def test_experiments_avoid_the_treatment_unless_costs_say_otherwise():
    on_z, on_x = "Run an experiment on Z.", "Run an experiment on X."
    assert said(SURROGATE)[:2] == [on_z, on_x]
    assert said(SURROGATE, costs={"Z": 12})[:2] == [on_x, on_z]
    assert on_z not in said(SURROGATE, exclude="Z")


def test_a_large_experiment_still_comes_before_one_on_the_treatment():
    graph = "X -> Y; " + "; ".join(f"Z{i} -> X; Z{i} <-> X; Z{i} <-> Y" for i in range(15))
    first, second = cw.identify(graph, EFFECT).remedies()[:2]
    assert (len(first.nodes), second.nodes) == (15, ("X",))


def test_missing_observations():
    assert said("X -> Y", available="do(Y)") == ["Collect observations."]


def test_several_stuck_factors():
    assert said("A -> Y; B -> W; A <-> Y; B <-> W", "P(Y, W | do(A, B))")[0] == "Run an experiment on A and B together."
    graph = "X -> M -> Y; X <-> M; X <-> Y; W -> X; W -> Y; W <-> X"
    assert said(graph, "P(Y | do(X))")[0] == "Run an experiment on X."
    both = "E[Y[X=1] - W[Y=1]]"
    assert said("X -> Y -> W; X <-> Y; Y <-> W", both)[0] == "Run the experiments do(X) and do(Y)."


def test_latent_nodes():
    assert said("X -> Y; U -> X; U -> Y; V -> X; V -> Y; latent U, V")[0] == "Measure U and V."
    found = said("X -> M -> Y; U -> X; U -> Y; latent U, M", costs={"M": 3})
    assert found[:2] == ["Measure U.", "Measure M."]
    assert "Assume that U -> X is absent." in found


def test_no_experiment_helps_across_worlds():
    found = cw.identify("X -> Y", "P(Y[X=1]=1, Y[X=0]=0)").remedies()
    assert "No experiment can help" in repr(found)
    assert [VANISHES in remedy.description for remedy in found] == [True]


def test_a_combination_where_no_single_kind_is_enough():
    found = said("X -> Y; U -> X; U -> Y; latent U", "P(Y[X=1]=1 | X=0)", "do(X)")
    assert found[0] == "Measure U and collect observations."


def test_awkward_names_are_quoted():
    graph = cw.Graph([("dose, mg", "Y")], [("dose, mg", "Y")])
    query = 'P(Y | do("dose, mg"))'
    remedy = cw.identify(graph, query).remedies()[0]
    assert remedy.available == 'observations, do("dose, mg")'
    assert works(remedy.graph, query, remedy.available)


def test_an_identifiable_query_needs_none():
    assert "already identifiable" in repr(cw.identify("X -> Y", EFFECT).remedies())


def test_a_search_past_its_limit_says_so(monkeypatch):
    monkeypatch.setattr(subsets, "_MOST", 1)
    report = repr(cw.identify(SURROGATE, EFFECT).remedies())
    assert "No remedy was found" in report
    assert "reached its limit" in report
    assert "No experiment can help" not in report


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"costs": {"Dos": 1}}, "Did you mean Dose"),
        ({"exclude": ["dose"]}, "Did you mean Dose"),
        ({"costs": [1]}, "dictionary"),
        ({"costs": {1: 1}}, "name is text"),
        *(({"costs": {"Dose": bad}}, "finite number") for bad in (-1, "3", True, float("nan"), float("inf"), 10**400)),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(cw.CausalError, match=message):
        said("Dose -> Y; Dose <-> Y", "P(Y | do(Dose))", **options)
