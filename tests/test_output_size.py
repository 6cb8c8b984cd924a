"""The output for a large problem is small, and says what it leaves out."""

import json
import re
from itertools import pairwise

import nbformat
import pytest

import causalwidgets as cw
from benchmarks.families import FAMILIES, Case
from causalwidgets.expr.tagged import Links
from causalwidgets.render import abridge, view
from causalwidgets.render.excerpt import SHORT_FORMULA, SHORT_STEP, excerpt


def visits(n):
    """Half of the nodes are treatments."""
    edges = [f"A{t} -> L{t + 1}; L{t + 1} -> A{t + 1}; L{t + 1} <-> Y; A{t} -> Y" for t in range(n // 2 - 1)]
    return "; ".join(edges), [f"A{t}" for t in range(n // 2 - 1)], "Y"


def nested_napkins(n):
    """Its formula and its derivation both grow with the square of its size."""
    chain = ["Y", "X", *(f"{letter}{i}" for i in range(n // 2 - 1) for letter in "RW")]
    edges = [f"{cause} -> {effect}" for effect, cause in pairwise(chain)]
    for place in range(3, len(chain), 2):
        edges += [f"{chain[place]} <-> {other}" for other in ("X", "Y", chain[place - 3])]
    return "; ".join(edges), ["X"], "Y"


def solve(family, size, kind="effect"):
    case = Case.of(family, size)
    return cw.identify(case.text, getattr(case, kind))


@pytest.mark.parametrize("kind", ["effect", "counterfactual"])
@pytest.mark.parametrize("family", [*FAMILIES, visits, nested_napkins])
def test_the_output_for_a_thousand_nodes_is_under_two_megabytes(family, kind):
    assert len(json.dumps(solve(family, 1000, kind)._repr_mimebundle_(), indent=1)) < 2_000_000


def test_a_long_formula_keeps_its_shape_and_every_form_says_that_it_is_abridged():
    causes = " ".join(f"Z{i}" for i in range(2000))
    result = cw.identify(f"X -> Y; {{{causes}}} -> {{X Y}}", "P(Y | do(X))")
    output = result._repr_mimebundle_()
    answer = output[view.MIME_TYPE]["answer"]
    listed = "z0, z1, ..., z1999"
    assert f"Σ_{{{listed}}} P(y | x, {listed}) P({listed})" in " ".join(output["text/plain"].split())
    assert answer["equation"].count(r", \ldots, ") == 3
    assert r"\htmlData{nodes=2-2001}{P(z_{0}, z_{1}, \ldots, z_{1999})}" in answer["equation"]
    assert answer["remarks"] == [SHORT_FORMULA]
    assert answer["steps"][-1]["sentence"][-1] == SHORT_STEP
    assert SHORT_FORMULA in output["text/plain"]
    assert SHORT_FORMULA in output["text/html"]
    assert "abridged" in output["text/latex"]
    assert "z1000" in str(result.formula)


@pytest.mark.parametrize("kind", ["effect", "counterfactual"])
@pytest.mark.parametrize("family", [*FAMILIES, visits, nested_napkins])
def test_nothing_is_left_out_of_a_small_problem(family, kind):
    result = solve(family, 12, kind)
    output = result._repr_mimebundle_()
    assert len(output[view.MIME_TYPE]["answer"]["steps"]) == len(result.steps)
    assert "--out" not in json.dumps(output)


@pytest.mark.parametrize("kind", ["effect", "counterfactual"])
@pytest.mark.parametrize("family", [*FAMILIES, visits, nested_napkins])
def test_an_abridged_equation_is_short_and_its_brackets_close(family, kind, monkeypatch):
    monkeypatch.setattr(abridge, "LONGEST", 0)
    for step in solve(family, 40, kind).steps:
        if step.left:
            tex, whole = abridge.equation_latex(step.left, step.via, step.right)
            assert not whole
            assert len(tex) < 6000
            assert [tex.count(sign) for sign in "{[("] == [tex.count(sign) for sign in "}])"]


def test_a_long_derivation_keeps_both_ends_and_counts_the_rest():
    result = solve(nested_napkins, 200)
    output = result._repr_mimebundle_()
    answer = output[view.MIME_TYPE]["answer"]
    gap, shown = answer["gap"], [answer["rules"][step["rule"]]["id"] for step in answer["steps"]]
    start, end = gap["before"], gap["before"] + len(result.steps) - len(shown)
    assert 0 < start < end < len(result.steps)
    assert shown == [step.rule for step in result.steps[:start] + result.steps[end:]]
    assert gap["numbered"] == sum(not step.routine for step in result.steps[start:end])
    assert gap["note"].startswith(f"{end - start:,} steps are left out")
    resumed, rest = re.search(r'<ol start="(\d+)">(.*)', output["text/html"], re.DOTALL).groups()
    assert int(resumed) + rest.count("<li>") - 1 == len(result.steps)


@pytest.mark.parametrize(
    ("most", "room", "expected"),
    [(9, 99, ("ab", "", "cde")), (3, 99, ("a", "bc", "de")), (9, 1, ("", "abcd", "e"))],
)
def test_an_excerpt_has_each_step_once_and_always_the_last(most, room, expected):
    assert tuple(map("".join, excerpt("abcde", str, most, room))) == expected


def test_twenty_small_outputs_add_under_a_megabyte_to_a_notebook():
    results = [solve(family, 10, kind) for family in [*FAMILIES, visits] for kind in ("effect", "counterfactual")] * 2
    outputs = [nbformat.v4.new_output("display_data", result._repr_mimebundle_()) for result in results]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(outputs=[output]) for output in outputs])
    assert len(outputs) == 20
    assert len(nbformat.writes(notebook).encode()) < 1_000_000


@pytest.mark.parametrize("kind", ["effect", "counterfactual"])
@pytest.mark.parametrize("family", [*FAMILIES, visits, nested_napkins])
@pytest.mark.parametrize("size", [12, 150])
def test_tags_change_neither_the_lines_of_an_equation_nor_whether_it_is_whole(family, kind, size):
    result = solve(family, size, kind)
    links = Links(result.graph.nodes)
    for sides in [result.answer.headline, *((step.left, step.via, step.right) for step in result.steps[-9:])]:
        if sides[0]:
            plain, tagged = abridge.equation_latex(*sides), abridge.equation_latex(*sides, links=links)
            assert "htmlData" not in plain.text
            assert "htmlData{nodes=" in tagged.text
            assert re.sub(r"\\htmlData\{[^}]*\}|[{}]", "", tagged.text) == re.sub("[{}]", "", plain.text)
