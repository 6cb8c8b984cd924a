"""Whether a text is in the cell's own language. Its parser has the first word, before any other format is tried."""

from __future__ import annotations

import re
from itertools import takewhile

from causalwidgets.errors import CausalError
from causalwidgets.formats import edge_lists, matrices, pastes, spreadsheets
from causalwidgets.formats.builder import line_span
from causalwidgets.formats.tables import rows_of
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
_NOT_IN_ROWS = {*ARROWS, "[", "{"}


def starts_typed(text: str) -> bool:
    """A quick look, which also holds for a cell with a fault further on."""
    return _START.match(text) is not None


def drafted(text: str) -> Draft | None:
    """The cell parser's reading, if it finds an edge or an attribute. Bare names could be the rows of a table."""
    if _MODEL_STRING.search(text):  # R's assignment looks like an arrow
        return None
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
    table = "\n".join(takewhile(_is_plain, graph.split("\n")))
    if '\\"' in table or not spreadsheets.is_evident(table):  # CSV has no such escape
        return None
    rows = rows_of(table)
    joined = {name for edge in (*draft.directed, *draft.bidirected) for name in edge}
    if edge_lists.headed(rows):
        if edge_lists.headed([row for row in rows if joined.isdisjoint(row.cells)]) is None:
            return None  # variables with names such as source and target
    elif not matrices.find(rows):
        pairs = [row for row in rows if row.cell(1) not in ("", row.cells[0]) and not row.cells[0].startswith("#")]
        if len({tuple(row.cells[:2]) for row in pairs}) < 2:
            return None
        if table != graph:
            advice = "Head a table with from,to, or list each variable once."
            message = f"These lines could be a table of edges or lists of variables. {advice}"
            raise CausalError(message, line_span(text, pairs[0].line))
    return pastes.divide(text, table, rest, "csv")


def _is_plain(line: str) -> bool:
    return not line or _NOT_IN_ROWS.isdisjoint(Tokens(line).items)
