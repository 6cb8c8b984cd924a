"""Text for a terminal."""

from __future__ import annotations

from collections.abc import Mapping

from causalwidgets.derivation.step import SetName
from causalwidgets.expr import text
from causalwidgets.graph.diagram import Diagram
from causalwidgets.identify.answer import Answer
from causalwidgets.render.abridge import equation_text, phrase_text
from causalwidgets.render.excerpt import SHORT_FORMULA
from causalwidgets.render.findings import Finding, titled
from causalwidgets.report.printing import report_text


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


def answer_text(answer: Answer, findings: Mapping[str, Finding]) -> str:
    """The verdict, then the formula or the reason that there is none."""
    equation, whole = equation_text(*answer.headline)
    lines = [f"{answer.verdict.capitalize()}: {equation}", *answer.remarks, *([] if whole else [SHORT_FORMULA])]
    if answer.formula is None and answer.steps:
        sentence = answer.steps[-1].sentence
        lines.append("".join(str(each) if isinstance(each, str | SetName) else phrase_text(each) for each in sentence))
    for title, report in titled(findings):
        lines += ["", *filter(None, [title]), report_text(report)]
    return "\n".join(lines)
