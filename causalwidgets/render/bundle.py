"""What a notebook saves for an output: one entry for each kind of viewer."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from causalwidgets.graph.diagram import Diagram
from causalwidgets.identify.answer import Answer
from causalwidgets.render import html, paper, plain
from causalwidgets.render.figure import Figure
from causalwidgets.render.findings import Finding
from causalwidgets.render.view import MIME_TYPE, answer_data, graph_data


def graph_bundle(diagram: Diagram) -> dict[str, Any]:
    figure = Figure(diagram)
    return {
        MIME_TYPE: graph_data(figure),
        "text/html": html.graph_html(figure),
        "text/plain": plain.graph_text(diagram),
    }


def answer_bundle(answer: Answer, findings: Mapping[str, Finding]) -> dict[str, Any]:
    figure = Figure(answer.diagram, answer.roles)
    return {
        MIME_TYPE: answer_data(figure, answer, findings),
        "text/html": html.answer_html(figure, answer, findings),
        "text/latex": paper.answer_latex(answer, findings),
        "text/plain": plain.answer_text(answer, findings),
    }
