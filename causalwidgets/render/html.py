"""HTML for places without the extension.

Sanitisers strip styles, inline SVG and MathML, and an offline page has no MathJax, so this needs none of them.
"""

from __future__ import annotations

from collections.abc import Mapping

from causalwidgets.derivation.rules import RULES
from causalwidgets.derivation.step import Phrase, SetName, Step
from causalwidgets.render import plain, svg
from causalwidgets.render.account import Account
from causalwidgets.render.excerpt import SHORT_FORMULA, SHORT_STEP, excerpt
from causalwidgets.render.figure import Figure
from causalwidgets.render.findings import Finding, titled
from causalwidgets.render.markup import equation_html, phrase_html, set_html
from causalwidgets.render.picture.scene import paint
from causalwidgets.report.blocks import Report
from causalwidgets.report.printing import html_text, image, report_html

# Beyond these, a page that cannot zoom or fold shows nothing legible, and the notebook only grows.
MAX_NODES = 300
MAX_STEPS = 100
_ROOM = 150_000  # bytes of steps
_FOLDED = 15  # a formula's derivation starts folded if it has more steps


def graph_html(figure: Figure, step: Step | None = None) -> str:
    diagram = figure.diagram
    summary = plain.graph_summary(diagram)
    if len(diagram.nodes) > MAX_NODES:
        return f"<p>{summary}. Open the notebook in JupyterLab, with causalwidgets installed, to see it drawn.</p>"
    picture = paint(figure, step)
    return image(svg.document(picture), picture.width, summary)


def account_html(figure: Figure, account: Account, findings: Mapping[str, Finding]) -> str:
    equation, whole = equation_html(*account.equation) if account.equation else ("", True)
    remarks = [*account.remarks, *([] if whole else [SHORT_FORMULA])]
    blocks = report_html(Report("", "", account.blocks)) if account.blocks else ""
    drawing = graph_html(figure, account.steps[0] if account.tone and account.steps else None)
    reports = (f"<h4>{title}</h4>" * bool(title) + report_html(report) for title, report in titled(findings))
    return (
        f'<div class="tex2jax_ignore mathjax_ignore">'
        f"<p><strong>{html_text(account.title)}.</strong> {html_text(account.reading)}</p>{equation}"
        f"{''.join(f'<p>{html_text(remark)}</p>' for remark in remarks)}{blocks}{drawing}"
        f"{_steps(account) if account.steps else ''}{''.join(reports)}</div>"
    )


def _steps(account: Account) -> str:
    shown = excerpt(account.steps, _step, MAX_STEPS, _ROOM)
    resumed = len(shown.head) + len(shown.omitted) + 1
    gap = f'</ol><p>{shown.note}</p><ol start="{resumed}">' if shown.omitted else ""
    return (
        f"<details{' open' * (account.opening is not None or len(account.steps) <= _FOLDED)}>"
        f"<summary>{'Steps' if account.tone else 'Derivation'}</summary>"
        f"<ol>{''.join(shown.head)}{gap}{''.join(shown.tail)}</ol></details>"
    )


def _step(step: Step) -> str:
    rule = RULES[step.rule]
    sentence, equation = "".join(map(_phrase, step.sentence)), ""
    if step.left is not None:
        equation, whole = equation_html(step.left, step.via, step.right)
        sentence += "" if whole else SHORT_STEP
    return (
        f"<li><p><strong>{html_text(rule.title)}</strong> [{html_text(rule.citation)}]. {sentence}</p>{equation}</li>"
    )


def _phrase(phrase: Phrase) -> str:
    if isinstance(phrase, str):
        return html_text(phrase)
    return set_html(phrase.label) if isinstance(phrase, SetName) else phrase_html(phrase)
