"""A CSV file as rows of cells, without the margins that a spreadsheet adds."""

from __future__ import annotations

import csv
import re
from typing import NamedTuple

from causalwidgets.errors import CausalError
from causalwidgets.formats.builder import line_span
from causalwidgets.formats.lines import NUMBER, lines_of
from causalwidgets.syntax.tokens import tidy

MAX_TITLE = 20  # rows above a header
COMMENT = "# "
_SEPARATORS = "\t;,"  # in a tie the comma is a decimal one
_SAMPLE = 60
_NUMBER = re.compile(NUMBER)
_TRUTH = {"true": 1.0, "false": 0.0, "yes": 1.0, "no": 0.0, "wahr": 1.0, "falsch": 0.0, "vrai": 1.0, "faux": 0.0}


class Row(NamedTuple):
    line: int
    cells: list[str]  # the last is not empty

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def rows_of(text: str) -> list[Row]:
    """The rows that are not empty. Only the first can be a comment, since NumPy writes a header as one."""
    lines = [line + "\n" for line in lines_of(text)]
    sample = [line for line in lines if line.strip()][:_SAMPLE]
    separator = max(_SEPARATORS, key=lambda s: sum(s in re.sub(r'"[^"]*"', "", line) for line in sample))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows: list[Row] = []
    header: list[Row] = []
    line = 1
    try:
        for raw in reader:
            if reader.line_num > line and (reader.line_num == len(lines) or any(c.count("\n") > 3 for c in raw)):
                raise CausalError("A quote on this line is never closed.", line_span(text, line))
            cells = [tidy(cell).strip() for cell in raw]
            while cells and not cells[-1]:
                cells.pop()
            if cells and cells[0].startswith(COMMENT) and not rows:
                header = [Row(line, cells)] if len(cells) > 1 else []
            elif cells and not (cells[0].lower() == "sep=" or raw[0].startswith(COMMENT) or cells == ["#"]):
                rows.append(Row(line, cells))
            line = reader.line_num + 1
    except csv.Error as error:
        raise CausalError(f"This row cannot be read as CSV: {error}.", line_span(text, line)) from None
    rows = header + rows
    margin = min((next(at for at, cell in enumerate(row.cells) if cell) for row in rows), default=0)
    return [Row(row.line, row.cells[margin:]) for row in rows] if margin else rows


def value(cell: str) -> float | None:
    """A number, with a decimal point or comma, or a truth value as 1 or 0."""
    if cell == "0":
        return 0.0
    number = cell.replace(",", ".").removesuffix("%")
    return float(number) if _NUMBER.fullmatch(number) else _TRUTH.get(cell.lower())


def counts(cells: list[str]) -> bool:
    """Whether the cells number the rows, from 0 or 1."""
    return any(all(cell == str(at) for at, cell in enumerate(cells, start)) for start in (0, 1))
