import itertools
import json
import math
import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest
import sympy
from hypothesis import given
from oracle import World
from strategies import random_counterfactual, random_effect, random_graph, randoms, seeded

import causalwidgets as cw
from causalwidgets.numeric.model import Model
from causalwidgets.numeric.tensors import Tensor, evaluate, free_symbols, index, select

COPY = {"X": {"inputs": ["U"], "table": [0, 1]}, "Y": {"inputs": ["X", "E"], "table": [[0, 1], [1, 0]]}}
SIZES = {"X": 2, "Y": 2}
NOISE = {"U": [0.5, 0.5], "E": [0.9, 0.1]}


def question(graph, query):
    return cw.identify(graph, query).query


def p(of, given=None):
    return {"op": "p", "of": of, "given": given or {}, "do": {}}


def formula(*nodes, **symbols):
    return {"root": len(nodes) - 1, "symbols": symbols, "nodes": list(nodes)}


def model_of(world):
    """The oracle's own mechanisms and noise, as a Model."""
    axes = range(world.weight.ndim)
    noise = {f"U{u}": world.weight.sum(tuple(a for a in axes if a != i)) for i, u in enumerate(world.noise)}
    inputs = {v: world.parents[v] + [f"U{u}" for u in world.hidden[v]] for v in world.sizes}
    return Model(world.sizes, noise, {v: {"inputs": inputs[v], "table": world.tables[v]} for v in world.sizes})


@seeded(250)
@given(randoms)
def test_every_formula_has_the_value_that_brute_force_gives(rng):
    graph = random_graph(rng, size=rng.randint(3, 5), latent=rng.choice([0, 0, 1]))
    try:
        result = cw.identify(graph, rng.choice([random_effect, *[random_counterfactual] * 3])(rng, graph))
    except cw.CausalError as error:
        if "evidence is impossible" not in str(error):
            raise
        return
    world = World(graph)
    model = model_of(world)
    sides = [side for step in result.steps for side in (step.left, step.right) if side]
    for side in [result.query, *rng.sample(sides, min(3, len(sides)))]:
        plain = side.to_dict()
        table, free = model.evaluate(side), free_symbols(plain)
        assert sorted(table.axes) == sorted(free)
        state = rng.choice(world.states(plain, free))
        truth = pytest.approx(world.evaluate(plain, state), abs=1e-12, nan_ok=True)
        assert table.at(state) == truth
        assert model.evaluate(plain, {s: v for s, v in state.items() if rng.random() < 0.6}).at(state) == truth


def test_fractions_and_symbols_stay_exact():
    model = Model(SIZES, {"U": [Fraction(1, 3), Fraction(2, 3)], "E": [Fraction(9, 10), Fraction(1, 10)]}, COPY)
    for query, value in [
        ("P(X=1 | Y=1)", Fraction(18, 19)),
        ("E[Y[X=1] - Y[X=0]]", Fraction(4, 5)),
        ("P(Y[X=1]=1, Y[X=0]=0 | X=0)", Fraction(9, 10)),
        ("P(X=1 | do(X=1), Y=1)", 1),
    ]:
        found = model.evaluate(question("X -> Y", query)).at({})
        assert found == value
        assert not isinstance(found, float)
    u, e = sympy.symbols("u e")
    model = Model(SIZES, {"U": [1 - u, u], "E": [1 - e, e]}, COPY)
    found = model.evaluate(question("X -> Y", "P(X | Y)")).at({"x": 1, "y": 1})
    assert sympy.simplify(found - u * (1 - e) / (u * (1 - e) + (1 - u) * e)) == 0


@pytest.mark.parametrize("one", [1.0, Fraction(1), sympy.Integer(1)])
def test_an_undefined_conditional_counts_only_where_it_has_weight(one):
    model = Model(SIZES, {"U": [one, 0 * one], "E": [one * 3 / 4, one / 4]}, COPY)
    conditional = p({"Y": "y"}, {"X": "x"})
    assert math.isnan(model.evaluate(formula(conditional, x="X", y="Y")).at({"x": 1, "y": 1}))
    weighted = [conditional, p({"X": "x"}), {"op": "product", "args": [0, 1]}]
    total = formula(*weighted, {"op": "sum", "over": ["x"], "args": [2]}, x="X", y="Y")
    assert model.evaluate(total).at({"y": 1}) == one / 4
    unweighted = formula(conditional, {"op": "sum", "over": ["x"], "args": [0]}, x="X", y="Y")
    assert math.isnan(model.evaluate(unweighted).at({"y": 1}))


def test_a_long_chain_is_contracted_link_by_link_and_a_batch_passes_through():
    links = np.random.default_rng(0).dirichlet([1, 1], size=(5, 2))
    nodes = [p({f"V{i + 1}": f"v{i + 1}"}, {f"V{i}": f"v{i}"}) for i in range(80)]
    nodes += [{"op": "product", "args": list(range(80))}]
    nodes += [{"op": "sum", "over": [f"v{i}" for i in range(1, 80)], "args": [80]}]
    plain = formula(*nodes, **{f"v{i}": f"V{i}" for i in range(81)})
    levels = dict.fromkeys(plain["symbols"].values(), ("no", "yes"))

    def leaf(node):
        return select(links, ["batch", *(index(*pair, levels) for pair in (node["given"] | node["of"]).items())])

    found = evaluate(plain, leaf, levels, at={"v0": "yes"})
    assert found.along(["batch", "v80"]) == pytest.approx(np.linalg.matrix_power(links, 80)[:, 1])


def test_a_shared_node_is_evaluated_once_however_deep_it_lies():
    calls = []
    nodes = [p({"X": "x"})]
    for _ in range(1500):
        last = len(nodes) - 1
        nodes += [{"op": "sum", "over": ["x"], "args": [last]}, {"op": "ratio", "args": [last, last + 1]}]
    table = Tensor(("x",), np.array([1.0, 3.0]))
    found = evaluate(formula(*nodes, x="X"), lambda node: calls.append(node) or table, {"X": (0, 1)})
    assert found.array.tolist() == [0.25, 0.75]
    assert len(calls) == 1


def test_a_sum_over_a_symbol_that_its_body_lacks_counts_the_levels():
    plain = formula({"op": "number", "value": 2}, {"op": "sum", "over": ["x"], "args": [0]}, x="X")
    assert evaluate(plain, None, {"X": "abc"}).at({}) == 6


def test_what_is_too_large_is_refused():
    names = [f"V{i}" for i in range(40)]
    joint = formula(p({v: v.lower() for v in names}), **{v.lower(): v for v in names})
    with pytest.raises(cw.CausalError, match="table over 40 variables"):
        Model.random(cw.Graph(nodes=names)).evaluate(joint)
    star = [(name, "Y") for name in names]
    for graph in (cw.Graph(star), cw.Graph(bidirected=star)):
        with pytest.raises(cw.CausalError, match=r"cannot hold Y: .* 40 parents and confounders"):
            Model.random(graph)


def test_a_random_model_is_positive_seeded_and_can_be_stored():
    graph = cw.Graph.parse("X -> M -> Y; X <-> Y; L -> {M Y}; latent L")
    model = Model.random(graph, seed=3, sizes={"M": 3}, levels={"X": ["placebo", "drug"]})
    joint = model.evaluate(question(graph, "P(X, M, Y)")).along("xmy")
    assert joint.shape == (2, 3, 2)
    assert joint.min() > 0
    assert joint.sum() == pytest.approx(1)
    drug = model.evaluate(question(graph, 'P(X="drug")')).at({})
    assert drug == pytest.approx(joint[1].sum())
    assert Model.from_dict(json.loads(json.dumps(model.to_dict()))) == model
    assert Model.random(graph, 1) == Model.random(graph, 1) != Model.random(graph, 2)


@pytest.mark.parametrize("length", [1, 10, 100])
def test_an_effect_shows_at_the_end_of_a_chain(length):
    graph = cw.Graph(itertools.pairwise(f"V{i}" for i in range(length + 1)))
    effect = question(graph, f"E[V{length}[V0=1] - V{length}[V0=0]]")
    assert all(abs(Model.random(graph, seed).evaluate(effect).at({})) > 1e-5 for seed in range(5))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2}, "version 2"),
        ({"sizes": None}, "sizes, noise and mechanisms"),
        ({"sizes": {"X": 2, "Y": 0}}, "states of Y"),
        ({"sizes": {"X": 2}}, "no size for Y"),
        ({"noise": NOISE | {"U": [0.5, 0.6]}}, "add up to 1"),
        ({"noise": NOISE | {"U": ["a", "b"]}}, "list of probabilities"),
        ({"noise": NOISE | {"X": [1]}}, "both a variable and noise"),
        ({"mechanisms": {"X": COPY["X"]}}, "Y needs a mechanism"),
        ({"mechanisms": COPY | {"X": {"inputs": ["W"], "table": [0, 1]}}}, "the input W"),
        ({"mechanisms": COPY | {"X": {"inputs": ["U"], "table": [0, 2]}}}, "table of X"),
        ({"mechanisms": COPY | {"X": {"inputs": ["U"], "table": [0, [1]]}}}, "table of X"),
        ({"mechanisms": COPY | {"X": {"inputs": ["Y"], "table": [0, 1]}}}, "cycle"),
        ({"levels": {"X": ["a", "a"]}}, "2 different levels"),
    ],
)
def test_a_faulty_model_is_refused(change, message):
    with pytest.raises(cw.CausalError, match=message):
        Model.from_dict({"sizes": SIZES, "noise": NOISE, "mechanisms": COPY} | change)


@pytest.mark.parametrize(("query", "message"), [("P(Z)", "no variable Z"), ("P(Y | do(X=2))", "X never takes")])
def test_a_formula_about_something_else_is_refused(query, message):
    with pytest.raises(cw.CausalError, match=message):
        Model(SIZES, NOISE, COPY).evaluate(question("X -> Y; Z", query))


XOR = {"X": lambda U: U, "Y": lambda X, E: X ^ E}  # noqa: N803
THIRDS = {"U": [Fraction(1, 3), Fraction(2, 3)], "E": {1: Fraction(1, 10), 0: Fraction(9, 10)}}
A, B = sympy.Symbol("a b", positive=True), sympy.Symbol("b")
SYMBOLIC = {"U": [1 - A / 3, A / 3], "E": [1 / (1 + sympy.exp(B)), sympy.exp(B) / (1 + sympy.exp(B))]}
build = Model.from_functions


def test_numpy_loads_only_with_the_model():
    code = "import sys, causalwidgets as cw; assert 'numpy' not in sys.modules; print(cw.Model.random('A -> B').graph)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "A -> B"


def test_functions_give_their_tables_and_exact_values():
    assert build(XOR, NOISE) == Model(SIZES, NOISE, COPY)
    model = build(XOR, THIRDS)
    assert model.value("PNS(X -> Y)") == Fraction(9, 10)
    assert model.value(cw.identify(model.graph, "ATE(X -> Y)").formula) == Fraction(4, 5)
    assert model.value("P(Y[X=x]=1 | X=x')").to_numpy()[:, -1].tolist() == [Fraction(1, 10), Fraction(9, 10)]
    assert model.value("P(Y | do(X))", {"x": 1, "y": 1}) == Fraction(9, 10)
    assert model.distribution("X", exact=True).weight.tolist() == THIRDS["U"]
    assert build(XOR, SYMBOLIC).value("P(X=1)") == A / 3


def test_labels_and_awkward_names():
    functions = {"the pill": lambda u: "drug" if u else "none", "Y": lambda pill, k=2: k * (pill == "drug")}
    model = build(functions, {"u": [0.75, 0.25]}, inputs={"Y": ["the pill"]})
    assert model.value('ATE("the pill" -> Y, from "none" to "drug")') == 2
    assert model.sample(2, do={"the pill": "drug"}).to_numpy().tolist() == [["drug", 2]] * 2


@seeded(60)
@given(randoms)
def test_a_query_in_text_has_the_value_that_brute_force_gives(rng):
    graph = random_graph(rng, size=4, latent=0)
    world, text = World(graph), rng.choice([random_effect, random_counterfactual])(rng, graph)
    try:
        plain = question(graph, text).to_dict()
    except cw.CausalError:
        return
    states = world.states(plain, free_symbols(plain))
    state = rng.choice([s for s in states if all(s[a] != s[b] for a, b in plain.get("distinct", ()))])
    if not math.isnan(truth := world.evaluate(plain, state)):
        assert model_of(world).value(text, state) == pytest.approx(truth, abs=1e-12)


@pytest.mark.parametrize("do", [None, "M", ["X", "M"], {"M": 2}, {"X": "b", "M": None}, ["X", "M", "Y"]])
def test_samples_follow_the_distribution(do):
    graph = cw.Graph.parse("X -> M -> Y; X <-> Y; L -> {M Y}; latent L")
    model = Model.random(graph, sizes={"M": 3}, levels={"X": ["a", "b"]})
    assert model.graph == graph
    rows, table = model.sample(100_000, do, seed=1), model.distribution(do=do)
    assert list(rows) == ["X", "M", "Y"]
    assert rows.equals(model.sample(100_000, do, seed=1))
    assert table.weight.sum() == pytest.approx(1)
    shares = rows.value_counts(normalize=True)
    assert [shares[tuple(row)] for *row, _ in table.to_numpy()] == pytest.approx(table.weight.tolist(), abs=0.006)


@pytest.mark.parametrize("noise", [NOISE, THIRDS, SYMBOLIC])
def test_a_model_survives_json(noise):
    model = build(XOR, noise, latent="X")
    plain = json.loads(json.dumps(model.to_dict(), allow_nan=False))
    assert Model.from_dict(plain) == model
    assert np.array(plain["noise"]["U"], dtype=float).shape == (2,)


def test_a_report_is_short_and_keeps_text_as_text():
    assert "Y = f(X, E)" in repr(build(XOR, THIRDS))
    assert "<b>" not in Model.random('"<b>" -> Y')._repr_html_()
    assert repr(Model.random(cw.Graph(itertools.pairwise(f"V{i}" for i in range(300))))).count("\n") < 300


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda m: build({"X": lambda u: 1 / u}, {"u": [0.5, 0.5]}), "At u=0, the function of X raised ZeroDivision"),
        (lambda m: build({"X": lambda: None}), "X returned None"),
        (lambda m: build({"X": lambda: 2}, levels={"X": [0, 1]}), "not among its levels"),
        (lambda m: build({"X": 1}), "X needs a function"),
        (lambda m: build({"x": lambda x: x}), "cycle"),
        (lambda m: build(XOR), "the input U"),
        (lambda m: build(XOR, NOISE | {"U": [A, B]}), "add up to 1"),
        (lambda m: build(XOR, SYMBOLIC).sample(1), "has symbols"),
        (lambda m: build(XOR, NOISE | {"U": [1, 0]}).value("P(Y=1 | X=1)"), "probability 0"),
        (lambda m: m.value(None), "no formula"),
        (lambda m: m.value("P(Y)", {"z": 1}), "free symbols are: y"),
        (lambda m: m.value("P(X | do(X=1))", {"x": 7}), "never takes"),
        (lambda m: m.sample(-1), "number of rows"),
        (lambda m: m.sample(10**12), "limit"),
        (lambda m: m.sample(1, seed="a"), "seed"),
        (lambda m: m.sample(1, do="Z"), "no variable Z"),
        (lambda m: m.sample(1, do={"X": 2}), "never takes"),
        (lambda m: m.distribution(weights="X"), "names no variable"),
        (lambda m: Model.random(3), "Graph or text"),
        (lambda m: Model.from_dict(m.to_dict() | {"exact": {"U": ["1/2", "1/2"]}}), "different probabilities"),
        (lambda m: Model.from_dict(m.to_dict() | {"exact": {"U": [{"op": "Add", "args": ["a"]}]}}), "cannot be read"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(cw.CausalError, match=message):
        call(build(XOR, THIRDS))
