"""Adjacency matrices. An entry that is not zero is an edge from its row to its column."""

from __future__ import annotations

import re
from collections import Counter
from typing import NamedTuple

from causalwidgets.formats.builder import Builder
from causalwidgets.formats.tables import COMMENT, MAX_TITLE, Row, counts, value
from causalwidgets.syntax.names import shown
from causalwidgets.syntax.tokens import clip

MAX_SIZE = 2_000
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
        if row.cells[0].startswith(COMMENT):
            continue
        if len(row.cells) > 1 and (value(row.cells[-1]) is not None or len(row.cells) >= len(rows[-1].cells)):
            break
    return None


def _headed(header: Row, body: list[Row]) -> Matrix | None:
    size = len(body)
    if size < 2 or len(header.cells) not in (size, size + 1):
        return None
    cells = [header.cells[0].removeprefix(COMMENT), *header.cells[1:]]
    columns, corner = cells[-size:], "".join(cells[:-size])
    labels = [row.cells[0] for row in body]
    entries = [Row(row.line, row.cells[1:]) for row in body]
    indexed = len(header.cells) > size or any(len(row.cells) > size for row in body)
    if indexed and value(corner) is None:
        if set(labels) == set(columns):
            return Matrix(columns, labels, entries, bool(_EFFECTS_FIRST.fullmatch(corner)))
        spelled = {_loosely(label): label for label in labels}
        if len(spelled) == size and set(spelled) == set(map(_loosely, columns)):
            names = [spelled[_loosely(column)] for column in columns]
            return Matrix(names, labels, entries, bool(_EFFECTS_FIRST.fullmatch(corner)))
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


def _loosely(name: str) -> str:
    """A name without its letter case, and as R's make.names rewrites a column's."""
    return "x" * (not name[:1].isalpha()) + re.sub(r"[\W_]", ".", name.casefold())


def _numeric(rows: list[Row]) -> bool:
    """Whether these are entries. So few that they might be edges between numbers need a diagonal of zeros."""
    if len(rows) <= 3 and any(value(row.cell(at) or "0") != 0 for at, row in enumerate(rows)):
        return False
    return all(value(cell) is not None for cell in {cell for row in rows for cell in row.cells} - {""})


def fill(builder: Builder, matrix: Matrix) -> None:
    columns = matrix.columns
    if len(columns) > MAX_SIZE:
        raise builder.error(f"The matrix is past the limit of {MAX_SIZE:,} variables. Use an edge list.")
    for name, count in Counter(columns).items():
        if count > 1:
            raise builder.error(f"The matrix has {count} columns named {shown(name)}.", matrix.rows[0].line - 1)
        builder.node(name, matrix.rows[0].line - 1)
    _check_gaps(builder, matrix)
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


def _check_gaps(builder: Builder, matrix: Matrix) -> None:
    """Where most absent edges are written as zeros, an empty cell is a missing entry."""
    entries = Counter(
        row.cell(at)
        for label, row in zip(matrix.labels, matrix.rows, strict=True)
        for at, column in enumerate(matrix.columns)
        if column != label
    )
    if not 0 < entries[""] < sum(count for cell, count in entries.items() if value(cell) == 0):
        return
    for label, row in zip(matrix.labels, matrix.rows, strict=True):
        for at, column in enumerate(matrix.columns):
            if column != label and not row.cell(at):
                fault = f"The entry in row {shown(label)}, column {shown(column)} is empty."
                raise builder.error(f"{fault} Write 0 for no edge, or 1 for an edge.", row.line)


def both_ways(a: str, b: str) -> str:
    return (
        f"The edge {shown(a)} -- {shown(b)} is given in both directions, so it is undirected, as in a CPDAG, or a "
        "cycle. Keep one direction. For an unmeasured common cause, use an edge list with <-> in a column named type."
    )


def check_shape(builder: Builder, rows: list[Row]) -> None:
    """Say what is wrong with rows that are no matrix, if they were meant as one."""
    last = rows[-1].cells
    if len(last) < 3 or sum(value(cell) is not None for cell in last) < max(2, len(last) - 2):
        return
    header, *body = [row for row in rows if len(row.cells) > 1]
    if len(last) == 3 and header.cells[0]:
        return
    labelled = value(last[0]) is None or not header.cells[0]
    columns = header.cells[labelled and len(header.cells) >= len(last) :]
    known = set(columns)
    for row in body:
        if labelled and row.cells[0] not in known and value(row.cells[0]) is None:
            raise builder.error(f"The matrix has a row {shown(row.cells[0])}, but no column of that name.", row.line)
        for cell in row.cells[labelled:]:
            if cell and value(cell) is None:
                advice = "A matrix holds numbers, and only its first row and column can hold names."
                raise builder.error(f'An entry is "{clip(cell)}". {advice}', row.line)
    shape = f"This one has {len(body):,} rows beneath {len(columns):,} names."
    raise builder.error(f"An adjacency matrix has one row and one column for each variable. {shape}", header.line)
