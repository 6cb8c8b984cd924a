"""A derivation as a LaTeX document, whose body can be pasted into a paper."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from causalwidgets.derivation.rules import RULES, bibtex
from causalwidgets.derivation.step import Phrase, SetName, Step
from causalwidgets.derivation.words import listed
from causalwidgets.errors import CausalError
from causalwidgets.expr.formula import Formula
from causalwidgets.expr.latex import Latex
from causalwidgets.expr.nodes import Node
from causalwidgets.expr.typeset import name_latex
from causalwidgets.identify.answer import Answer
from causalwidgets.render.abridge import equation_latex, phrase_latex
from causalwidgets.render.exports import tikz
from causalwidgets.render.exports.tex import MACROS, portable, prose
from causalwidgets.render.figure import Figure
from causalwidgets.render.findings import Finding, titled
from causalwidgets.render.obstacle import explain
from causalwidgets.render.picture.scene import paint
from causalwidgets.report.blocks import Block, Plot, Report, Table
from causalwidgets.report.plot import caption

MAX_STEPS = 2000
_ROWS = 8  # of an equation, between the places where a page may break
_TABLE_ROWS = 36
_BIBLIOGRAPHY = "causalwidgets-references"
_PREAMBLE = r"""\documentclass{article}
\usepackage[T1]{fontenc}
\usepackage{lmodern, amsmath, booktabs, tikz}
\usepackage[margin=1.1in]{geometry}"""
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
    verdict = (
        "No formula was found for" if answer.verdict == "no formula found" else f"Under this diagram, the query is"
    )
    verdict += " the query" if answer.verdict == "no formula found" else f" {answer.verdict}"
    yield f"\\paragraph{{Result.}} {verdict}:\n{_display(*answer.headline)}\n" + prose(
        " ".join([explain(answer), *answer.remarks]).strip()
    )
    if answer.steps:
        items = "\n".join(map(_step, answer.steps))
        yield f"\\subsection*{{Derivation}}\n\\begin{{enumerate}}\n{items}\n\\end{{enumerate}}"
    for title, report in titled(findings):
        yield from _report(title, report)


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
    lines = [f"\\item \\textbf{{{prose(rule.title)}}}{cite}. {''.join(map(_phrase, step.sentence))}"]
    # The card shows the members of a set by a halo. On paper they are listed.
    groups = {label: list(map(name_latex, names)) for label, names in step.sets.items()}
    named = {phrase.label for phrase in step.sentence if isinstance(phrase, SetName)}
    groups = {label: [phrase_latex(r.term) for r in group] for label, group in step.responses.items()} | groups
    sets = [_set(label, members) for label, members in groups.items() if label in named]
    lines += [f"Here {', '.join(sets)}."] * bool(sets)
    if step.left is not None:
        lines.append(_display(step.left, step.via, step.right))
    return "\n".join(lines)


def _set(label: str, members: list[str]) -> str:
    return portable(f"${name_latex(label)} = \\{{" + ",\\allowbreak ".join(members) + "\\}$")


def _phrase(phrase: Phrase) -> str:
    if isinstance(phrase, str):
        return prose(phrase)
    return f"${portable(name_latex(phrase.label) if isinstance(phrase, SetName) else phrase_latex(phrase))}$"


class _Paper(Latex):
    """A page cannot scroll, so this also breaks lines inside brackets and fractions."""

    def _print(self, node: Node) -> str:
        lines = self._lines(self._pieces(node))
        return (
            r"\begin{array}{@{}l@{}}\displaystyle " + r" \\ \displaystyle ".join(lines) + r"\end{array}"
            if lines[1:]
            else lines[0]
        )


def _display(*sides: Formula | None) -> str:
    formulas = [side for side in sides if side is not None]
    tex, whole = equation_latex(*formulas)
    if whole:
        tex = _Paper(formulas[0].scope, formulas).equation()
    if r"\begin{array}" in tex:
        tex = tex.replace(r"\Bigl[", r"\left[").replace(r"\Bigr]", r"\right]")
    rows = portable(tex).removeprefix("\\begin{aligned}\n").removesuffix("\n\\end{aligned}").split(" \\\\\n")
    blocks = [" \\\\\n".join(rows[start : start + _ROWS]) for start in range(0, len(rows), _ROWS)]
    if rows[1:]:
        blocks = [f"\\begin{{aligned}}\n{block}\n\\end{{aligned}}" for block in blocks]
    note = "" if whole else "\nDots stand for parts that are too long to print."
    return "\n".join(f"\\[ \\cwfit{{\\linewidth}}{{$\\displaystyle {block}$}} \\]" for block in blocks) + note


def _report(title: str, report: Report) -> Iterator[str]:
    yield f"\\subsection*{{{prose(title or 'From the data')}}}\n\\textbf{{{prose(report.heading)}}} {prose(report.lead)}"
    for block in report.blocks:
        yield from _block(block)


def _block(block: Block) -> Iterator[str]:
    if isinstance(block, str):
        yield from (f"\\noindent {prose(line)}" for line in block.splitlines() if line)
        return
    if isinstance(block, Plot):
        block = Table("", [block.title, "Range"], [[each.label, caption(each)] for each in block.intervals])
    widths = [max(map(len, column)) for column in zip(block.header, *block.rows, strict=True)]
    columns = "".join("p{16em}" if width > 45 else "l" for width in widths) or "l"
    title = f"{prose(block.title)}\\\\*[4pt]\n" * bool(block.title)
    header, *rows = (" & ".join(map(prose, row)) + " \\\\\n" for row in (block.header, *block.rows))
    for start in range(0, len(rows), _TABLE_ROWS):
        lines = f"\\toprule\n{header}\\midrule\n{''.join(rows[start : start + _TABLE_ROWS])}\\bottomrule"
        table = f"\\begin{{tabular}}{{{columns}}}\n{lines}\n\\end{{tabular}}"
        yield f"\\begin{{center}}\n{title}\\cwfit{{\\linewidth}}{{{table}}}\n\\end{{center}}"
