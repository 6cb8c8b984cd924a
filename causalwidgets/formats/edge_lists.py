"""Tables with a row for each edge."""

from __future__ import annotations

import re
import unicodedata
from typing import NamedTuple

from causalwidgets.formats.builder import Builder
from causalwidgets.formats.lines import left_out
from causalwidgets.formats.matrices import both_ways
from causalwidgets.formats.tables import MAX_TITLE, Row, counts, value
from causalwidgets.syntax.names import shown
from causalwidgets.syntax.tokens import ARROWS, clip

_CAUSES = ("from", "source", "cause", "parent", "tail", "src", "start", "origin", "name", "node1", "var1", "variable1")
_EFFECTS = (
    "to",
    "target",
    "effect",
    "child",
    "head",
    "dst",
    "dest",
    "destination",
    "end",
    "node2",
    "var2",
    "variable2",
)
_TYPES = ("type", "edgetype", "kind", "mark", "arrow", "direction", "interaction", "relation", "relationship")
_WEIGHTS = ("weight", "score", "strength", "value", "coefficient", "coef", "beta", "edge", "present")
_FLAGS = {"directed": ("--", "->"), "bidirected": ("->", "<->"), "bidirectional": ("->", "<->")}
_KINDS = {
    **dict.fromkeys(("", "directed", "direct", "causal", "cause", "causes", "→", "+", "-"), "->"),
    **dict.fromkeys(("positive", "negative", "activation", "inhibition", "activates", "inhibits"), "->"),
    **dict.fromkeys(("bidirected", "bi-directed", "confounded", "confounding", "↔"), "<->"),
    "←": "<-",
    "undirected": "--",
}
_MARK = re.compile(r"[-<o@]-*[->o@](?<!oo)|(?i:(?:bi|un)?directed)|[→←↔]")
_MISSING = ("NA", "NaN", "nan", "N/A", "NULL", "None")


class Columns(NamedTuple):
    rows: list[Row]
    cause: int
    effect: int
    others: dict[int, str]  # with their names, which are empty without a header


def headed(rows: list[Row]) -> Columns | None:
    """The columns under a header that says which way the edges point."""
    for at, header in enumerate(rows[:MAX_TITLE]):
        keys = [_key(cell) for cell in header.cells]
        cause, effect = (next((keys.index(k) for k in known if k in keys), None) for known in (_CAUSES, _EFFECTS))
        if cause is None or effect is None:
            continue
        body = [row for row in rows[at + 1 :] if row.cells != header.cells]
        others = [row for row in rows if row.cells != header.cells]
        if any(header.cells[end] in row.cells[:2] for row in others for end in (cause, effect)) and (
            keys[cause] not in ("from", "source", "cause") or (at and len(rows[at - 1].cells) == len(keys))
        ):
            return None  # they are variables' names
        if body and all(len(row.cells) == len(keys) + 1 and row.cells[0].isdigit() for row in body):
            body = [Row(row.line, row.cells[1:]) for row in body]  # R leaves the column of row numbers unnamed
        return Columns(body, cause, effect, {at: key for at, key in enumerate(keys) if at not in (cause, effect)})
    return None


def _key(cell: str) -> str:
    return re.sub(r"(?<=.)(?:node|variable|var|name|id)s?$|^node(?=\D)", "", re.sub(r"[\W_]", "", cell.lower()))


def bare(builder: Builder, rows: list[Row]) -> Columns:
    """The columns where no header names them: cause, then effect."""
    start = next((at for at, row in enumerate(rows) if len(row.cells) > 1), 0)
    titles = [row for row in rows[:start] if " " in row.cells[0]]
    for row in titles:
        left_out(f'"{clip(row.cells[0])}", which was taken for a title')
    rows = [row for row in rows[:start] if " " not in row.cells[0]] + rows[start:]
    start -= len(titles)
    if not rows:
        raise builder.error("The table has no edges.")
    named = all(row.cell(2) and value(row.cell(2)) is None and not _MARK.fullmatch(row.cell(2)) for row in rows)
    if named and counts([row.cells[0] for row in rows]) and not any(_MARK.fullmatch(row.cell(1)) for row in rows):
        rows = [Row(row.line, row.cells[1:]) for row in rows]
    first, rest = rows[start], rows[start + 1 :]
    effect = 2 if _MARK.fullmatch(first.cell(1)) else 1
    ends = {first.cells[0], first.cell(effect)}
    if rest and effect == 1 and all(ends.isdisjoint(row.cells[:2]) for row in rest):
        fault = "This row could be a header or an edge, as its names are in no other row."
        raise builder.error(f'{fault} Head the column of causes "from" and that of effects "to".', first.line)
    width = max(len(row.cells) for row in rows)
    others = {at: "" for at in range(1, min(width, effect + 2)) if at != effect}
    for at in others:
        others[at] = "weight" if value(first.cell(at)) is not None else "type"
    return Columns(rows, 0, effect, others)


def fill(builder: Builder, columns: Columns) -> None:
    rows = columns.rows
    types, weights = [], []
    for at, key in columns.others.items():
        cells = {row.cell(at) for row in rows}
        numeric = all(value(cell) is not None for cell in cells - {"", *_MISSING})
        if key in _FLAGS or key in _TYPES or any(map(_MARK.fullmatch, cells)):
            types.append(at)
        elif key in _WEIGHTS and numeric:
            weights.append(at)
        elif key not in ("", "id", "index", "unnamed0") and any(cells):
            left_out(f'the column "{clip(key)}"')
    # A zero is no edge in a list of all pairs. Among other weights it may be a small effect, rounded.
    complete = any(row.cell(columns.cause) == row.cell(columns.effect) for row in rows)
    plain = {at: complete or all(value(row.cell(at)) in (0, 1) for row in rows) for at in weights}
    causes = {row.cell(columns.cause) for row in rows}
    if rows and not any(row.cell(columns.cause) and row.cell(columns.effect) for row in rows):
        raise builder.error("No row of this table has both a cause and an effect.", rows[0].line)
    width = len(columns.others) + 2
    seen: set[tuple[str, str]] = set()
    for row in rows:
        cause, effect = row.cell(columns.cause), row.cell(columns.effect)
        if len(row.cells) > width:
            advice = "Name the columns in a header, such as from,to,type, and put a name with a separator in quotes."
            raise builder.error(f"This row has {len(row.cells)} cells, not {width}. {advice}", row.line)
        if effect in _MISSING and effect not in causes:
            if not any(row.cell(at) in _MISSING for at in types + weights):
                fault = f"{effect} could be a variable or a missing value."
                raise builder.error(f"{fault} Empty the cell, or give {effect} a row of its own.", row.line)
            effect = ""
        zeros = [at for at in weights if value(row.cell(at)) == 0]
        if not all(plain[at] for at in zeros):
            fault = f"The edge {shown(cause)} -> {shown(effect)} has the weight 0, so it may be weak or absent."
            raise builder.error(f"{fault} Remove the row, or give it another weight.", row.line)
        if not (cause and effect) and any(value(row.cell(at)) for at in weights):
            raise builder.error("This row has a weight, but lacks a cause or an effect.", row.line)
        if zeros or not (cause and effect):
            for name in [name for name in (cause, effect) if name] or [""]:
                builder.node(name, row.line)
            continue
        marks = {_mark(builder, row, at, columns.others[at]) for at in types} - {"->"}
        mark = min(marks, default="->")
        if mark == "->":
            if (effect, cause) in seen:
                raise builder.error(both_ways(effect, cause), row.line)
            seen.add((cause, effect))
        builder.edge(cause, mark, effect, row.line)
    _check_spelling(builder, columns)


def _check_spelling(builder: Builder, columns: Columns) -> None:
    """Two spellings of one variable would cut the paths through it."""
    declared = {row.cell(columns.cause) for row in columns.rows if not row.cell(columns.effect)}
    spellings: dict[str, str] = {}
    for row in columns.rows:
        for name in (row.cell(columns.cause), row.cell(columns.effect)):
            key = " ".join(unicodedata.normalize("NFKC", name).casefold().rstrip(".").split())
            if len(key) > 2 and name not in declared and (other := spellings.setdefault(key, name)) != name:
                advice = "Spell them alike or, if they are two, give one a row of its own with no effect."
                raise builder.error(f"{shown(other)} and {shown(name)} look like one variable. {advice}", row.line)


def _mark(builder: Builder, row: Row, column: int, key: str) -> str:
    cell = row.cell(column)
    if key in _FLAGS and (truth := value(cell)) is not None:
        return _FLAGS[key][bool(truth)]
    if key not in _FLAGS and cell.lower() in _KINDS:
        return _KINDS[cell.lower()]
    if _MARK.fullmatch(cell):
        return ARROWS.get(cell, cell)
    advice = "TRUE or FALSE" if key in _FLAGS else "-> for a direct effect, or <-> for an unmeasured common cause"
    raise builder.error(f'"{clip(cell)}" does not say what kind of edge this is. Write {advice}.', row.line)
