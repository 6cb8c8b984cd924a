import dataclasses

import pytest
import sympy

import causalwidgets as cw
from causalwidgets.expr.typeset import name_latex

FRONT_DOOR = cw.identify("X -> M -> Y; X <-> Y", "P(Y | do(X))").formula


def napkins(layers):
    edges = ["X -> Y"]
    for i in range(layers):
        edges += [f"W{i} -> R{i} -> {f'W{i - 1}' if i else 'X'}", f"W{i} <-> {{X Y {f'R{i - 1}' if i else ''}}}"]
    return cw.identify("; ".join(edges), "P(Y | do(X))").formula


def test_latex():
    assert FRONT_DOOR.latex() == r"\sum_{m} P(m \mid x)\, \sum_{x'} P(y \mid x', m)\, P(x')"


def test_plain_data():
    plain = cw.identify("Z -> X -> Y; Z -> Y", "P(Y | do(X=1))").formula.to_dict()
    assert plain == {
        "version": 1,
        "root": 3,
        "symbols": {"y": "Y", "z": "Z"},
        "nodes": [
            {"op": "p", "of": {"Y": "y"}, "given": {"X": {"value": 1}, "Z": "z"}, "do": {}},
            {"op": "p", "of": {"Z": "z"}, "given": {}, "do": {}},
            {"op": "product", "args": [0, 1]},
            {"op": "sum", "over": ["z"], "args": [2]},
        ],
    }


def test_sympy_keeps_a_summed_variable_apart_from_a_fixed_one():
    expression = FRONT_DOOR.to_sympy()
    sizes = {symbol: 2 for symbol in expression.free_symbols if symbol.name.startswith("n_")}
    m, outcome, x = (sympy.Function(name) for name in ("P(M|X)", "P(Y|X,M)", "P(X)"))
    expected = sum(m(i, 1) * outcome(0, j, i) * x(j) for i in (0, 1) for j in (0, 1))
    assert sympy.expand(expression.subs(sizes).doit().subs({"x": 1, "y": 0}) - expected) == 0


def test_a_formula_is_immutable():
    with pytest.raises(dataclasses.FrozenInstanceError):
        FRONT_DOOR.root.args = ()


@pytest.mark.parametrize(
    ("name", "latex"),
    [
        ("blood pressure", r"\textit{blood pressure}"),
        ("wt82_71", r"\mathit{wt82}\_\mathit{71}"),
        ("X1", "X_{1}"),
        ("Größe", r"\textit{Größe}"),
        ("50%", r"\mathit{50}\%"),
        ("β", r"{\beta}"),
        (r"\input{x}", r"{\backslash}\mathit{input}\{\mathit{x}\}"),
    ],
)
def test_names(name, latex):
    assert name_latex(name) == latex


def test_names_that_look_alike_stay_apart():
    assert str(cw.identify("X -> x", "P(x | do(X))").formula) == "P(x_2 | x)"
    assert cw.identify("X1 -> X_1", "P(X_1 | do(X1))").formula.latex() == r"P(\mathit{x}\_\mathit{1} \mid x_{1})"


@pytest.mark.parametrize("layers", [1, 3, 6, 7])
def test_sums_with_one_body_and_different_indices_do_not_cancel(layers):
    assert {"x", "y"} <= {symbol.name for symbol in napkins(layers).to_sympy().free_symbols}


def test_repeated_parts_are_stored_and_printed_once():
    formula = napkins(40)
    assert formula.terms > 2**20
    assert len(formula.to_dict()["nodes"]) < 2000
    assert len(formula.latex()) < 500_000
    assert "where Q_" in str(formula)
