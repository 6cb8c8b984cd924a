import math

import pytest
from hypothesis import assume, given
from strategies import random_counterfactual, random_effect, random_graph, random_sources, randoms, seeded

import causalwidgets as cw
from causalwidgets.graph.separation import connected
from causalwidgets.syntax.formulas import read_formula

BACK = "Z -> X -> Y; Z -> Y"
FRONT = "X -> M -> Y; X <-> Y"
NAPKIN = "W -> Z -> X -> Y; W <-> X; W <-> Y"
TWO = "A -> B; {A B} -> {X Y}; X -> Y"
EFFECT = "P(Y | do(X))"
ADJUSTED = "sum_z P(Y | X, Z) P(Z)"


def checked(graph, text, query=EFFECT, available="observations", seed=0):
    return cw.identify(graph, query, available).check(text, seed)


@pytest.mark.parametrize(
    ("graph", "query", "text"),
    [
        (BACK, EFFECT, ADJUSTED),
        (BACK, EFFECT, r"P(y \mid do(x)) = \sum_z \frac{P(x, y, z)}{P(x \mid z)}"),
        (BACK, "P(Y=1 | do(X='drug'))", ADJUSTED),
        ("X1 -> X -> Y; X1 -> Y", EFFECT, r"\sum_{x_{1}'} P(y \mid x, x_{1}') P(x_{1}')"),
        (BACK, "ATE(X -> Y)", "ATE = sum_z (E[Y | X=1, z] - E[Y | X=0, z]) P(z)"),
        (BACK, "ATE(X -> Y)", "ATE(X -> Y) = sum_{y, z} y [P(y | X=1, z) - P(y | X=0, z)] P(z)"),
        (BACK, "P(Y_x | x')", "sum_z P(y | x, z) P(z | x')"),
        (FRONT, EFFECT, "sum_M P(M | X) sum_X P(Y | X, M) P(X)"),
        (FRONT, EFFECT, "sum_{m, x'} P(M | X) P(Y | X', M) P(X')"),
        (NAPKIN, EFFECT, "sum_w P(x, y | z, w) P(w) / sum_w P(x | z, w) P(w)"),
        ("X -> M -> Y; X -> Y", "NDE(X -> Y)", "sum_m (E[Y | X=1, m] - E[Y | X=0, m]) P(m | X=0)"),
    ],
)
def test_textbook_formulas_are_right(graph, query, text):
    found = checked(graph, text, query)
    assert found
    assert found.model is None
    assert repr(found).startswith("Right.")


WRONG = [
    (BACK, EFFECT, "P(Y | X)", "adjusts for nothing, which leaves the back-door path X <- Z -> Y open"),
    (BACK, EFFECT, "P(Y | X, Z) P(Z)", "leaves z free"),
    (BACK, EFFECT, "sum_z P(Y | X, Z)", "without weighting"),
    (BACK, EFFECT, "sum_z P(Y | X, Z) P(Z | X)", "the sum collapses"),
    (TWO, EFFECT, "sum_{a, b} P(y | x, a, b) P(a) P(b | a, x)", "weights B conditionally on X, where"),
    (FRONT, EFFECT, "sum_m P(m | x) P(y | m, x)", "the sum collapses"),
    (FRONT, EFFECT, "sum_m P(m | x) P(y | m)", "back-door path M <- X <-> Y is open"),
    (BACK, EFFECT, "sum_{x, z} P(Y | X, Z) P(X, Z)", "call the index x'"),
    (BACK, EFFECT, "P(Y)", "does not depend on x"),
    (BACK, EFFECT, "P(Y, X)", "does not add up to 1"),
    (BACK, EFFECT, "P(Y | X) / 0", "divides by zero"),
    (BACK, EFFECT, "P(Y | X, Z=0) P(Z=0) + P(Y | X, Z=1) P(Z=1)", "fails where Z has 3."),
    (BACK, "E[Y | do(X)]", "sum_z P(Y=1 | X, Z) P(Z)", "fails where Y has 3."),
    (BACK, "ATE(X -> Y)", "E[Y | X=1] - E[Y | X=0]", "X <- Z -> Y open"),
    (TWO, EFFECT, "sum_a P(y | x, a) P(a)", "Adjusting for A leaves the back-door path X <- B -> Y open"),
    (TWO, EFFECT, "sum_{a, b} P(y | x, a, b) P(a) P(b)", "as if they were independent"),
    ("X -> Z -> Y", EFFECT, ADJUSTED, "Z, a descendant of the treatment X, which blocks part"),
    ("X -> Y -> Z", EFFECT, ADJUSTED, "Z, a descendant of the treatment X."),
    ("X -> Y; X <-> Z <-> Y", EFFECT, ADJUSTED, "opens the back-door path X <-> Z <-> Y at a collider"),
    ("X -> M -> Y; X <- U -> Y; latent U", EFFECT, "P(y | x)", "X <- U -> Y open"),
    ("X -> Y; X <-> Y", EFFECT, "P(Y | X)", "not identifiable"),
    ("X -> Y", "PNS(X -> Y)", "P(Y=1 | X=1) - P(Y=1 | X=0)", "not identifiable"),
]


@pytest.mark.parametrize(("graph", "query", "text", "says"), WRONG)
def test_a_wrong_formula_is_explained_and_its_model_shows_it(graph, query, text, says):
    result = cw.identify(graph, query)
    found = result.check(text)
    assert not found
    assert says in found.reason
    assert "the model below" in repr(found)
    plain = read_formula(text, result.graph, result.answer.query).plain
    assert found.model.evaluate(result.query, found.values).at({}) == pytest.approx(found.truth)
    assert found.model.evaluate(plain, found.values).at({}) == pytest.approx(found.value, nan_ok=True)
    assert math.isnan(found.value) or abs(found.truth - found.value) > 1e-3
    for variable, mechanism in found.model.mechanisms.items():
        assert all((cause, variable) in result.graph.directed for cause in {*mechanism.inputs} & {*found.model.sizes})


def test_the_printed_tables_give_the_printed_numbers():
    found = checked("Z -> X -> Y; Z -> Y; Y -> D", "P(Y=1 | X=1)", "P(Y=1 | do(X=1))")
    blocks = [[line.split() for line in block.splitlines()] for block in repr(found).split("\n\n")[1:]]
    assert [header[-1] for header, *_ in blocks] == ["P(Z=1)", "P(X=1)", "P(Y=1)"]

    def chance(block, z):
        at = {"Z": str(z), "X": "1"}
        return next(float(row[-1]) for row in block[1:] if row[:-1] == [at[name] for name in block[0][:-1]])

    weights = [1 - chance(blocks[0], 0), chance(blocks[0], 0)]
    treated = [weights[z] * chance(blocks[1], z) for z in (0, 1)]
    assert found.truth == pytest.approx(sum(weights[z] * chance(blocks[2], z) for z in (0, 1)))
    assert found.value == pytest.approx(sum(treated[z] * chance(blocks[2], z) for z in (0, 1)) / sum(treated))


@pytest.mark.parametrize(
    ("graph", "available", "text", "says"),
    [
        (BACK, "observations", "P(y | do(x))", "P(y | do(x)) needs an experiment on X"),
        (BACK, "observations, do(X, Z)", "P(Y_x)", "P(Y_x) needs an experiment on X"),
        (BACK, "do(X)", ADJUSTED, "P(Y | X, Z) needs observations"),
        (BACK + "; latent Z", "do(*)", ADJUSTED, "needs Z, which is latent"),
        (BACK, "do(*)", "sum_z P(Y_x, z)", "counterfactual"),
    ],
)
def test_a_true_formula_that_the_data_do_not_give_is_no_answer(graph, available, text, says):
    found = checked(graph, text, available=available)
    assert (bool(found), found.verdict, found.model) == (False, "no answer", None)
    assert says in found.reason


def test_an_available_experiment_may_be_used():
    assert checked("Z -> X -> Y; X <-> Z <-> Y", "P_z(y | x)", available="do(Z)")


def test_a_longer_formula_is_right_and_gets_the_shorter_one():
    assert "A shorter formula has 1 term to its 2: P(y | x)" in repr(checked("Z -> X -> Y", ADJUSTED))
    assert "shorter" not in repr(checked(BACK, ADJUSTED))


def test_a_small_or_an_enormous_error_is_found():
    assert not checked(BACK, f"1.000001 {ADJUSTED}")
    assert not checked(BACK, f"4294967296 * 4294967296 + {ADJUSTED}")
    assert not checked(BACK, f"1e300 * 1e300 + {ADJUSTED}")


def test_a_long_back_door_is_found():
    chain = " -> ".join(f"V{i}" for i in range(300))
    graph = f"X <- {chain} -> Y; X -> Y"
    assert not checked(graph, "P(y | x)")
    assert len(repr(checked(graph, "P(y | x)"))) < 2000
    assert checked(graph, "sum_v7 P(y | x, v7) P(v7)")


@pytest.mark.parametrize(
    ("text", "seed", "says"),
    [("P(y | x) = P(y | x)", 0, "not the query"), (None, 0, "must be text"), (ADJUSTED, -1, "seed=")],
)
def test_bad_input_is_refused(text, seed, says):
    with pytest.raises(cw.CausalError, match=says):
        checked(BACK, text, seed=seed)


def test_names_stay_text_in_html():
    html = checked('X <- "<b>$z$</b>" -> Y; X -> Y', "P(y | x)")._repr_html_()
    assert "<b>" not in html
    assert "$z$" not in html
    assert "&lt;b&gt;" in html
    assert "<table" in html


@pytest.mark.parametrize("ask", [random_effect, random_counterfactual])
@seeded(60)
@given(randoms)
def test_our_own_formula_is_right(ask, rng):
    graph = random_graph(rng)
    try:
        result = cw.identify(graph, ask(rng, graph), random_sources(rng, graph))
    except cw.CausalError as error:
        assume("impossible" not in error.message)
        raise
    if result.formula is not None:
        for text in (str(result.formula), repr(result), result.formula.latex()):
            assert result.check(text).verdict == "right", (graph, result)


def test_our_own_named_parts_are_right():
    edges = ["X -> Y"]
    for i in range(4):
        edges += [f"W{i} -> R{i} -> {f'W{i - 1}' if i else 'X'}", f"W{i} <-> {{X Y {f'R{i - 1}' if i else ''}}}"]
    result = cw.identify("; ".join(edges), EFFECT)
    assert "where" in str(result.formula)
    assert result.check(str(result.formula))
    assert result.check(result.formula.latex())


@seeded(80)
@given(randoms)
def test_an_adjustment_that_meets_the_back_door_criterion_is_right_and_a_wrong_one_has_a_reason(rng):
    graph = random_graph(rng, arcs=0.1)
    whole = graph.whole
    x, y = sorted(rng.sample(graph.nodes, 2), key=whole.index.get)
    held = [node for node in graph.nodes if node not in (x, y) and rng.random() < 0.5]
    names = ", ".join(held)
    text = f"sum_{{{names}}} P({y} | {x}, {names}) P({names})" if held else f"P({y} | {x})"
    found = checked(graph, text, f"P({y} | do({x}))")
    xs, ys, zs = map(whole.mask, ([x], [y], held))
    if not zs & whole.descendants(xs):
        assert bool(found) == (not connected(whole, xs, zs, cut_out_of=xs) & ys)
    assert found or any(words in found.reason for words in ("back-door path", "descendant", "not identifiable"))


@pytest.mark.parametrize("name", ["P", "E", "do", "sum", "where", "Σ", "X'", "2P", "Y_x", "follow-up", '"a b"', "ATE"])
def test_no_name_is_reserved(name):
    for graph in (f"{name} -> M -> Y; {name} <-> Y", f"A -> {name} -> Y; A <-> Y"):
        result = cw.identify(graph, f"ATE({graph.split(' -> ')[0]} -> Y)")
        assert result.check(str(result.formula))
