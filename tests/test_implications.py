"""Implications against brute force and exact models, and their tests on simulated data."""

import itertools
import random
import subprocess
import sys

import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pytest
from causaldata import nhefs_complete
from oracle import World
from scipy.linalg import null_space
from scipy.stats import chi2_contingency
from strategies import observed, random_graph

import causalwidgets as cw
from causalwidgets.derivation.rules import RULES
from causalwidgets.questions import verma
from causalwidgets.render.view import MIME_TYPE

CLASSIC = "A -> B -> C -> D; B <-> D"
CHAIN = cw.Graph.parse("X -> Z -> Y")


def subsets(items):
    return [set(some) for size in range(len(items) + 1) for some in itertools.combinations(items, size)]


def as_dag(graph):
    dag = nx.DiGraph([*graph.directed, *((edge, end) for edge in graph.bidirected for end in edge)])
    dag.add_nodes_from(graph.nodes)
    return dag


def separable(graph):
    dag, names = as_dag(graph), observed(graph)
    return {
        frozenset((x, y))
        for x, y in itertools.combinations(names, 2)
        if any(nx.is_d_separator(dag, x, y, given) for given in subsets([v for v in names if v not in (x, y)]))
    }


def test_each_separable_pair_comes_once_with_a_minimal_separator():
    for seed in range(120):
        rng = random.Random(seed)
        graph = random_graph(rng, rng.randint(3, 7), rng.randint(0, 1), 0.3, 0.2)
        found, dag = list(graph.implications()), as_dag(graph)
        assert sorted(sorted(claim[:2]) for claim in found) == sorted(map(sorted, separable(graph)))
        for x, y, given in found:
            assert [some for some in subsets(given) if nx.is_d_separator(dag, x, y, some)] == [set(given)]
            assert not set(given) & set(graph.latent)


def test_separators_are_minimal_in_larger_graphs():
    for seed in range(10):
        graph = random_graph(random.Random(seed), 20, 0, 0.15, 0.06)
        dag = as_dag(graph)
        found = {frozenset(claim[:2]): claim for claim in graph.implications()}
        assert all(nx.is_minimal_d_separator(dag, x, y, set(given)) for x, y, given in found.values())
        for x, y in itertools.combinations(graph.nodes, 2):
            if frozenset((x, y)) not in found:
                assert nx.find_minimal_d_separator(dag, x, y, restricted=set(graph.nodes)) is None


def test_the_first_independences_of_a_huge_graph_come_at_once():
    answer = cw.Graph([(f"V{i}", f"V{i + 1}") for i in range(5000)]).implications()
    assert next(iter(answer)) == ("V0", "V2", ("V1",))
    assert "over 1,000 conditional independences" in repr(answer)
    assert len(answer.steps) == 36


def test_the_classic_verma_constraint():
    answer = cw.Graph.parse(CLASSIC).implications()
    assert list(map(str, answer)) == ["A ⊥ C | B"]
    assert list(map(str, answer.verma)) == ["Σ_{b} P(d | a, b, c) P(b | a) does not depend on A"]
    assert answer.verma_complete
    assert [RULES[step.rule].title for step in answer.steps] == [
        "Separation implies independence",
        "A Verma constraint",
    ]


def test_a_saturated_graph_implies_nothing():
    graph = cw.Graph.parse("Z -> X -> Y; X <-> Y")
    assert not graph.implications()
    check = graph.check_implications(pd.DataFrame({"X": [0, 1]}))
    assert "nothing to test" in repr(check)
    assert check.to_frame().empty


class Nudged(World):
    """A model's distribution, moved a little in a random direction that keeps every independence to first order."""

    def __init__(self, graph, seed=0):
        super().__init__(graph)
        self.names, dag = graph.nodes, as_dag(graph)
        shape = [self.sizes[name] for name in self.names]
        terms = [(name, ()) for name in self.names]
        joint = np.reshape([World.conditional(self, [*zip(terms, c, strict=True)]) for c in np.ndindex(*shape)], shape)
        moves = np.eye(joint.size).reshape(-1, *shape) * joint

        def slope(names):  # of the logarithm of a margin
            axes = tuple(at - len(shape) for at, name in enumerate(self.names) if name not in names)
            return moves.sum(axes, keepdims=True) / joint.sum(axes, keepdims=True)

        slopes = [slope(())] + [
            slope({x, y, *z}) + slope(z) - slope({x, *z}) - slope({y, *z})
            for x, y in itertools.combinations(self.names, 2)
            for z in subsets([name for name in self.names if name not in (x, y)])
            if nx.is_d_separator(dag, x, y, z)
        ]
        free = null_space(np.hstack([each.reshape(joint.size, -1) for each in slopes]).T, 1e-9)
        direction = free @ np.random.default_rng(seed).normal(size=free.shape[1])
        self.joint = joint * (1 + 1e-6 * direction.reshape(shape))

    def conditional(self, events, given=()):
        def chance(events):
            values = {term[0]: value for term, value in events}
            return self.joint[tuple(values.get(name, slice(None)) for name in self.names)].sum()

        return chance([*events, *given]) / chance(given)


def varies(world, constraint):
    """How far the formula moves with the variables that it should not depend on."""
    formula, rng = constraint.formula.to_dict(), random.Random(0)
    idle = [symbol for symbol, variable in formula["symbols"].items() if variable in constraint.independent_of]
    idle = [symbol for symbol in idle if "'" not in symbol]
    spreads = []
    for _ in range(3):
        state = {symbol: rng.randrange(world.sizes[variable]) for symbol, variable in formula["symbols"].items()}
        spreads.append(np.ptp([world.evaluate(formula, state | more) for more in world.states(formula, idle)]))
    return max(spreads)


def parameters(graph, nested):
    """The dimension of the binary model: the ordinary one, or the one with Verma constraints too."""
    admg, total = graph.observed, 0
    for members in range(1, admg.nodes + 1):
        within = admg.ancestors(members)
        for _ in graph.nodes if nested else ():
            within = admg.ancestors(members, admg.district(members, within))
        if admg.district(members & -members, within) == members:
            tail = admg.parents_of(members)
            for node in admg.named(members):
                own = admg.mask([node])
                below = admg.descendants(own, members if nested else -1) & members
                tail |= own if below != own else 0
            total += 2 ** tail.bit_count()
    return total


def test_verma_constraints_are_found_exactly_where_independences_leave_too_many_parameters():
    found = 0
    for seed in range(600):
        graph = random_graph(random.Random(seed), 4 + seed % 3, 0, 0.4, 0.4)
        constrained = parameters(graph, nested=True) < parameters(graph, nested=False)
        assert bool(graph.implications().verma) == constrained, graph
        found += constrained
    assert found > 15


def test_verma_constraints_hold_and_do_not_follow_from_the_independences():
    checked = 0
    for seed in range(700):
        graph = random_graph(random.Random(seed), 5, 0, 0.4, 0.35)
        for constraint in graph.implications().verma:
            world = World(graph)
            world.assert_equal(constraint.meaning, constraint.formula)
            assert varies(world, constraint) < 1e-10
            assert varies(Nudged(graph), constraint) > 1e-10, (graph, constraint)
            checked += 1
    assert checked > 15


def test_a_constraint_that_summing_in_another_order_makes_plain_is_left_out():
    assert not cw.Graph.parse("N -> A -> G; I <-> H <-> D <-> {N G}").implications().verma


def test_two_routes_to_one_factor_each_give_their_constraint_once():
    graph = cw.Graph.parse("Z -> {D Q}; H -> Q -> V; P <-> {D H}; Z <-> H; V <-> {D H}")
    found = graph.implications().verma
    assert {"P", "Z"} in [set(constraint.independent_of) for constraint in found]
    assert len(set(map(str, found))) == len(found)


def test_a_verma_constraint_fails_where_the_graph_lacks_an_edge():
    (constraint,) = cw.Graph.parse(CLASSIC).implications().verma
    assert varies(World(cw.Graph.parse(f"{CLASSIC}; A -> D")), constraint) > 1e-3


def test_the_search_says_when_it_stops(monkeypatch):
    monkeypatch.setattr(verma, "WORK", 10)
    answer = cw.Graph.parse(CLASSIC).implications()
    assert not answer.verma_complete
    assert "stopped at its limit" in repr(answer)


def test_listing_loads_no_numpy():
    code = f"import sys, causalwidgets as c; repr(c.Graph.parse({CLASSIC!r}).implications()); print(*sys.modules)"
    assert "numpy" not in subprocess.check_output([sys.executable, "-c", code], text=True).split()


def discrete(graph, rng, rows, levels=2, evenness=2.0):
    columns = {}
    for name in graph.whole.names:
        parents = [columns[a] for a, b in graph.directed if b == name]
        table = rng.dirichlet(np.full(levels, evenness), [levels] * len(parents)).cumsum(-1)
        columns[name] = (rng.random((rows, 1)) > table[tuple(parents)][..., :-1]).sum(1)
    return pd.DataFrame(columns)


def curved(rng, rows, edge=0.0):
    z = rng.normal(size=rows)
    x = np.sin(2 * z) + z**2 / 2 + rng.normal(size=rows) * (0.5 + np.abs(z) / 3)
    y = np.cos(2 * z) + z**2 + edge * x + rng.normal(size=rows)
    return pd.DataFrame({"X": x, "Y": y, "Z": z})


@pytest.mark.parametrize(("rows", "levels", "evenness"), [(150, 3, 2.0), (300, 2, 0.3)])
def test_the_family_wise_error_holds_in_sparse_strata(rows, levels, evenness):
    graph, rng = cw.Graph.parse("{A B C} -> {X Y}"), np.random.default_rng(0)
    assert sum(not graph.check_implications(discrete(graph, rng, rows, levels, evenness)) for _ in range(100)) <= 9


def test_the_error_holds_where_the_condition_acts_in_curves():
    rng = np.random.default_rng(0)
    assert sum(not CHAIN.check_implications(curved(rng, 400)) for _ in range(40)) <= 4


def test_two_rare_events_that_never_meet_are_no_evidence():
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"X": np.arange(2000) < 30, "Y": np.arange(2000) >= 1970, "Z": rng.normal(size=2000)})
    assert CHAIN.check_implications(data)


def test_a_missing_edge_is_found_and_drawn():
    data = discrete(cw.Graph.parse("A -> X -> Z -> Y"), np.random.default_rng(1), 3000)
    data["Y"] = data["X"] ^ data["Z"] ^ (np.random.default_rng(2).random(3000) < 0.3)  # no association on average
    check = cw.Graph.parse("A -> X -> Z -> Y").check_implications(data)
    assert not check
    assert check.failures[0][:3] == ("X", "Y", ("Z",))
    assert check.steps[0].path == tuple((test.x, test.y, False) for test in check.failures)
    assert (check.steps[1].fails, check.steps[1].path) == (True, (("X", "Y", False),))
    assert not check.steps[-1].fails
    assert {"statistic", "effect_size", "p", "adjusted_p"} < set(check.to_frame().columns)


@pytest.mark.parametrize(("edge", "tone", "title"), [(0.0, "yes", "Not contradicted"), (1.0, "no", "Contradicted")])
def test_the_card_of_a_check(edge, tone, title):
    check = CHAIN.check_implications(curved(np.random.default_rng(0), 400, edge))
    bundle = check._repr_mimebundle_()
    answer = bundle[MIME_TYPE]["answer"]
    assert (answer["tone"], answer["reading"]) == (tone, repr(check))
    assert [len(step.get("links", ())) for step in answer["steps"]] == [int(edge)] * 2
    assert bundle["text/plain"].count(repr(check)) == 1
    for kind in ("text/plain", "text/html", "text/latex"):
        assert title in bundle[kind]
        assert "Verma constraints are not tested." in bundle[kind]
        assert ("Effect size" in bundle[kind]) == bool(edge)


def test_a_missing_edge_is_found_among_measurements():
    rng = np.random.default_rng(0)
    assert not CHAIN.check_implications(curved(rng, 600, edge=0.35))
    x = rng.normal(size=600)
    assert not cw.Graph.parse("X; Y").check_implications(pd.DataFrame({"X": x, "Y": x**2 + rng.normal(size=600)}))


def test_well_filled_tables_get_the_textbook_g_test():
    data = discrete(cw.Graph.parse("X; Y"), np.random.default_rng(3), 5000, 3, 20.0)
    (test,) = cw.Graph.parse("X; Y").check_implications(data)
    expected = chi2_contingency(pd.crosstab(data["X"], data["Y"]), lambda_="log-likelihood")
    assert (test.statistic, test.p) == pytest.approx((expected.statistic, expected.pvalue))


def test_counts_and_lazy_frames_give_what_the_rows_do():
    data = discrete(CHAIN, np.random.default_rng(0), 200, 3)
    expected = CHAIN.check_implications(data).tests
    assert CHAIN.check_implications(data.value_counts().reset_index(), weights="count").tests == expected
    assert CHAIN.check_implications({"observations": pl.LazyFrame(data.to_dict("list"))}).tests == expected


def test_a_constant_column_is_said_to_tell_nothing():
    for data in discrete(CHAIN, np.random.default_rng(0), 100), curved(np.random.default_rng(0), 100):
        assert "say nothing about 1" in str(CHAIN.check_implications(data.assign(X=1)).showing.blocks)


def test_bad_input_is_refused():
    data = curved(np.random.default_rng(0), 100)
    gappy = data.assign(X=data["X"].where(data.index > 2))
    for message, frame, options in [
        ("no column Z", data[["X", "Y"]], {}),
        ("missing values", gappy, {}),
        ("alpha must be", data, {"alpha": 5}),
        ("observations alone", {"do(X)": data}, {}),
        ("at least 30 rows", data[:25], {}),
        ("must be a data frame", None, {}),
    ]:
        with pytest.raises(cw.CausalError, match=message):
            CHAIN.check_implications(frame, **options)
    assert "3 rows were left out" in str(CHAIN.check_implications(gappy, missing="drop").showing.blocks)
    with pytest.raises(cw.CausalError, match="more than 2,000"):
        cw.Graph(nodes=[f"V{i}" for i in range(100)]).check_implications(data)


def test_nhefs_shows_that_age_bears_on_weight_change():
    graph = cw.Graph.parse("{sex age education smokeintensity} -> qsmk -> wt82_71; age -> smokeyrs")
    check = graph.check_implications(nhefs_complete.load_pandas().data)
    assert {"age", "wt82_71"} in [{test.x, test.y} for test in check.failures]
