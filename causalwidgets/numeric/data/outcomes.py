"""Columns that are only averaged. They need no levels: a group-by brings back their sums and squares."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement
from typing import Any

import narwhals as nw
import numpy as np
import pandas as pd

from causalwidgets.derivation.words import agree
from causalwidgets.errors import CausalError
from causalwidgets.numeric.contraction import Array
from causalwidgets.numeric.data.frames import Frame, Table
from causalwidgets.numeric.data.levels import meaning, plain_value
from causalwidgets.syntax.names import shown
from causalwidgets.syntax.tokens import clip

_PREVIEW = 200  # rows that give an origin near the data, so that squares keep their digits
_FAR = 10_000
_ROUNDING = 1e-15  # the share of a sum of squares that subtraction cannot resolve


@dataclass(frozen=True, eq=False)
class Moments:
    """What is known of the outcomes in each group of rows."""

    means: Mapping[str, Array]  # NaN where the outcome is missing
    extremes: Mapping[str, tuple[float, float]]  # the least and the greatest value in the frame
    scatter: Mapping[tuple[str, str], Array]  # sums of products about the means, for each pair in one order

    def merged(self, kept: Array, cell: Array, counts: Array) -> Moments:
        """The same for cells: `cell` and `counts` have an entry for each group that is kept."""
        totals = np.bincount(cell, counts)
        means, apart = {}, {}
        for name, column in self.means.items():
            values, origin = column[kept], np.empty(len(totals))
            origin[cell] = values
            means[name] = origin + np.bincount(cell, counts * (values - origin[cell])) / totals
            apart[name] = values - means[name][cell]
        scatter = {
            (a, b): np.bincount(cell, within[kept] + counts * apart[a] * apart[b])
            for (a, b), within in self.scatter.items()
        }
        return Moments(means, self.extremes, scatter)


class Outcomes:
    """The keys and aggregates that outcomes add to a group-by. `names` gives the variable in each of their columns."""

    def __init__(
        self, frame: Frame, table: Table, names: Mapping[str, str], weighted: bool, origins: Mapping[str, float]
    ) -> None:
        self.frame, self.names, self.table = frame, names, table
        self.keys: list[str] = []
        self.sums: dict[str, nw.Expr] = {}
        self._origins: dict[str, float] = {}
        self._extremes: dict[str, tuple[float, float]] = {}
        for column in names:
            self._add(column, origins.get(column, 0.0))
        parts = {f"sum_{a}": nw.col(a) for a in self._origins}
        parts |= {f"sum_{a}{b}": nw.col(a) * nw.col(b) for a, b in combinations_with_replacement(self._origins, 2)}
        if parts:
            self.table = self.table.with_columns(
                **{name: part * nw.col("weight") if weighted else part for name, part in parts.items()}
            )
        self.sums |= {name: nw.col(name).sum() for name in parts}

    def _add(self, column: str, origin: float) -> None:
        table, value = self.table, nw.col(column).cast(nw.Float64)
        if not table.collect_schema()[column].is_numeric():
            self.keys.append(column)
            return
        if isinstance(table, nw.DataFrame):
            values = np.asarray(table[column].to_numpy())
            if values.dtype.kind in "iu" and (not len(values) or int(values.max()) - int(values.min()) < _PREVIEW):
                self.keys.append(column)  # one more key is quicker than two sums
                return
            values = values.astype(float, copy=False) if values.dtype != object else np.empty(0)
            if len(values) and np.isfinite(extremes := (values.min(), values.max())).all():
                self._origins[column], self._extremes[column] = float(np.median(values[:_PREVIEW])), extremes
                shifted = nw.new_series(column, values - self._origins[column], backend=table.implementation)
                self.table = table.with_columns(shifted)
                return
        finite = value.is_finite().fill_null(False)
        self._origins[column] = origin
        infinite = (value.abs() == float("inf")).fill_null(False)
        self.table = table.with_columns(
            nw.when(finite).then(value - origin).otherwise(0.0).alias(column),
            (finite.cast(nw.Int8) - infinite.cast(nw.Int8)).alias(f"state_{column}"),
        )
        self.keys.append(f"state_{column}")
        self.sums |= {f"low_{column}": nw.col(column).min(), f"high_{column}": nw.col(column).max()}

    def read(self, found: nw.DataFrame[Any], rows: Array, counts: Array) -> Moments:
        def floats(name: str) -> Array:
            return np.asarray(found[name].to_numpy(), float)

        means, extremes, shifts = {}, {}, {}
        for column, name in self.names.items():
            if column not in self._origins:
                means[name] = lows = highs = self._numbers(name, found[column])
            else:
                origin = self._origins[column]
                shifts[column] = floats(f"sum_{column}") / np.where(counts > 0, counts, 1)
                means[name] = origin + shifts[column]
                if column in self._extremes:
                    lows, highs = (np.full(len(rows), end) for end in self._extremes[column])
                else:
                    lows, highs = origin + floats(f"low_{column}"), origin + floats(f"high_{column}")
                    state = floats(f"state_{column}")
                    means[name] = np.select([state > 0, state < 0], [means[name], np.inf], np.nan)
            if infinite := int(rows[np.isinf(means[name])].sum()):
                raise CausalError(
                    f"The column {shown(name)} in {self.frame.name} has {infinite:,} infinite "
                    f"{agree(infinite, 'value', 'values')}. Replace them, or remove those rows."
                )
            seen = ~np.isnan(means[name]) & (counts > 0)
            extremes[name] = float(lows[seen].min(initial=np.inf)), float(highs[seen].max(initial=-np.inf))
        scatter = {}
        for a, b in combinations_with_replacement(self.names, 2):
            within = np.zeros(len(rows))
            if a in shifts and b in shifts:
                products = floats(f"sum_{a}{b}")
                if not np.isfinite(products).all():
                    raise CausalError(
                        f"{shown(self.names[a])} in {self.frame.name} is too large to square. Rescale it."
                    )
                within = products - counts * shifts[a] * shifts[b]
                within = np.maximum(within, _ROUNDING * products) if a == b else within
            scatter[self.names[a], self.names[b]] = within
        return Moments(means, extremes, scatter)

    def nearer_origins(self, moments: Moments) -> dict[str, float]:
        """For each column that lies so far from its origin, for its spread, that its squares lost their digits."""
        ends = {column: moments.extremes[self.names[column]] for column in self._origins}
        return {c: low for c, (low, high) in ends.items() if 0 <= _FAR * (high - low) < abs(low - self._origins[c])}

    def _numbers(self, name: str, series: nw.Series[Any]) -> Array:
        codes, distinct = factorized(series)
        numbers = []
        for stored in distinct:
            value = plain_value(stored)
            if value is None or isinstance(number := meaning(value), str):
                raise CausalError(
                    f"A mean needs numbers, and {shown(name)} takes the value {clip(repr(value or stored))} in "
                    f"{self.frame.name}. Convert the column, or ask for the probability of one level."
                )
            numbers.append(number)
        return np.asarray(np.array([*numbers, np.nan], float)[codes])


def factorized(series: nw.Series[Any]) -> tuple[Array, Sequence[object]]:
    """The distinct values, after each entry's place among them, which is -1 where it is missing."""
    present = ~series.is_null()  # set apart first, since nulls would turn integers into floats
    codes = np.full(len(series), -1, np.int32)
    codes[present.to_numpy().astype(bool)], distinct = pd.factorize(series.filter(present).to_numpy())
    return codes, distinct


def collected(table: Table, limit: int) -> nw.DataFrame[Any]:
    """The first rows, in memory."""
    if isinstance(table, nw.DataFrame):
        return table.head(limit)
    # DuckDB would otherwise need PyArrow.
    return table.head(limit).collect("pandas" if table.implementation.is_duckdb() else None)
