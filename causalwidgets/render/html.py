"""HTML for places without the extension.

An untrusted notebook strips styles, inline SVG and MathML, so this uses only plain tags, an image and `$` math.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from html import escape

from causalwidgets.derivation.rules import RULES
from causalwidgets.derivation.step import Phrase, SetName, Step
from causalwidgets.expr.typeset import name_latex
from causalwidgets.identify.answer import Answer
from causalwidgets.render import plain, svg
from causalwidgets.render.abridge import equation_latex, phrase_latex
from causalwidgets.render.excerpt import SHORT_FORMULA, SHORT_STEP, excerpt
from causalwidgets.render.figure import Figure
from causalwidgets.render.findings import Finding, titled
from causalwidgets.report.printing import image, report_html

# Beyond these, a page that cannot zoom or fold shows nothing legible, and the notebook only grows.
MAX_NODES = 300
MAX_STEPS = 100
_ROOM = 150_000  # bytes of steps
_DELIMITER = re.compile(r"[$\\]")


def graph_html(figure: Figure) -> str:
    diagram = figure.diagram
    summary = plain.graph_summary(diagram)
    if len(diagram.nodes) > MAX_NODES:
        return f"<p>{summary}. Open the notebook in JupyterLab, with causalwidgets installed, to see it drawn.</p>"
    return image(svg.draw(figure), svg.size(figure)[0], summary)


def answer_html(figure: Figure, answer: Answer, findings: Mapping[str, Finding]) -> str:
    shown = excerpt(answer.steps, _step, MAX_STEPS, _ROOM)
    resumed = len(shown.head) + len(shown.omitted) + 1
    gap = f'</ol><p>{shown.note}</p><ol start="{resumed}">' if shown.omitted else ""
    equation = equation_latex(*answer.headline)
    remarks = [*answer.remarks, *([] if equation.whole else [SHORT_FORMULA])]
    reports = (f"<h4>{title}</h4>" * bool(title) + report_html(report) for title, report in titled(findings))
    return (
        f"<div><p><strong>{answer.verdict.capitalize()}.</strong> {_text(answer.reading)}</p>"
        f"{_display(equation.text)}"
        f"{''.join(f'<p>{_text(remark)}</p>' for remark in remarks)}{graph_html(figure)}"
        f"<details{' open' * (answer.formula is None)}><summary>Derivation</summary>"
        f"<ol>{''.join(shown.head)}{gap}{''.join(shown.tail)}</ol></details>{''.join(reports)}</div>"
    )


def _step(step: Step) -> str:
    rule = RULES[step.rule]
    sentence, equation = "".join(map(_phrase, step.sentence)), ""
    if step.left is not None:
        tex, whole = equation_latex(step.left, step.via, step.right)
        sentence, equation = sentence + ("" if whole else SHORT_STEP), _display(tex)
    return f"<li><p><strong>{_text(rule.title)}</strong> [{_text(rule.citation)}]. {sentence}</p>{equation}</li>"


def _phrase(phrase: Phrase) -> str:
    if isinstance(phrase, str):
        return _text(phrase)
    tex = name_latex(phrase.label) if isinstance(phrase, SetName) else phrase_latex(phrase)
    return f"<span>${escape(tex, quote=False)}$</span>"


def _display(tex: str) -> str:
    return f"<p>$${escape(tex, quote=False)}$$</p>"


def _text(text: str) -> str:
    """MathJax reads no math across tags, so a tag around each `$` and backslash keeps a name as text."""
    return _DELIMITER.sub(r"<span>\g<0></span>", escape(text, quote=False))
