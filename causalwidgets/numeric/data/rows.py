"""Each source's rows themselves, for estimators that counts cannot serve."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import narwhals as nw
import numpy as np

from causalwidgets.errors import CausalError
from causalwidgets.identify.answer import Answer
from causalwidgets.numeric.contraction import Array, TooLargeError
from causalwidgets.numeric.data.counts import complete_groups, missing_by_column, tally
from causalwidgets.numeric.data.frames import Frame, Frames, Source
from causalwidgets.numeric.data.groups import NO_LEVELS, Column, group, read_column, unusable
from causalwidgets.numeric.data.levels import ContinuousError, unite
from causalwidgets.numeric.data.outcomes import collected
from causalwidgets.numeric.tensors import Label
from causalwidgets.syntax.names import shown

MAX_ROWS = 2_000_000  # brought back from a lazy engine


@dataclass(frozen=True, eq=False)
class Coded:
    levels: tuple[Label, ...]  # shared by all sources
    codes: Array  # each row's place among them
    ordered: bool  # stored as numbers, not as strings or categories

    def has(self, level: Label) -> Array:
        return np.asarray(self.codes == self.levels.index(level))


@dataclass(frozen=True, eq=False)
class Rows:
    """One source's complete rows whose weights are above zero."""

    name: str  # a plural, for messages
    weights: Array
    coded: Mapping[str, Coded]
    measured: Mapping[str, Array]  # the continuous columns
    refusals: Mapping[str, ContinuousError]  # why each of those has no levels
    dropped: int  # the rows that were left out for a missing value
    missing: Mapping[str, int]  # the rows without a value, for each column that has some

    def discrete(self, variable: str) -> Coded:
        if variable in self.refusals:
            raise self.refusals[variable]
        return self.coded[variable]


def load(
    answer: Answer | None,
    frames: Frames,
    needed: Mapping[Source, Iterable[str]],
    weights: str | None = None,
    missing: str = "raise",
) -> dict[Source, Rows]:
    """Read the needed variables of each source, by the same rules as `tally`."""
    tally(answer, frames, {}, weights, missing)  # checks the options
    read = {
        source: _Reading(frames.require(source), list(dict.fromkeys(variables)), weights, missing == "drop")
        for source, variables in needed.items()
    }
    stored: dict[str, dict[str, list[Label]]] = {}
    for reading in read.values():
        for variable, column in reading.groups.columns.items():
            if variable not in reading.measured:
                used = np.unique(column.codes[reading.complete])
                stored.setdefault(variable, {})[reading.frame.name] = [column.values[code] for code in used]
    united = {variable: unite(answer, variable, values) for variable, values in stored.items()}
    return {source: reading.rows(united) for source, reading in read.items()}


class _Reading:
    """A frame's columns as stored, with each row for a group."""

    def __init__(self, frame: Frame, variables: Sequence[str], weights: str | None, drop: bool) -> None:
        if weights is not None and weights in variables:
            raise CausalError(f"{shown(weights)} is a variable of the graph, so it cannot also hold the weights.")
        keys = {f"key_{place}_": variable for place, variable in enumerate(variables)}
        table = _collect(frame, keys if weights is None else keys | {"weight": weights})
        whole = group(frame, (), weights)  # refuses bad weights, and a frame with no rows
        ones = np.ones(len(table), np.int64)
        self.frame = frame
        self.measured: dict[str, Array] = {}
        self.refusals: dict[str, ContinuousError] = {}
        self.categorical = {keys[key] for key in keys if isinstance(table[key].dtype, nw.Categorical | nw.Enum)}
        columns = {variable: self._read(variable, table[key], ones, weights) for key, variable in keys.items()}
        counts = (ones if weights is None else table["weight"].to_numpy()).astype(float)
        self.groups = replace(whole, columns=columns, rows=ones, counts=counts)
        self.complete = complete_groups(frame, self.groups, drop)

    def _read(self, variable: str, series: nw.Series[Any], ones: Array, weights: str | None) -> Column:
        if isinstance(series.dtype, NO_LEVELS):
            raise unusable(self.frame, variable, type(series.dtype).__name__)
        try:
            return read_column(self.frame, variable, series, ones, weights)
        except ContinuousError as error:
            self.refusals[variable] = error
        except TypeError:  # a pandas column of objects can hold lists
            raise unusable(self.frame, variable, "object") from None
        subject = f"The column {shown(variable)} in {self.frame.name}"
        present = ~series.is_null()
        numbers = np.full(len(series), np.nan)
        try:
            numbers[present.to_numpy().astype(bool)] = series.filter(present).to_numpy().astype(float)
        except (TypeError, ValueError, OverflowError) as error:
            raise CausalError(f"{subject} mixes numbers with other values: {error}.") from None
        if np.isinf(numbers).any():
            raise CausalError(f"{subject} has infinite values. Replace them, or remove those rows.")
        self.measured[variable] = numbers
        return Column([], -np.isnan(numbers).astype(np.int8))

    def rows(self, united: Mapping[str, tuple[tuple[Label, ...], Mapping[Label, int]]]) -> Rows:
        kept = self.complete & (self.groups.counts > 0)
        coded = {}
        for variable, column in self.groups.columns.items():
            if variable not in self.measured:
                levels, places = united[variable]
                codes = np.array([places.get(value, -1) for value in column.values], np.int32)[column.codes[kept]]
                words = any(isinstance(value, str) for value in (*column.values, *levels))
                coded[variable] = Coded(levels, codes, not words and variable not in self.categorical)
        return Rows(
            self.frame.name,
            self.groups.counts[kept],
            coded,
            {variable: numbers[kept] for variable, numbers in self.measured.items()},
            self.refusals,
            int((~self.complete).sum()),
            missing_by_column(self.groups),
        )


def _collect(frame: Frame, columns: Mapping[str, str]) -> nw.DataFrame[Any]:
    table = frame.select(columns)
    if isinstance(table, nw.DataFrame):
        return table
    found = collected(table, MAX_ROWS + 1)
    if len(found) > MAX_ROWS:
        raise TooLargeError(
            f"Learning from covariates needs the rows in memory, and {frame.name} have more than {MAX_ROWS:,}, which "
            "is the limit for a lazy frame. Take a random sample, or cut the covariates into a few ranges."
        )
    return found
