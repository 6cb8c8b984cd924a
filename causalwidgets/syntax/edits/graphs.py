"""Changes to a cell's graph statements. Each takes the text and gives the new text."""

from __future__ import annotations

from collections.abc import Mapping

from causalwidgets.expr.text import name_text
from causalwidgets.graph.diagram import Edge
from causalwidgets.syntax.edits.outline import Change, Outline, Piece

Link = tuple[str, str, bool]  # a tail, a head, and whether the edge is bidirected
_PER_LINE = 4  # nodes with attributes


def add(text: str, statement: str) -> str:
    """A statement after the last one with edges."""
    outline = Outline(text)
    with_edges = [piece for piece in outline.pieces if _links(piece)] or outline.pieces
    return outline.changed([outline.insert([statement], with_edges[-1] if with_edges else None)])


def add_edge(text: str, link: Link) -> str:
    """The edge, in place of any statements that do nothing but name its ends."""
    outline = Outline(add(text, _chain([link])[0]))
    idle = [p for p in outline.pieces if p.first == p.last and outline.tokens.name(p.first) in link[:2]]
    return outline.changed(change for piece in idle for change in outline.rewrite(piece, []))


def delete(text: str, *, link: Link | None = None, node: str | None = None) -> str:
    """Without one edge, or without one node and its edges. Every other node stays."""
    outline = Outline(text)

    def goes(other: Link) -> bool:
        return node in other[:2] or link in (other, (other[1], other[0], True) if other[2] else other)

    touched = [p for p in outline.pieces if node in _names(outline, p) or any(map(goes, _links(p)))]
    changed = set(map(id, touched))
    kept = {id(piece): [other for other in _links(piece) if not goes(other)] for piece in touched}
    named = {name for piece in outline.pieces if id(piece) not in changed for name in piece.draft.nodes}
    named.update(name for links in kept.values() for other in links for name in other[:2])
    changes: list[Change] = []
    for piece in touched:
        changes += outline.rewrite(piece, _restate(outline, piece, kept[id(piece)], named, node))
    return outline.changed(changes)


def set_latent(text: str, node: str, on: bool) -> str:
    if on:
        outline = Outline(text)
        if lists := [piece for piece in outline.pieces if piece.is_list]:
            return outline.changed(outline.rewrite(lists[-1], _latent([*_names(outline, lists[-1]), node])))
        return add(text, *_latent([node]))
    outline = Outline(set_attributes(text, "latent", {node: None}))
    alone = [] if any(node in piece.draft.nodes for piece in outline.pieces) else [name_text(node)]
    lists = [piece for piece in outline.pieces if piece.is_list and node in _names(outline, piece)]
    return outline.changed(
        change
        for piece in lists
        for change in outline.rewrite(piece, _restate(outline, piece, [], set(), node) + alone)
    )


def set_attributes(text: str, kind: str, wanted: Mapping[str, str | None]) -> str:
    """Give each node this attribute of a kind, such as `pos="0,1"`, or none of that kind."""
    outline = _ungrouped(Outline(text), kind, wanted)
    pending = {name: attribute for name, attribute in wanted.items() if attribute}
    changes: list[Change] = []
    for piece in outline.pieces:
        for names, first, last, attributes in piece.brackets:
            if len(names) != 1 or names[0] not in wanted:
                continue
            others = [outline.typed(each.first, each.last) for each in attributes if each.kind != kind]
            if len(others) < len(attributes) or names[0] in pending:
                listed = ", ".join([*others, *filter(None, [pending.pop(names[0], None)])])
                start, end, new = outline.replace(first, last, f"[{listed}]")
                changes.append((start, end, new) if listed else (outline.offsets[first - 1][1], end, ""))
    bare = {outline.tokens.name(piece.first): piece.first for piece in outline.pieces if piece.first == piece.last}
    for name in [name for name in bare if name in pending]:
        changes += [outline.replace(bare[name], bare[name], f"{outline.items[bare[name]]} [{pending.pop(name)}]")]
    statements = [f"{name_text(name)} [{attribute}]" for name, attribute in pending.items()]
    lines = ["; ".join(statements[start : start + _PER_LINE]) for start in range(0, len(statements), _PER_LINE)]
    return outline.changed([*changes, outline.insert(lines, outline.pieces[-1])] if lines else changes)


def renamed(outline: Outline, old: str, new: str) -> list[Change]:
    places = (at for piece in outline.pieces for at in piece.mentions if outline.tokens.name(at) == old)
    return [outline.replace(at, at, name_text(new)) for at in places]


def _ungrouped(outline: Outline, kind: str, names: Mapping[str, object]) -> Outline:
    """With the attributes of a group, as in `{A B} [latent]`, given to each node where one of them is to change."""
    changes: list[Change] = []
    for piece in outline.pieces:
        shared = (b for b in piece.brackets if len(b.names) > 1 and not names.keys().isdisjoint(b.names))
        if any(attribute.kind == kind for brackets in shared for attribute in brackets.attributes):
            links = _links(piece)
            named = {name for link in links for name in link[:2]}
            changes += outline.rewrite(piece, _restate(outline, piece, links, named, None))
    return Outline(outline.changed(changes)) if changes else outline


def _restate(outline: Outline, piece: Piece, links: list[Link], named: set[str], gone: str | None) -> list[str]:
    """What a statement said, with only these edges and without one node. `named` are the nodes that need no mention."""
    if piece.is_list:
        return _latent([name for name in _names(outline, piece) if name != gone])
    of_edges = ""
    marked = []
    for names, _, _, attributes in piece.brackets:
        listed = f" [{', '.join(outline.typed(each.first, each.last) for each in attributes)}]"
        of_edges += "" if names else listed
        marked += [name_text(name) + listed for name in names if name != gone]
        named.update(names)
    alone = [name for name in piece.draft.nodes if name not in named and name != gone]
    named.update(alone)
    return [*marked, *(chain + of_edges for chain in _chain(links)), *map(name_text, alone)]


def _chain(links: list[Link]) -> list[str]:
    """Edges as statements: `A -> B -> C` where one starts at the last one's end, and `A -> {B C}` for a fan."""
    fans: dict[tuple[str, bool], list[str]] = {}
    for tail, head, bidirected in links:
        fans.setdefault((tail, bidirected), []).append(name_text(head))
    chains: list[str] = []
    end = None
    for (tail, bidirected), heads in fans.items():
        if name_text(tail) != end:
            chains.append(name_text(tail))
        end = heads[0] if len(heads) == 1 else "{" + " ".join(heads) + "}"
        chains[-1] += f" {'<->' if bidirected else '->'} {end}"
    return chains


def _latent(names: list[str]) -> list[str]:
    return [f"latent {', '.join(map(name_text, names))}"] if names else []


def _names(outline: Outline, piece: Piece) -> list[str]:
    return list(dict.fromkeys(map(outline.tokens.name, piece.mentions)))


def _links(piece: Piece) -> list[Link]:
    kinds: tuple[tuple[list[Edge], bool], ...] = (list(piece.draft.directed), False), (piece.draft.bidirected, True)
    return [(a, b, bidirected) for edges, bidirected in kinds for a, b in edges]
