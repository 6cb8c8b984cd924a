"""The bounds of a query, as they are shown."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from math import isnan
from typing import TYPE_CHECKING

from causalwidgets.derivation.words import listed
from causalwidgets.errors import CausalError
from causalwidgets.numeric.bounds.linear import Range
from causalwidgets.numeric.tensors import Label
from causalwidgets.report.blocks import Block, Interval, Plot, Report, Table
from causalwidgets.report.printing import Reported

if TYPE_CHECKING:
    import pandas as pd

_SHOWN = 24  # rows in a report


@dataclass(frozen=True, repr=False)
class Bounds(Reported):
    """The values of a query that the data allow. A query with symbols has a row for each of their values."""

    question: str
    symbols: Sequence[str]
    rows: dict[tuple[Label, ...], Range]
    span: tuple[float, float]  # what is known with no data
    reference: float | None
    notes: Sequence[str]

    @property
    def lower(self) -> float:
        return self._only().low

    @property
    def upper(self) -> float:
        return self._only().high

    @property
    def sharp(self) -> bool:
        """Whether no narrower bounds follow from the graph and the data. If not, they are valid all the same."""
        return all(row.sharp for row in self.rows.values() if not isnan(row.low))

    def to_frame(self) -> pd.DataFrame:
        """A column for each symbol, then lower, upper and sharp. NaN marks evidence that never occurs."""
        import pandas as pd

        rows = [(*labels, *row) for labels, row in self.rows.items()]
        return pd.DataFrame(rows, columns=[*self.symbols, "lower", "upper", "sharp"])

    def _only(self) -> Range:
        if self.symbols:
            raise CausalError(
                f"{self.question} has bounds for each value of {listed(self.symbols)}. "
                "Use .to_frame(), or state the values in the query."
            )
        return self.rows[()]

    def report(self) -> Report:
        shown = list(self.rows.items())[:_SHOWN]
        intervals = [Interval(self._label(labels), *row[:2]) for labels, row in shown if not isnan(row.low)]
        blocks: list[Block] = [Plot(self.question, intervals, self.span, self.reference)]
        if self.symbols:
            lead = f"for {self.question}, at each value of {listed(self.symbols)}."
            title = f"The first {_SHOWN} of {len(self.rows):,} rows" if len(self.rows) > _SHOWN else ""
            cells = [[*map(str, labels), _number(row.low), _number(row.high)] for labels, row in shown]
            blocks.append(Table(title, [*self.symbols, "lower", "upper"], cells))
        elif self.lower == self.upper:
            lead = f"{self.question} = {_number(self.lower)}."
        else:
            lead = f"{_number(self.lower)} ≤ {self.question} ≤ {_number(self.upper)}."
        heading = ("Sharp bounds" if self.sharp else "Outer bounds") + ("" if self.symbols else ":")
        return Report(heading, lead, [*blocks, *self.notes])

    def _label(self, labels: Sequence[Label]) -> str:
        pairs = zip(self.symbols, labels, strict=True)
        return ", ".join(f"{symbol} = {label}" for symbol, label in pairs) or self.question


def _number(value: float) -> str:
    return "undefined" if isnan(value) else f"{value:.4f}" if abs(value) >= 0.001 else f"{value:.2g}"
