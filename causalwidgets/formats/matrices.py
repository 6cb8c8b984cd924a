"""Adjacency matrices. An entry that is not zero is an edge from its row to its column."""

from __future__ import annotations

import re
from collections import Counter
from typing import NamedTuple

from causalwidgets.formats.builder import Builder
from causalwidgets.formats.tables import MAX_TITLE, Row, counts, value
from causalwidgets.syntax.names import shown
from causalwidgets.syntax.tokens import clip

_EFFECTS_FIRST = re.compile(r"(?:to|target|effect|child)\w*\W+(?:from|source|cause|parent)\w*", re.IGNORECASE)


class Matrix(NamedTuple):
    columns: list[str]
    labels: list[str]  # of the rows
    rows: list[Row]  # the entries alone
    transposed: bool = False


def find(rows: list[Row]) -> Matrix | None:
    """The square matrix that the rows hold, beneath any title."""
    for at, row in enumerate(rows[:MAX_TITLE]):
        if matrix := _headed(row, rows[at + 1 :]) or _bare(rows[at:]):
            return matrix
        if len(row.cells) > 1 and (value(row.cells[-1]) is not None or len(row.cells) >= len(rows[-1].cells)):
            break
    return None


def _headed(header: Row, body: list[Row]) -> Matrix | None:
    size = len(body)
    if size < 2 or len(header.cells) not in (size, size + 1):
        return None
    columns, corner = header.cells[-size:], "".join(header.cells[:-size])
    labels = [row.cells[0] for row in body]
    entries = [Row(row.line, row.cells[1:]) for row in body]
    indexed = len(header.cells) > size or any(len(row.cells) > size for row in body)
    if indexed and value(corner) is None:
        if set(labels) == set(columns):
            return Matrix(columns, labels, entries, bool(_EFFECTS_FIRST.fullmatch(corner)))
        if [_as_in_r(label) for label in labels] == columns:
            return Matrix(labels, labels, entries)
        if counts(labels) and _numeric(entries) and set(labels).isdisjoint(columns):
            return Matrix(columns, columns, entries)
        if counts([column.removeprefix("V") for column in columns]) and _numeric(entries) and not counts(labels):
            return Matrix(labels, labels, entries)
    return Matrix(columns, columns, body) if not indexed and _numeric(body) else None


def _bare(body: list[Row]) -> Matrix | None:
    size = len(body)
    widths = {len(row.cells) for row in body}
    if size > 1 and widths == {size} and _numeric(body):
        names = [f"V{number}" for number in range(1, size + 1)]
        return Matrix(names, names, body)
    if size > 1 and widths == {size + 1} and _numeric(entries := [Row(row.line, row.cells[1:]) for row in body]):
        names = [row.cells[0] for row in body]
        if counts(names) or not all(value(name) is not None for name in names):
            return Matrix(names, names, entries)
    return None


def _as_in_r(name: str) -> str:
    """A column's name after R's make.names."""
    return "X" * (not name[:1].isalpha()) + re.sub(r"[^\w.]", ".", name)


def _numeric(rows: list[Row]) -> bool:
    """Whether these are entries. So few that they might be edges between numbers need a diagonal of zeros."""
    if len(rows) <= 3 and any(value(row.cell(at) or "0") != 0 for at, row in enumerate(rows)):
        return False
    return all(value(cell) is not None for cell in {cell for row in rows for cell in row.cells} - {""})


def fill(builder: Builder, matrix: Matrix) -> None:
    columns = matrix.columns
    for name, count in Counter(columns).items():
        if count > 1:
            raise builder.error(f"The matrix has {count} columns named {shown(name)}.", matrix.rows[0].line - 1)
        builder.node(name, matrix.rows[0].line - 1)
    edges: set[tuple[str, str]] = set()
    for label, row in zip(matrix.labels, matrix.rows, strict=True):
        if len(row.cells) > len(columns):
            raise builder.error(f"This row has {len(row.cells)} entries for {len(columns)} columns.", row.line)
        for column, cell in zip(columns, row.cells, strict=False):
            if cell in ("", "0") or (column == label and cell in ("-", "NA", "NaN", "nan")):
                continue
            if (entry := value(cell)) is None:
                place = f"The entry in row {shown(label)}, column {shown(column)}"
                raise builder.error(f'{place} is "{clip(cell)}". Write 0 for no edge, or 1 for an edge.', row.line)
            if entry:
                if (column, label) in edges:
                    raise builder.error(both_ways(column, label), row.line)
                edges.add((label, column))
                builder.edge(label, "<-" if matrix.transposed else "->", column, row.line)


def both_ways(a: str, b: str) -> str:
    return (
        f"The edge {shown(a)} -- {shown(b)} is given in both directions, so it is undirected, as in a CPDAG, or a "
        "cycle. Keep one direction. For an unmeasured common cause, use an edge list with <-> in a column named type."
    )


def check_shape(builder: Builder, rows: list[Row]) -> None:
    """Say what is wrong with rows that are no matrix, if they were meant as one."""
    last = rows[-1].cells
    if len(last) < 3 or sum(value(cell) is not None for cell in last[1:]) < max(2, len(last) - 2):
        return
    header, *body = [row for row in rows if len(row.cells) > 1]
    if len(last) == 3 and header.cells[0]:
        return
    labelled = value(last[0]) is None or not header.cells[0]
    columns = header.cells[labelled and len(header.cells) >= len(last) :]
    for row in body:
        if labelled and row.cells[0] not in columns and not row.cells[0].isdigit():
            raise builder.error(f"The matrix has a row {shown(row.cells[0])}, but no column of that name.", row.line)
        for cell in row.cells[labelled:]:
            if cell and value(cell) is None:
                raise builder.error(f'An entry is "{clip(cell)}". Write 0 for no edge, or 1 for an edge.', row.line)
    shape = f"This one has {len(body):,} rows beneath {len(columns):,} names."
    raise builder.error(f"An adjacency matrix has one row and one column for each variable. {shape}", header.line)
