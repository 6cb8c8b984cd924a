"""Text for a terminal."""

from __future__ import annotations

from collections.abc import Mapping
from textwrap import indent

from causalwidgets.derivation.rules import RULES
from causalwidgets.derivation.step import SetName, Step
from causalwidgets.expr import text
from causalwidgets.graph.diagram import Diagram
from causalwidgets.render.abridge import equation_text, phrase_text
from causalwidgets.render.account import Account
from causalwidgets.render.excerpt import SHORT_FORMULA, SHORT_STEP, Excerpt, excerpt
from causalwidgets.render.findings import Finding, titled
from causalwidgets.report.blocks import Report
from causalwidgets.report.printing import report_text

_MAX_STEPS = 60
_ROOM = 40_000  # bytes of steps


def graph_summary(diagram: Diagram) -> str:
    counts = {"variable": len(diagram.nodes), "edge": len(diagram.directed) + len(diagram.bidirected)}
    return "A causal diagram of " + " and ".join(f"{n:,} {noun}{'s' * (n != 1)}" for noun, n in counts.items())


def graph_text(diagram: Diagram) -> str:
    """The diagram as the statements of a cell."""
    name = text.name_text
    edges = diagram.directed + diagram.bidirected
    mentioned = {node for edge in edges for node in edge}
    statements = [f"{name(a)} -> {name(b)}" for a, b in diagram.directed]
    statements += [f"{name(a)} <-> {name(b)}" for a, b in diagram.bidirected]
    statements += [name(node) for node in diagram.nodes if node not in mentioned]
    statements += [f"latent {', '.join(map(name, diagram.latent))}"] if diagram.latent else []
    return "; ".join(statements)


def account_text(account: Account, findings: Mapping[str, Finding]) -> str:
    """The verdict, the formula if there is one, the steps and the findings."""
    equation, whole = equation_text(*account.equation) if account.equation else ("", True)
    lines = [f"{account.title}. {account.reading}", equation] if account.tone else [f"{account.title}: {equation}"]
    lines = [*filter(None, lines), *account.remarks, *([] if whole else [SHORT_FORMULA])]
    lines += ["", report_text(Report("", "", account.blocks)).lstrip("\n")] if account.blocks else []
    shown = excerpt(account.steps, _step, _MAX_STEPS, _ROOM)
    lines += ["", *numbered(shown, shown.note)] if account.steps else []
    for title, report in titled(findings):
        lines += ["", *filter(None, [title]), report_text(report)]
    return "\n".join(lines)


def numbered(shown: Excerpt[str], note: str) -> list[str]:
    """Each step after its number, with the note in place of any that are left out."""
    resumed = len(shown.head) + len(shown.omitted) + 1
    return [
        *(f"{number}. {step}" for number, step in enumerate(shown.head, 1)),
        *([note] if shown.omitted else []),
        *(f"{number}. {step}" for number, step in enumerate(shown.tail, resumed)),
    ]


def _step(step: Step) -> str:
    rule = RULES[step.rule]
    sentence = "".join(str(each) if isinstance(each, str | SetName) else phrase_text(each) for each in step.sentence)
    lines = f"{rule.title} [{rule.citation}]\n   {sentence}"
    if step.left is None:
        return lines
    equation, whole = equation_text(step.left, step.via, step.right)
    return f"{lines}{'' if whole else SHORT_STEP}\n{indent(equation, ' ' * 6)}"
