"""What a notebook saves for an output: one entry for each kind of viewer."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from causalwidgets.derivation.showing import Showing
from causalwidgets.graph.diagram import Diagram
from causalwidgets.identify.answer import Answer
from causalwidgets.render import html, paper, plain
from causalwidgets.render.account import Account
from causalwidgets.render.figure import Figure
from causalwidgets.render.findings import Finding
from causalwidgets.render.obstacle import explain
from causalwidgets.render.posing import problem_text
from causalwidgets.render.view import MIME_TYPE, account_data, graph_data


def graph_bundle(diagram: Diagram) -> dict[str, Any]:
    figure = Figure(diagram)
    return {
        MIME_TYPE: graph_data(figure),
        "text/html": html.graph_html(figure),
        "text/plain": plain.graph_text(diagram),
    }


def answer_bundle(answer: Answer, findings: Mapping[str, Finding]) -> dict[str, Any]:
    account = Account.of_answer(answer)
    bundle = _bundle(Figure(answer.diagram, answer.roles), account, account, findings)
    data = bundle[MIME_TYPE]
    data["problem"] = problem_text(answer)
    if obstacle := explain(answer):
        data["answer"]["obstacle"] = obstacle
    return bundle


def showing_bundle(showing: Showing) -> dict[str, Any]:
    account = Account.of_showing(showing)
    return _bundle(Figure(showing.diagram, showing.roles), account.signed(), account, {})


def _bundle(figure: Figure, typeset: Account, typed: Account, findings: Mapping[str, Finding]) -> dict[str, Any]:
    return {
        MIME_TYPE: account_data(figure, typeset, findings),
        "text/html": html.account_html(figure, typeset, findings),
        "text/latex": paper.account_latex(typeset, findings),
        "text/plain": plain.account_text(typed, findings),
    }
