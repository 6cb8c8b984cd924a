import doctest
import itertools
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from oracle import World
from strategies import observed, random_effect, random_graph, random_sources, random_term, random_value, randoms, seeded

import causalwidgets as cw
from causalwidgets import theory
from causalwidgets.derivation.rules import IDENTIFICATION

GENERATOR = runpy.run_path(str(Path(__file__).parents[1] / "docs" / "make_results.py"))
NUMBERED = {
    "tian-pearl/theorem": 9,
    "tian-pearl/lemma": 13,
    "correa/theorem": 6,
    "correa/lemma": 3,
    "correa/corollary": 1,
}
BOW = "X -> Y; X <-> Y"
EFFECT = "P(Y | do(X))"


def test_no_numbered_result_is_missing():
    assert {f"{kind}-{n + 1}" for kind, count in NUMBERED.items() for n in range(count)} <= set(IDENTIFICATION)


@pytest.mark.parametrize("key", IDENTIFICATION)
def test_each_example_applies_its_rule(key):
    found = GENERATOR["run"](IDENTIFICATION[key].example)
    assert key in ([found.rule] if IDENTIFICATION[key].example.function else [step.rule for step in found.steps])


def test_each_function_has_an_example():
    assert {rule.example.function for rule in IDENTIFICATION.values()} == {None, *filter(str.islower, theory.__all__)}


def test_the_page_is_up_to_date():
    assert GENERATOR["PAGE"].read_text("utf-8") == GENERATOR["page"](), "Run python docs/make_results.py"


def test_the_page_runs_as_printed_and_its_headings_differ():
    page = GENERATOR["page"]()
    examples = "\n".join(re.findall(r"```pycon\n(.*?)```", page, re.DOTALL))
    test = doctest.DocTestParser().get_doctest(examples, {"cw": cw, "theory": theory}, "results", None, 0)
    assert tuple(doctest.DocTestRunner().run(test)) == (0, len(IDENTIFICATION))
    headings = re.findall(r"^### .*", page, re.MULTILINE)
    assert len(set(headings)) == len(IDENTIFICATION)


def test_importing_the_package_reads_no_table():
    code = "import sys, causalwidgets; sys.exit('causalwidgets.derivation.rules' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def some_graph(rng):
    return random_graph(rng, size=rng.randint(4, 7), latent=rng.choice([0, 0, 1]), arrows=0.5, arcs=0.3)


def effect(outcomes, treatments):
    return f"P({', '.join(outcomes)} | do({', '.join(treatments)}))" if treatments else f"P({', '.join(outcomes)})"


def closure(start, pairs, within):
    """All that leads to `start` by the pairs, without leaving `within`."""
    found = set(start)
    while new := {a for a, b in pairs if b in found and a in within} - found:
        found |= new
    return found


def arcs(graph):
    return [*graph.bidirected, *(pair[::-1] for pair in graph.bidirected)]


def hedges(graph, outcomes, treatments):
    """By brute force, the outer sets of all hedges, in a graph with no latent node."""
    needed = closure(outcomes, graph.directed, set(graph.nodes) - set(treatments))
    inner = [closure([node], arcs(graph), needed) for node in needed]
    return [
        outer
        for size in range(2, len(graph.nodes) + 1)
        for outer in map(set, itertools.combinations(graph.nodes, size))
        if any(c < outer == closure(c, graph.directed, outer) == closure(c, arcs(graph), outer) for c in inner)
    ]


def check_questions(argument):
    for question in argument.questions:
        (node,) = question.query.to_dict()["nodes"]
        assert question.identifiable == (not hedges(question.graph, node["of"], node["do"]))


@seeded(200)
@given(randoms)
def test_an_effect_has_the_same_verdict_in_the_subgraphs(rng):
    graph = some_graph(rng)
    query = random_effect(rng, graph, evidence=False)
    for reduce in (theory.keep_ancestors, theory.split_effect):
        argument = reduce(graph, query)
        assert bool(argument) == cw.identify(graph, query).identifiable
        check_questions(argument)


@seeded(60)
@given(randoms)
def test_a_formula_from_among_the_ancestors_holds_in_the_whole_graph(rng):
    graph = random_graph(rng)
    query = re.sub("=[01]", "", random_effect(rng, graph, evidence=False))
    (question,) = theory.keep_ancestors(graph, query).questions
    if question.identifiable:
        World(graph).assert_equal(
            cw.identify(graph, query).query, cw.identify(question.graph, str(question.query)).formula
        )


@seeded(200)
@given(randoms)
def test_the_effect_on_all_other_variables_splits_by_c_components(rng):
    graph = some_graph(rng)
    treatments = rng.sample(observed(graph), rng.randint(1, len(observed(graph)) - 1))
    argument = theory.split_treatments(graph, treatments)
    outcomes = [name for name in observed(graph) if name not in treatments]
    assert argument.identifiable == cw.identify(graph, effect(outcomes, treatments)).identifiable
    check_questions(argument)
    groups = [list(question.query.to_dict()["nodes"][0]["do"]) for question in argument.questions]
    assert sorted(itertools.chain(*groups)) == sorted(treatments)
    for group, question in zip(groups, argument.questions, strict=True):
        assert theory.keep_component(graph, group).identifiable == question.identifiable


@seeded(200)
@given(randoms)
def test_a_factor_follows_from_another_where_the_experiment_on_the_rest_gives_it(rng):
    graph = some_graph(rng)
    names = rng.sample(observed(graph), len(observed(graph)))
    inner, outer = sorted(rng.randint(1, len(names)) for _ in range(2))
    available = f"do({', '.join(names[outer:])})" if names[outer:] else "observations"
    argument = theory.c_factor_from(graph, names[:inner], names[:outer])
    assert argument.identifiable == cw.identify(graph, effect(names[:inner], names[inner:]), available).identifiable
    check_questions(argument)


@seeded(200)
@given(randoms)
def test_the_three_results_on_direct_effects_agree_with_a_search_of_all_subgraphs(rng):
    graph = random_graph(rng, size=rng.randint(3, 7), arrows=0.5, arcs=0.4)
    outcome = rng.choice(graph.whole.names[-2:])
    found = hedges(graph, [outcome], set(graph.nodes) - {outcome})
    criterion = theory.direct_effect_criterion(graph, outcome)
    assert set(criterion.sets.get("S", ())) == max(found, key=len, default=set())
    assert criterion.identifiable == (not found)
    for reduce in (theory.direct_effect_among_ancestors, theory.direct_effect_in_component):
        assert reduce(graph, outcome).identifiable == (not found)


@seeded(100)
@given(randoms)
def test_a_verdict_carries_to_fewer_edges_or_to_more(rng):
    more = random_graph(rng, arrows=0.6, arcs=0.4)
    fewer = cw.Graph(
        *([e for e in edges if rng.random() < 0.7] for edges in (more.directed, more.bidirected)), more.nodes
    )
    query = random_effect(rng, more, evidence=False)
    for graph, other, carried in ((more, fewer, True), (fewer, more, False)):
        result = cw.identify(graph, query)
        if result.identifiable == carried or more == fewer:
            verdict = theory.carry_verdict(graph, query, other).identifiable
            assert verdict == cw.identify(other, query).identifiable
            if verdict:
                World(other).assert_equal(result.query, result.formula)
        else:
            with pytest.raises(cw.CausalError, match="Lemma 13 carries"):
                theory.carry_verdict(graph, query, other)


@seeded(400)
@given(randoms)
def test_a_counterfactual_is_identifiable_where_all_its_factors_are(rng):
    graph = random_graph(rng, size=rng.randint(3, 5), latent=rng.choice([0, 0, 1]))
    events = [random_value(rng, random_term(rng, observed(graph))) for _ in range(rng.randint(1, 3))]
    query, available = f"P({', '.join(events)})", random_sources(rng, graph)
    argument = theory.split_into_ctf_factors(graph, query, available)
    assert argument.identifiable == cw.identify(graph, query, available).identifiable


def test_the_factors_of_the_mediation_formula_sum_to_it():
    graph, query = cw.Graph.parse("X -> M -> Y; X -> Y; X <-> M"), "P(Y[X=1, M=M[X=0]]=1)"
    first, second = theory.split_into_ctf_factors(graph, query).questions
    assert (first.identifiable, second.identifiable) == (False, True)
    world = World(graph)
    terms = [[world.evaluate(q.query.to_dict(), {"m": m}) for q in (first, second)] for m in range(world.sizes["M"])]
    assert sum(a * b for a, b in terms) == pytest.approx(world.evaluate(cw.identify(graph, query).query.to_dict(), {}))


def test_a_long_argument_prints_briefly_with_its_failure_first():
    chain = " -> ".join(f"V{i}" for i in range(40))
    lines = repr(theory.split_into_ctf_factors(f"{chain}; V38 <-> V39", "P(V39[V38=1]=1, V37)")).splitlines()
    assert lines[2] == "  P(V39[V38=1]=1) is not identifiable in a causal diagram of 40 variables and 40 edges"
    assert lines[14:] == ["  and 27 more, in .questions"]


def test_names_are_not_read_as_syntax():
    graph = cw.Graph([("a, b", "P"), ("x", "a, b"), ("X", "P")], [("a, b", "P")])
    assert theory.direct_effect_criterion(graph, "P").sets == {"S": ("a, b", "P")}
    assert not theory.keep_component(graph, "a, b")
    assert theory.split_treatments(graph, {"x", "X"})


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (theory.keep_ancestors, (BOW, "P(Y | X)"), "no evidence"),
        (theory.keep_ancestors, (BOW, "P(Y[X=1])"), "Write the query with do"),
        (theory.keep_ancestors, (BOW, "P(X=1, Y | do(X))"), "repeats one"),
        (theory.split_effect, (BOW, "ATE(X -> Y)"), "one probability"),
        (theory.split_effect, (None, EFFECT), "graph must be text"),
        (theory.split_treatments, (BOW, []), "at least one"),
        (theory.split_treatments, (BOW, ["X", "Y"]), "no outcome is left"),
        (theory.keep_component, ("A -> Y; B -> Y", ["A", "B"]), "no bidirected path joins A to B"),
        (theory.c_factor_from, (BOW, "Y", "X"), "whole= lacks Y"),
        (theory.carry_verdict, (BOW, EFFECT, "X -> Y -> Z"), "only one has Z"),
        (theory.carry_verdict, (BOW, EFFECT, "X -> Y"), "lacks X ↔ Y"),
        (theory.carry_verdict, ("X -> Y", EFFECT, "X -> Y; U -> {X Y}; latent U"), "adds X ↔ Y"),
        (theory.direct_effect_criterion, ("Tar -> Cancer", "Cancr"), "Did you mean Cancer"),
        (theory.direct_effect_criterion, ("U -> Y; latent U", "U"), "is latent"),
        (theory.direct_effect_in_component, (BOW, ["X", "Y"]), "must be text"),
        (theory.split_into_ctf_factors, (BOW, "P(Y[X=1] | X=0)"), "no evidence"),
    ],
)
def test_a_condition_that_fails_is_named(function, arguments, message):
    with pytest.raises(cw.CausalError, match=message):
        function(*arguments)
