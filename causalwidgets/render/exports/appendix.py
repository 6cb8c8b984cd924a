"""A derivation as a LaTeX document, whose body can be pasted into a paper."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from causalwidgets.derivation.rules import RULES, bibtex
from causalwidgets.derivation.step import Step
from causalwidgets.derivation.words import listed
from causalwidgets.errors import CausalError
from causalwidgets.expr.formula import Formula
from causalwidgets.expr.nodes import Node, Prob
from causalwidgets.identify.answer import Answer
from causalwidgets.render.abridge import equation_latex
from causalwidgets.render.exports import tikz
from causalwidgets.render.exports.tex import MACROS, portable, prose, sentence, shrunk
from causalwidgets.render.figure import Figure
from causalwidgets.render.findings import Finding, titled
from causalwidgets.render.obstacle import explain
from causalwidgets.render.picture.scene import paint
from causalwidgets.render.stacking import Stacking, stacked
from causalwidgets.report.blocks import Plot, Report, Table
from causalwidgets.report.latex import report_latex
from causalwidgets.report.plot import caption
from causalwidgets.report.repeats import tabulated

MAX_STEPS = 2000
_ROWS = 12  # printed lines of an equation, between the places where a page may break
_LIST = 55  # characters of a term, after which it goes on in the next line
_BIBLIOGRAPHY = "causalwidgets-references"
_PREAMBLE = r"""\documentclass{article}
\usepackage[T1]{fontenc}
\usepackage{lmodern, amsmath, longtable, tikz}
\usepackage[margin=1.1in]{geometry}"""
_VERDICTS = {
    "identifiable": "Under this diagram, the query is identifiable",
    "not identifiable": "Under this diagram, the query is not identifiable",
    "no formula found": "No formula was found for the query",
}
_ROLES = {"treatment": "a bold outline marks a treatment", "outcome": "a double ring marks an outcome"}


def references(answer: Answer) -> str:
    """BibTeX for the works that the steps cite."""
    return bibtex(RULES[step.rule].source for step in answer.steps)


def appendix(answer: Answer, findings: Mapping[str, Finding]) -> str:
    if len(answer.steps) > MAX_STEPS:
        raise CausalError(f"The derivation has {len(answer.steps):,} steps. An appendix takes {MAX_STEPS:,} at most.")
    cited = references(answer)
    parts = [
        "% Run pdflatex, bibtex, and pdflatex twice more.",
        *[f"\\begin{{filecontents*}}[overwrite]{{{_BIBLIOGRAPHY}.bib}}\n{cited}\\end{{filecontents*}}"] * bool(cited),
        _PREAMBLE,
        "\\begin{document}\n\\appendix\n\n% ---- Paste from here ----",
        MACROS,
        "\n\n".join(_body(answer, findings)),
        "% ---- to here ----\n",
        *[f"\\bibliographystyle{{plain}}\n\\bibliography{{{_BIBLIOGRAPHY}}}"] * bool(cited),
        "\\end{document}\n",
    ]
    return "\n".join(parts)


def _body(answer: Answer, findings: Mapping[str, Finding]) -> Iterator[str]:
    yield "\\section{Identification}"
    yield f"\\paragraph{{Question.}} {prose(answer.reading)} The data at hand are {prose(_sources(answer))}."
    if len(answer.diagram.nodes) <= tikz.MAX_NODES:
        yield _figure(Figure(answer.diagram, answer.roles))
    yield f"\\paragraph{{Result.}} {_VERDICTS[answer.verdict]}:\n{_display(*answer.headline)}"
    yield from (f"\\noindent {prose(remark)}" for remark in (explain(answer), *answer.remarks) if remark)
    if answer.steps:
        items = "\n".join(map(_step, answer.steps))
        yield f"\\subsection*{{Derivation}}\n\\begin{{enumerate}}\\raggedright\n{items}\n\\end{{enumerate}}"
    for title, report in titled(findings):
        yield _report(title, report)


def _sources(answer: Answer) -> str:
    if answer.sources.every:
        return "observations and every experiment"
    each = [
        f"an experiment that sets {listed(set_)}" if set_ else "observations" for set_ in answer.sources.experiments
    ]
    return "; ".join(each) if each[2:] else " and ".join(each)


def _figure(figure: Figure) -> str:
    key = [text for role, text in _ROLES.items() if role in figure.roles.values()]
    key += ["shading marks evidence"] * ("evidence" in figure.roles.values())
    key += ["a dashed node is unmeasured"] * bool(figure.latent)
    key += ["a dashed arc is a hidden common cause"] * bool(figure.diagram.bidirected)
    legend = f" {'; '.join(key).capitalize()}." * bool(key)
    picture = tikz.environment(paint(figure))
    return f"\\begin{{figure}}[!ht]\n\\centering\n{picture}\n\\caption{{The causal diagram.{legend}}}\n\\end{{figure}}"


def _step(step: Step) -> str:
    rule = RULES[step.rule]
    cite = f"~\\cite{f'[{rule.place}]' * bool(rule.place)}{{{rule.source}}}" * bool(rule.source)
    lines = [f"\\item \\textbf{{{prose(rule.title)}}}{cite}. {portable(sentence(step))}"]
    if step.left is not None:
        lines.append(_display(step.left, step.via, step.right))
    return "\n".join(lines)


class _Paper(Stacking):
    """A page cannot scroll, so this also breaks long lists of variables."""

    def _prob(self, node: Prob) -> str:
        return self._folded(super()._prob(node))

    def _pieces(self, node: Node) -> list[str]:
        pieces = super()._pieces(node)
        return [self._folded(pieces[0])] if node in self.parts else pieces

    def _folded(self, term: str) -> str:
        lines, depth = [""], 0
        for token in re.findall(r"\\.|.", term):
            lines[-1] += token
            depth += (token == "{") - (token == "}")
            if token == "," and not depth and self.width(lines[-1]) > _LIST:
                lines.append(r"\qquad")
        return stacked(lines, "t")


def _display(*sides: Formula | None) -> str:
    formulas = [side for side in sides if side is not None]
    tex, whole = equation_latex(*formulas)
    if whole:
        tex = _Paper(formulas[0].scope, formulas).equation()
    rows = portable(tex).removeprefix("\\begin{aligned}\n").removesuffix("\n\\end{aligned}").split(" \\\\\n")
    blocks = rows[:1]
    for row in rows[1:]:
        joined = f"{blocks[-1]} \\\\\n{row}"
        blocks[-1:] = [joined] if joined.count(r" \\") < _ROWS else [blocks[-1], row]
    if rows[1:]:
        blocks = [f"\\begin{{aligned}}\n{block}\n\\end{{aligned}}" for block in blocks]
    note = "" if whole else "\nDots stand for parts that are too long to print."
    return "\n".join(map(shrunk, blocks)) + note


def _report(title: str, report: Report) -> str:
    blocks = [_table(block) if isinstance(block, Plot) else block for block in tabulated(report.blocks)]
    body = portable(report_latex(report._replace(blocks=blocks)))
    return f"\\subsection*{{{prose(title or 'Finding')}}}\n{{\\parindent=0pt \\parskip=4pt\n{body}\\par}}"


def _table(plot: Plot) -> Table:
    pointed = any(each.point is not None for each in plot.intervals)
    title = "" if all(each.label == plot.title for each in plot.intervals) else plot.title
    header = ["Quantity", "Value and interval" if pointed else "Interval"]
    return Table(title, header, [[each.label, caption(each)] for each in plot.intervals])
