import pytest

import causalwidgets as cw
from causalwidgets.syntax.cell import read_query
from causalwidgets.syntax.formulas import read_formula

GRAPH = cw.Graph.parse('Z -> X -> M -> Y; Z -> Y; W -> Z; E -> Y; "blood pressure" -> follow-up')


def read(text, query="P(Y | do(X))"):
    return read_formula(text, GRAPH, read_query(query, GRAPH)).plain


def test_a_formula_is_read_into_the_plain_form():
    assert read("sum_z P(Y | X, Z) P(Z)") == {
        "version": 1,
        "root": 3,
        "symbols": {"x": "X", "y": "Y", "z": "Z"},
        "nodes": [
            {"op": "p", "of": {"Y": "y"}, "given": {"X": "x", "Z": "z"}, "do": {}},
            {"op": "p", "of": {"Z": "z"}, "given": {}, "do": {}},
            {"op": "product", "args": [0, 1]},
            {"op": "sum", "over": ["z"], "args": [2]},
        ],
    }


@pytest.mark.parametrize(
    "text",
    [
        "sum_Z P(y|x,z)*P(z)",
        "Σ_{z} P(y | x, z) · P(z)",
        "Σ_z Pr(Y=y | X=x, Z=z) × p(Z=z).",
        "∑_z P(y∣x,z)P(z)",
        "∑z P(y|x,z)P(z)",
        "sum z [P(y|x,z) P(z)]",
        "sum(z) P(y|x,z) P(z)",
        r"\sum_zP(y|x,z)P(z)",
        r"$$\sum\limits_{z} \mathrm{P}\left(y \mid x, z\right)\, \cdot \Pr(z)$$",
        r"P(y \mid \operatorname{do}(x)) = \sum_{z} \Big[ P(y \vert x,z)\,P(z) \Big]",
        "P(y | do(x)) =\n  sum_z P(y | x, z)\n  * P(z)",
        "sum_z A B where A = P(y | x, z), B = P(z)",
        "sum_z Q_1(z) P(z)\nwhere Q_1(z') = P(y | x, z')",
    ],
)
def test_spellings_of_the_adjustment_formula(text):
    assert read(text) == read("sum_z P(Y | X, Z) P(Z)")


@pytest.mark.parametrize(
    ("text", "same"),
    [
        ("sum_{z w} P(z, w)", "sum_{z, w} P(z, w)"),
        ("sum_z,w P(z, w)", "sum_{z, w} P(z, w)"),
        (r"\sum_{x^{\prime}} P(x^\prime)", "sum_x' P(x')"),
        (r"\frac{P(y, x)}{P(x)}", "P(y, x) / P(x)"),
        ("P(y) / P(x) P(z)", "(P(y) / P(x)) P(z)"),
        ("P(y) / sum_z P(x) P(z)", "P(y) / (sum_z (P(x) P(z)))"),
        ("sum_z P(z) - P(y)", "(sum_z P(z)) - P(y)"),
        ("1-P(y)", "1 − P(y)"),
        ("0.5P(y)", ".5 * P(y)"),
        ("P_z(y | x)", "P(y | do(z), x)"),
        (r"\mathbb{P}_{z}(y | x)", "P(y | do(z), x)"),
        ("P(Y[z] | X[z])", "P(y | do(z), x)"),
        (r"\mathbb{E}[Y \mid X=1, z]", "E(Y | X=1, Z)"),
        ("sum_e e [P(e) - P(e | x)]", "sum_e e * (P(e) - P(e | x))"),
        ("sum_e E[Y | e] P(e)", "sum_E E(Y | E) * P(E)"),
        ("sum_follow-up P(follow-up | 'blood pressure')", 'sum_{follow-up} P(follow-up | "blood pressure")'),
        ("sum_{z'} P(Z)", "sum_{z'} P(z')"),
        ("sum_{x'} P(Y | X') P(X)", "sum_{x'} P(y | x') P(x)"),
    ],
)
def test_two_spellings_mean_the_same(text, same):
    assert read(text) == read(same)


def test_a_bare_variable_takes_the_querys_value_unless_it_is_summed():
    assert read("P(Y | X) sum_x P(X)", "P(Y=1 | do(X=0))") == read("P(Y=1 | X=0) sum_x P(x)")
    assert read("P(y | x_0) P(X)", "P(Y | do(x0))") == read("P(y | x0) P(x0)")


def test_a_sum_in_a_named_part_does_not_catch_its_argument():
    nodes = read("sum_{z'} Q(z') where Q(z) = sum_{z'} P(w | z) P(z')")["nodes"]
    assert nodes[0]["given"]["Z"] == nodes[-1]["over"][0] != nodes[-2]["over"][0] == nodes[1]["of"]["Z"]


@pytest.mark.parametrize(
    ("text", "says", "marked"),
    [
        ("sum_q P(y)", "no variable q", "sum_q"),
        ("sum P(y)", "what the sum is over", "sum"),
        ("sum_z", "Expected a probability", ""),
        ("sum_{z, z} P(z)", "listed twice", "{z, z}"),
        ("sum_{z=0} P(z)", "runs over all values", "="),
        ("P(y | x", "never closed", "("),
        ("P(y | x))", "the end of the formula", ")"),
        ("P(y) +* P(x)", "Expected a probability", "*"),
        ("P(y)^2", "no powers", "^"),
        (r"\int P(y)", "Cannot read the command", r"\int"),
        ("P(y) \\", "Cannot read the command", "\\"),
        (r"\frac{P(y)} P(x)", 'Expected "{"', "P"),
        ("f(y)", "has no meaning here", "f"),
        ("do(x) P(y)", "belongs inside", "do"),
        ('"a" P(y)', "not a number", '"a"'),
        ("ATE = P(y)", "not the query", "ATE"),
        ("Q where Q = P(y) Q", "in terms of itself", "Q"),
        ("Q(z) where Q(x) = P(x)", "takes values of X", "Q(z)"),
        ("Q where Q = P(y), Q = P(x)", "defined twice", "Q"),
        ("(" * 51 + "1" + ")" * 51, "limit is 50 levels", "("),
        ("sum_z " * 51 + "1", "limit is 50 levels", "sum_z"),
    ],
)
def test_an_error_marks_its_place(text, says, marked):
    with pytest.raises(cw.CausalError, match=says) as caught:
        read(text)
    span = caught.value.span
    assert span.source[span.start : span.end] == marked


def test_a_bare_variable_with_two_values_is_refused():
    with pytest.raises(cw.CausalError, match="Write X=1 or X=0"):
        read("E[Y | X]", "ATE(X -> Y)")


@pytest.mark.parametrize(
    ("text", "says"),
    [
        (" $ $", "empty"),
        ("P(y) " * 5000, "limit is 20,000"),
        ("Q0 where " + " ".join(f"Q{i} = Q{i + 1} Q{i + 1}," for i in range(30)) + " Q30 = P(y)", "5,000 factors"),
    ],
    ids=["empty", "long", "doubling"],
)
def test_limits(text, says):
    with pytest.raises(cw.CausalError, match=says):
        read(text)


@pytest.mark.parametrize(
    ("graph", "text"), [("E -> e", "P(e_2 | e)"), ("X -> X'", "P(x'')"), ("100 -> Y", "1[100 = 1]")]
)
def test_a_name_with_two_readings_is_refused(graph, text):
    result = cw.identify(graph, f"P({graph.split()[0]})")
    with pytest.raises(cw.CausalError, match="could be a"):
        read_formula(text, result.graph, result.answer.query)
