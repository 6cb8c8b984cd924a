"""One edit, checked: the new text must read as the graph and the queries that were meant."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import Any

from causalwidgets.errors import CausalError
from causalwidgets.expr.text import name_text
from causalwidgets.graph.diagram import Diagram
from causalwidgets.query import Probability, Query, Question
from causalwidgets.syntax.cell import read_cell
from causalwidgets.syntax.edits import graphs
from causalwidgets.syntax.edits.outline import Outline
from causalwidgets.syntax.edits.queries import Wording
from causalwidgets.syntax.names import shown
from causalwidgets.syntax.statements import Statements
from causalwidgets.syntax.tokens import Tokens, tidy
from causalwidgets.variables import Symbol, Term

_MARKS = {"treatment": "exposure", "outcome": "outcome"}
_BY_HAND = "This edit cannot be written into the cell safely. Make it in the cell's text."


def apply_edit(text: str, edit: Mapping[str, Any], query: int = 0) -> str:
    """The text of a cell's body after an edit. A role is set in the query of this index, if there are any.

    >>> print(apply_edit("X -> M -> Y  # a chain", {"op": "delete-edge", "from": "M", "to": "Y"}))
    X -> M; Y  # a chain
    """
    if "\0" in text:
        raise CausalError(_BY_HAND)
    graph = _graph(text)
    nodes, latent = set(graph.nodes), set(graph.latent)
    links = _links(graph)
    op = edit["op"]
    name = _new_name(edit["name"], graph) if op == "add-node" else _known(edit.get("name"), graph)
    positions = list(edit.get("positions") or ())
    match op:
        case "add-node":
            new = graphs.add(text, name_text(name))
            nodes.add(name)
            positions += [(name, *edit["at"])] if edit.get("at") else []
        case "add-edge" | "delete-edge":
            link = _known(edit["from"], graph), _known(edit["to"], graph), bool(edit.get("bidirected"))
            new = _with_edge(text, link, links, present=op == "add-edge")
        case "delete-node":
            new = graphs.delete(_without_role(text, graph, name), node=name)
            nodes, latent = nodes - {name}, latent - {name}
            links = {link for link in links if name not in link[:2]}
        case "rename":
            to = _new_name(edit["to"], graph) if edit["to"] != name else name
            new = _rename(text, graph, name, to)
            moved = {node: to if node == name else node for node in nodes}
            nodes, latent = set(moved.values()), {moved[node] for node in latent}
            links = {_link(moved[a], moved[b], bidirected) for a, b, bidirected in links}
            positions = [(moved.get(node, node), x, y) for node, x, y in positions]
        case "latent":
            on = bool(edit["on"])
            new = text if on == (name in latent) else graphs.set_latent(text, name, on)
            latent = latent | {name} if on else latent - {name}
        case "role":
            new = _with_role(text, graph, name, edit["role"], query)
        case "move" | "none":
            new = text
        case _:
            raise CausalError(f"There is no edit called {op!r}.")
    if placed := {node: _position(x, y) for node, x, y in positions if node in nodes}:
        new = graphs.set_attributes(new, "pos", placed)
    after = _graph(new)
    if (set(after.nodes), set(after.latent), _links(after)) != (nodes, latent, links):
        raise CausalError(_BY_HAND)
    return new


def _graph(text: str) -> Diagram:
    return Statements(Tokens(text)).draft.diagram(None)


def _link(a: str, b: str, bidirected: bool) -> graphs.Link:
    return (b, a, True) if bidirected and b < a else (a, b, bidirected)


def _links(graph: Diagram) -> set[graphs.Link]:
    return {(a, b, False) for a, b in graph.directed} | {_link(a, b, True) for a, b in graph.bidirected}


def _known(name: str | None, graph: Diagram) -> str:
    if name is not None and name not in graph.whole.index:
        raise CausalError(f"The cell has no variable {shown(name)}. Run it again.")
    return name or ""


def _new_name(typed: str, graph: Diagram) -> str:
    name = tidy(typed).strip()
    if not name:
        raise CausalError("A variable's name cannot be empty.")
    if name in graph.whole.index:
        raise CausalError(f"There is already a variable called {shown(name)}.")
    return name


def _position(x: float, y: float) -> str:
    if not (math.isfinite(x) and math.isfinite(y)):
        raise CausalError("A position is two numbers.")
    return 'pos="{},{}"'.format(*(f"{round(number, 3) + 0:.12g}" for number in (x, y)))


def _with_edge(text: str, link: graphs.Link, links: set[graphs.Link], present: bool) -> str:
    """Also updates `links`."""
    if link[0] == link[1]:
        raise CausalError("An edge needs two variables.")
    if (_link(*link) in links) == present:
        raise CausalError("That edge is there already." if present else "The cell has no such edge. Run it again.")
    links ^= {_link(*link)}
    return graphs.add_edge(text, link) if present else graphs.delete(text, link=link)


def _with_role(text: str, graph: Diagram, name: str, role: str | None, query: int) -> str:
    if role not in (*_MARKS, "evidence", None):
        raise CausalError(f"There is no role called {role!r}.")
    if role and name in graph.latent:
        raise CausalError(f"{shown(name)} is latent. Only a measured variable can have a part in the query.")
    outline = Outline(text)
    if outline.queries:
        return outline.changed(filter(None, [Wording(outline, graph, outline.queries[query]).with_role(name, role)]))
    if role == "evidence":
        raise CausalError("Evidence belongs to a query. Ask one in an %%identify cell.")
    for other, mark in sorted(_MARKS.items(), key=lambda item: item[0] != role):  # the new mark takes the old's place
        text = graphs.set_attributes(text, mark, {name: mark if other == role else None})
    return text


def _without_role(text: str, graph: Diagram, name: str) -> str:
    outline = Outline(text)
    if any(Wording(outline, graph, place).renamed({name: name}) for place in outline.sources):
        raise CausalError(f"{shown(name)} is in the list of available experiments. Take it out of that first.")
    changes = (Wording(outline, graph, place).with_role(name, None) for place in outline.queries)
    return outline.changed(filter(None, changes))


def _rename(text: str, graph: Diagram, old: str, new: str) -> str:
    outline = Outline(text)
    changes = graphs.renamed(outline, old, new)
    for place in outline.queries + outline.sources:
        changes += Wording(outline, graph, place).renamed({old: new})
    renamed = outline.changed(changes)
    if outline.queries:
        before = _meaning(text, {old: new})
        try:
            same = before == _meaning(renamed, {})
        except CausalError:
            same = False
        if not same:
            raise CausalError(_BY_HAND)
    return renamed


def _meaning(text: str, new: Mapping[str, str]) -> object:
    """What a cell asks, with some variables renamed and its symbols numbered as they come."""
    numbers: dict[object, int] = {}

    def plain(item: object) -> object:
        match item:
            case str():
                return new.get(item, item)
            case Symbol():
                return numbers.setdefault(item, len(numbers))
            case Term():
                if item not in numbers:
                    spelt[item] = plain(item.variable), plain(item.world)
                return numbers.setdefault(item, len(numbers))
            case Query():
                quantities = (quantity for _, quantity in item.terms)
                return [plain((q.events if isinstance(q, Probability) else q.term, q.given, q.do)) for q in quantities]
            case Question():
                return plain(list(item.arguments.values()))
            case Sequence():
                return [plain(part) for part in item]
        return item

    spelt: dict[Term[Any], object] = {}
    cell = read_cell(text)
    return plain((cell.queries, cell.sources.experiments)), list(spelt.values())
