"""Whether a text is in the cell's own language. Its parser has the first word, before any other format is tried."""

from __future__ import annotations

import re
from itertools import takewhile

from causalwidgets.errors import CausalError
from causalwidgets.formats import bnlearn, edge_lists, matrices, pastes, spreadsheets
from causalwidgets.formats.builder import line_span
from causalwidgets.formats.tables import Row, rows_of, value
from causalwidgets.syntax.draft import Draft
from causalwidgets.syntax.statements import Statements
from causalwidgets.syntax.tokens import ARROWS, Tokens

# How nearly every cell starts: with a dagitty model or an edge, perhaps after comments and queries.
_START = re.compile(
    r"""(?:\s*+(?:\#|[PE][(\[]|latent\ ).*+\n)*+\s*+
    (?: dag\s*+\{ | (?:[\w.]++|"[^"\n]*+"|\{[\w ,]*+\})[ ]*+(?:->|<->|<-(?!\s*+(?:["']\[|[\w:]++\s*+\())) )""",
    re.VERBOSE,
)
_MODEL_STRING = re.compile(r"""^[ \t]*+[\w.]++\s*+<-\s*+["'](?:\[[^\[\]|]*+\])++\[[^\[\]|]*+\|""", re.MULTILINE)
_COMMENT = re.compile(r"(?<=[ \t])#.*")
_BRACKETED = re.compile(r"\[[^\[\]]*+\]?")
_SEPARATED = re.compile(r",\s*+\S|;\S")


def starts_typed(text: str) -> bool:
    """A quick look, which also holds for a cell with a fault further on."""
    return _START.match(text) is not None


def drafted(text: str) -> Draft | None:
    """The cell parser's reading, if it finds an edge or an attribute. Bare names could be the rows of a table."""
    if _MODEL_STRING.search(text) and bnlearn.recognises(pastes.without_statements(text)[0]):
        return None  # R's assignment looks like an arrow
    try:
        draft = Statements(Tokens(text)).draft
    except CausalError:
        return None
    if draft.directed or draft.bidirected or draft.positions:
        return draft
    is_marked = any(draft.marked.values())
    return draft if is_marked and ("[" in text or not any(map(pastes.could_be_row, text.split("\n")))) else None


def table_above(text: str, draft: Draft) -> tuple[str, str] | None:
    """A table above the statements, and the rest. The cell's parser would take its rows for lists of variables.

    >>> text = "from,to\\nX,Y\\nX <-> Y"
    >>> table_above(text, drafted(text))
    ('from,to\\nX,Y', '\\n\\nX <-> Y')
    """
    graph, rest = pastes.without_statements(text)
    table = "\n".join(takewhile(_could_be_row, graph.split("\n")))
    if '\\"' in table or not spreadsheets.is_evident(table):  # CSV has no such escape
        return None
    rows = rows_of(table)
    joined = {name for edge in (*draft.directed, *draft.bidirected) for name in edge}
    if edge_lists.headed(rows):
        if edge_lists.headed([row for row in rows if joined.isdisjoint(row.cells)]) is None:
            return None  # variables with names such as source and target
    elif not _is_matrix(rows):
        bare = _COMMENT.sub("", table)
        pairs = [row for row in rows_of(bare) if row.cell(1) not in ("", row.cells[0]) and row.cells[0][:1] != "#"]
        if len({tuple(row.cells[:2]) for row in pairs}) < 2 or not spreadsheets.is_evident(bare):
            return None
        if joined or "[" in graph or draft.positions or draft.marked["exposure"] or draft.marked["outcome"]:
            advice = "Head a table with from,to, or list each variable once."
            message = f"These lines could be a table of edges or lists of variables. {advice}"
            raise CausalError(message, line_span(text, pairs[0].line))
    return pastes.divide(text, table, rest, "csv")


def _could_be_row(line: str) -> bool:
    """A row has no arrow, and brackets only in a name, as in `dose[t],Y`."""
    items = Tokens(line).items if line else []
    if not ARROWS.keys().isdisjoint(items) or "{" in items:
        return False
    return "[" not in items or _SEPARATED.search(_BRACKETED.sub("", line.partition(" #")[0])) is not None


def _is_matrix(rows: list[Row]) -> bool:
    matrix = matrices.find(rows)
    return matrix is not None and any(value(cell) is not None for row in matrix.rows for cell in row.cells)
