"""The data that the browser draws. Nodes are referred to by their place in the list of nodes."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from causalwidgets.derivation.rules import RULES
from causalwidgets.derivation.step import Ancestry, Phrase, Response, SetName, Step
from causalwidgets.expr.tagged import Links
from causalwidgets.expr.typeset import name_latex
from causalwidgets.graph.layout import Layout
from causalwidgets.graph.layout.shapes import Pill
from causalwidgets.render.abridge import equation_latex, phrase_latex
from causalwidgets.render.account import Account
from causalwidgets.render.ancestry import AncestryFigure, is_drawable
from causalwidgets.render.excerpt import SHORT_FORMULA, SHORT_STEP, excerpt
from causalwidgets.render.figure import Figure
from causalwidgets.render.findings import Finding, shown_finding
from causalwidgets.report.blocks import Report
from causalwidgets.report.stored import report_data
from causalwidgets.variables import Term

MIME_TYPE = "application/vnd.causalwidgets+json"
VERSION = 1
MAX_STEPS = 400
_ROOM = 600_000  # bytes of steps, with their drawings
_MOST_TRACED = 2000  # edges and links in one step

Data = dict[str, Any]


def graph_data(figure: Figure) -> Data:
    return {"version": VERSION, "graph": _drawing(figure)}


def account_data(figure: Figure, account: Account, findings: Mapping[str, Finding]) -> Data:
    kept = {name: shown_finding(finding) for name, finding in findings.items()}
    return graph_data(figure) | {"answer": _account(figure, account)} | _present(findings=kept)


def _drawing(figure: Figure) -> Data:
    layout = figure.layout
    nodes = [
        _node(name, pill)
        | _present(lines=pill.lines != (name,) and list(pill.lines))
        | _present(latent=name in figure.latent, role=figure.roles.get(name))
        for name, pill in zip(figure.diagram.nodes, layout.pills, strict=True)
    ]
    return {"nodes": nodes, "edges": _edges(layout)}


def _ancestry(figure: AncestryFigure, links: Links) -> Data:
    nodes = [
        _node(pill.lines[0], pill) | {"tex": _response(response, links)}
        for response, pill in zip(figure.responses, figure.layout.pills, strict=True)
    ]
    worlds = [
        {"top": band.top, "w": band.width, "h": band.height, "gutter": figure.gutter}
        | {"settings": [phrase_latex(setting) if setting else r"\ldots" for setting in world]}
        for world, band in zip(figure.worlds, figure.bands, strict=True)
    ]
    return {"nodes": nodes, "edges": _edges(figure.layout), "worlds": worlds}


def _response(response: Response, links: Links) -> str:
    term = response.term.subject
    return links.tag(phrase_latex(response.term), [response.variable], [term] if isinstance(term, Term) else [])


def _node(name: str, pill: Pill) -> Data:
    return {"name": name, "x": round(pill.centre.real), "y": round(pill.centre.imag), "w": pill.width, "h": pill.height}


def _edges(layout: Layout) -> list[Data]:
    return [
        {"from": link.tail, "to": link.head} | _present(bidirected=link.bidirected, bend=bend)
        for link, bend in zip(layout.links, layout.bends, strict=True)
    ]


def _account(figure: Figure, account: Account) -> Data:
    links = Links(account.diagram.nodes)
    cited = {rule: number for number, rule in enumerate(dict.fromkeys(step.rule for step in account.steps))}
    drawn: dict[Ancestry | None, tuple[int, Mapping[Response, int]]] = {}
    stored: list[Data] = []
    # Routing all the links at once is quicker, and gives each the same way in every step.
    ends = (*account.steps[: MAX_STEPS // 2], *account.steps[-MAX_STEPS // 2 :])
    figure.trace(edge for step in ends for edge in step.path[:_MOST_TRACED])

    def render(step: Step) -> tuple[Data, list[Data]]:
        """A step, and the drawing that it is the first to need, which counts towards its size."""
        known = len(stored)
        if step.ancestry and step.ancestry not in drawn and is_drawable(step.ancestry):
            ancestry = AncestryFigure(step.ancestry)
            drawn[step.ancestry] = known, ancestry.index
            stored.append(_ancestry(ancestry, links))
        marks = step_marks(step, figure, drawn.get(step.ancestry))
        if account.tone and not step.ancestry:  # there is no problem to pose again, so exports go by these marks
            marks["sets"] = [each | {"name": name} for each, name in zip(marks["sets"], step.sets, strict=True)]
        return _step(step, cited[step.rule], links) | marks, stored[known:]

    shown = excerpt(account.steps, render, MAX_STEPS, _ROOM)
    steps = [step for step, _ in shown.head + shown.tail]
    data: Data = {
        "verdict": account.verdict,
        "reading": account.reading,
        "remarks": list(account.remarks),
        "steps": steps,
        "rules": [_rule(rule) for rule in cited],
    } | _present(ancestries=stored, tone=account.tone, blocks=report_data(Report("", "", account.blocks))["blocks"])
    if account.equation:
        data["equation"], whole = equation_latex(*account.equation, links=links)
        data["remarks"] += [] if whole else [SHORT_FORMULA]
    if shown.omitted:
        numbered = sum(not step.routine for step in shown.omitted)
        data["gap"] = {"before": len(shown.head), "numbered": numbered, "note": shown.note}
    if account.opening is not None:
        data["opening"] = min(account.opening, len(steps) - 1)
    return data


def _step(step: Step, rule: int, links: Links) -> Data:
    data: Data = {"rule": rule, "sentence": [_phrase(phrase, step, links) for phrase in step.sentence]}
    if step.left is not None:
        data["equation"], whole = equation_latex(step.left, step.via, step.right, links=links, sets=_coloured(step))
        data["sentence"] += [] if whole else [SHORT_STEP]
    if len(step.path) > _MOST_TRACED:
        data["sentence"].append(f" The drawing marks the first {_MOST_TRACED:,} pairs.")
    return data | _present(routine=step.routine)


def _coloured(step: Step) -> Mapping[str, tuple[str, ...]]:
    """The sets to colour in the equation. Among responses, a set takes the place of the group on its variables."""
    if not step.ancestry or not step.sets:
        return step.sets
    labels = {frozenset(names): label for label, names in step.sets.items()}
    return {labels.get(frozenset(r.variable for r in group), label): () for label, group in step.responses.items()}


def step_marks(step: Step, figure: Figure, drawn: tuple[int, Mapping[Response, int]] | None) -> Data:
    """What the step marks: on its ancestry where that is `drawn`, and otherwise on the graph."""
    index = figure.index

    def numbers(names: tuple[str, ...]) -> list[int]:
        return [index[name] for name in names]

    if not step.ancestry:
        # A label that nothing in the step explains would read as one more variable.
        used = step.left is not None or not all(isinstance(phrase, str) for phrase in step.sentence)
        sets = [{"label": name_latex(label) * used, "nodes": numbers(names)} for label, names in step.sets.items()]
        within = {} if step.within is None else {"within": numbers(step.within)}
        cuts = _present(cutInto=numbers(step.cut_into), cutOutOf=numbers(step.cut_out_of))
        path, apart = figure.trace(step.path[:_MOST_TRACED])
        dotted = [{"from": link.tail, "to": link.head, "bend": bend} for link, bend in apart]
        return {"sets": sets} | within | cuts | _present(path=path, links=dotted, fails=step.fails)

    def node(response: Response) -> int:
        return drawn[1][response] if drawn else index[response.variable]

    # A lone group that the sentence does not name needs no name on its halo.
    named = len(step.responses) > 1 or any(isinstance(phrase, SetName) for phrase in step.sentence)
    sets = [
        {"label": name_latex(label) if named else "", "nodes": sorted(set(map(node, group)))}
        for label, group in step.responses.items()
    ]
    clash = [{"node": node(response), "tex": value.latex()} for response, value in step.clash]
    return {"sets": sets} | _present(clash=clash) | ({"ancestry": drawn[0]} if drawn else {})


def _phrase(phrase: Phrase, step: Step, links: Links) -> str | Data:
    if isinstance(phrase, str):
        return phrase
    if not isinstance(phrase, SetName):
        return {"tex": phrase_latex(phrase, links)}
    label, labels = phrase.label, list(step.responses if step.ancestry else step.sets)
    group = step.responses.get(label, ())
    terms = [response.term.subject for response in group if isinstance(response.term.subject, Term)]
    tex = links.tag(name_latex(label), [response.variable for response in group] or step.sets.get(label, ()), terms)
    return {"tex": tex} | ({"set": labels.index(label)} if label in labels else {})


def _rule(key: str) -> Data:
    rule = RULES[key]
    pieces = enumerate(rule.statement.split("$"))
    statement = [{"tex": piece} if number % 2 else piece for number, piece in pieces if piece]
    return {"id": key, "title": rule.title, "citation": rule.citation, "statement": statement}


def _present(**fields: object) -> Data:
    return {key: value for key, value in fields.items() if value}
