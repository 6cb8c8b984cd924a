"""The data that the browser draws. Nodes are referred to by their place in the list of nodes."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from causalwidgets.derivation.rules import RULES
from causalwidgets.derivation.step import Phrase, SetName, Step
from causalwidgets.expr import latex
from causalwidgets.expr.typeset import name_latex
from causalwidgets.identify.answer import Answer
from causalwidgets.render.figure import Figure

MIME_TYPE = "application/vnd.causalwidgets+json"
VERSION = 1

Data = dict[str, Any]


def view_data(figure: Figure, answer: Answer | None = None) -> Data:
    data = {"version": VERSION, "graph": _drawing(figure)}
    return data if answer is None else {**data, "answer": _answer(answer)}


def _drawing(figure: Figure) -> Data:
    layout = figure.layout
    nodes = [
        {"name": name, "x": round(pill.centre.real), "y": round(pill.centre.imag), "w": pill.width, "h": pill.height}
        | _present(lines=pill.lines != (name,) and list(pill.lines))
        | _present(latent=name in figure.latent, role=figure.roles.get(name))
        for name, pill in zip(figure.diagram.nodes, layout.pills, strict=True)
    ]
    edges = [
        {"from": link.tail, "to": link.head} | _present(bidirected=link.bidirected, bend=bend)
        for link, bend in zip(layout.links, layout.bends, strict=True)
    ]
    return {"nodes": nodes, "edges": edges}


def _answer(answer: Answer) -> Data:
    index = {name: number for number, name in enumerate(answer.diagram.nodes)}
    cited = {rule: number for number, rule in enumerate(dict.fromkeys(step.rule for step in answer.steps))}
    data: Data = {
        "verdict": answer.verdict,
        "equation": latex.equation(answer.question, answer.formula),
        "reading": answer.reading,
        "remarks": list(answer.remarks),
        "steps": [_step(step, cited[step.rule], index) for step in answer.steps],
        "rules": [_rule(rule) for rule in cited],
    }
    if answer.formula is None and answer.steps:
        data["opening"] = len(answer.steps) - 1
    return data


def _step(step: Step, rule: int, index: Mapping[str, int]) -> Data:
    def numbers(names: tuple[str, ...]) -> list[int]:
        return [index[name] for name in names]

    labels = {label: number for number, label in enumerate(step.sets)}
    data: Data = {
        "rule": rule,
        "sentence": [_phrase(phrase, labels) for phrase in step.sentence],
        "sets": [{"label": name_latex(label), "nodes": numbers(names)} for label, names in step.sets.items()],
    }
    if step.left is not None:
        data["equation"] = latex.equation(step.left, step.via, step.right, sets=step.sets)
    if step.within is not None:
        data["within"] = numbers(step.within)
    return data | _present(cutInto=numbers(step.cut_into), cutOutOf=numbers(step.cut_out_of), routine=step.routine)


def _phrase(phrase: Phrase, labels: Mapping[str, int]) -> str | Data:
    if isinstance(phrase, str):
        return phrase
    if isinstance(phrase, SetName):
        return {"tex": name_latex(phrase.label)} | ({"set": labels[phrase.label]} if phrase.label in labels else {})
    return {"tex": phrase.latex()}


def _rule(key: str) -> Data:
    rule = RULES[key]
    pieces = enumerate(rule.statement.split("$"))
    statement = [{"tex": piece} if number % 2 else piece for number, piece in pieces if piece]
    return {"id": key, "title": rule.title, "citation": rule.citation, "statement": statement}


def _present(**fields: object) -> Data:
    return {key: value for key, value in fields.items() if value}
