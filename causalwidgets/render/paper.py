"""LaTeX for a notebook that is converted to a document. It needs amsmath, graphicx and longtable, as nbconvert has."""

from __future__ import annotations

from collections.abc import Mapping

from causalwidgets.derivation.rules import RULES
from causalwidgets.derivation.step import Step
from causalwidgets.render import plain
from causalwidgets.render.abridge import equation_latex
from causalwidgets.render.account import Account
from causalwidgets.render.excerpt import SHORT_STEP, excerpt
from causalwidgets.render.exports.tex import MACROS, portable, sentence, shrunk
from causalwidgets.render.findings import Finding, titled
from causalwidgets.report.blocks import Report
from causalwidgets.report.latex import latex_text, report_latex
from causalwidgets.report.printing import signs

_MAX_STEPS = 60
_ROOM = 40_000  # bytes of steps
_MAX_EDGES = 60
_WIDEST = 2000  # characters on a line; TeX cannot measure a box much wider
_TALLEST = 25  # lines that are kept on one page
_ABRIDGED = "The formula is abridged: the result's query and formula hold the whole."


def account_latex(account: Account, findings: Mapping[str, Finding]) -> str:
    diagram = account.diagram
    listed = len(diagram.directed) + len(diagram.bidirected) <= _MAX_EDGES and len(diagram.nodes) <= _MAX_EDGES
    equation, whole = equation_latex(*account.equation) if account.equation else ("", True)
    shown = excerpt(account.steps, _step, _MAX_STEPS, _ROOM)
    parts = [
        rf"\textbf{{{latex_text(account.title)}.}} {latex_text(account.reading)}",
        *([_display(equation)] if equation else []),
        *map(latex_text, [*account.remarks, *([] if whole else [_ABRIDGED])]),
        *([report_latex(Report("", "", account.blocks))] if account.blocks else []),
        latex_text(f"Diagram: {signs(plain.graph_text(diagram))}." if listed else f"{plain.graph_summary(diagram)}."),
        *plain.numbered(shown, latex_text(shown.note)),
    ]
    for title, report in titled(findings):
        parts += [rf"\medskip\textbf{{\large {title}}}\nopagebreak"] * bool(title) + [report_latex(report)]
    return MACROS + "\n" + portable("\n\n".join(parts)) + "\n"


def _step(step: Step) -> str:
    rule = RULES[step.rule]
    text = rf"\textbf{{{latex_text(rule.title)}}} [{latex_text(rule.citation)}]. {sentence(step)}"
    if step.left is None:
        return text
    equation, whole = equation_latex(step.left, step.via, step.right)
    return f"{text}{'' if whole else SHORT_STEP}\n{_display(equation)}"


def _display(tex: str) -> str:
    """An equation that stays on the page: shrunk where it is too wide, and broken where it is too tall."""
    lines = tex.split("\n")
    widest = max(map(len, lines))
    if widest > _WIDEST:
        return r"\emph{This equation is too wide for a page; the notebook shows it.}"
    if len(lines) > _TALLEST:
        return "\n".join([r"{\allowdisplaybreaks\footnotesize\begin{align*}", *lines[1:-1], r"\end{align*}}"])
    return shrunk(tex)
