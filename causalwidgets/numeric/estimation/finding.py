"""An estimate, as it is shown."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from math import floor, log10

import pandas as pd

from causalwidgets.derivation.words import listed
from causalwidgets.errors import CausalError
from causalwidgets.numeric.estimation.fit import LEVEL, Row
from causalwidgets.report.blocks import Block, Interval, Plot, Report, Table
from causalwidgets.report.printing import Reported

_SHOWN = 24  # rows in a report
_INTERVAL = f"{LEVEL:.0%} interval"


@dataclass(frozen=True, repr=False)
class Estimate(Reported):
    """A query's value in the data, with a 95% interval. A query with symbols has a row for each of their values."""

    question: str
    rows: Sequence[Row]
    method: str
    cautions: Sequence[str] = ()
    details: Sequence[Block] = ()
    is_contrast: bool = False  # 0 means no effect
    parts: Mapping[str, Estimate] = field(default_factory=dict)  # of a decomposition, by name

    @property
    def value(self) -> float:
        return float(self._only().value)

    @property
    def interval(self) -> tuple[float, float]:
        return float(self._only().low), float(self._only().high)

    def to_frame(self) -> pd.DataFrame:
        """A column for each symbol, then estimate, low and high. A decomposition starts with the effect's name."""
        header, rows = self._table()
        taken = {"estimate", "low", "high"}
        names = [f"{name}_" if name in taken else name for name in header]
        return pd.DataFrame([(*keys, *row[1:]) for keys, row in rows], columns=[*names, "estimate", "low", "high"])

    def report(self) -> Report:
        header, rows = self._table()
        shown = rows[:_SHOWN]
        intervals = [Interval(self._label(header, keys), row.low, row.high, row.value) for keys, row in shown]
        blocks: list[Block] = [Plot(self.question, intervals, None, 0 if self.is_contrast else None)]
        title = f"The first {_SHOWN} of {len(rows):,} rows" if len(rows) > _SHOWN else ""
        cells = [[*map(str, keys or [self.question]), *_rounded(row)] for keys, row in shown]
        blocks.append(Table(title, [*(header or [""]), "estimate", _INTERVAL], cells))
        if symbols := list(self.rows[0].at):
            lead = f"{self.question} at each value of {listed(symbols)}."
        else:
            value, interval = _rounded(self.rows[0])
            lead = f"{self.question} = {value} ({_INTERVAL} {interval})."
        cautions = (f"Caution: {caution}" for caution in self.cautions)
        return Report("Estimate:", lead, [*blocks, *cautions, self.method, *self.details])

    def _only(self) -> Row:
        if symbols := list(self.rows[0].at):
            raise CausalError(
                f"{self.question} has an estimate for each value of {listed(symbols)}. "
                "Use .to_frame(), or state the values in the query."
            )
        return self.rows[0]

    def _table(self) -> tuple[list[str], list[tuple[list[object], Row]]]:
        every = [self, *self.parts.values()]
        symbols = list(dict.fromkeys(symbol for each in every for symbol in each.rows[0].at))

        def rows() -> Iterator[tuple[list[object], Row]]:
            for each in every:
                for row in each.rows:
                    yield [*[each.question] * bool(self.parts), *(row.at.get(symbol, "") for symbol in symbols)], row

        return ["effect"] * bool(self.parts) + symbols, list(rows())

    def _label(self, header: list[str], keys: list[object]) -> str:
        pairs = [f"{name} = {key}" for name, key in zip(header, keys, strict=True)]
        return ", ".join([str(keys[0]), *pairs[1:]] if self.parts else pairs) or self.question


def _rounded(row: Row) -> tuple[str, str]:
    """The value and its interval, to three digits of the interval's width."""
    scale = max(row.high - row.low, 1e-5 * abs(row.value)) or 1
    places = min(max(0, 2 - floor(log10(scale))), 12)
    value, low, high = (f"{number:z,.{places}f}" for number in row[1:])
    return value, f"{low} to {high}"
