"""Each source's counts, over levels that all sources share."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import prod

import numpy as np

from causalwidgets.derivation.words import agree
from causalwidgets.errors import CausalError
from causalwidgets.identify.answer import Answer
from causalwidgets.numeric.contraction import Array, check_size
from causalwidgets.numeric.data.frames import Frame, Frames, Source, some
from causalwidgets.numeric.data.groups import Column, Groups, group
from causalwidgets.numeric.data.levels import unite
from causalwidgets.numeric.data.outcomes import Moments
from causalwidgets.numeric.tensors import Label
from causalwidgets.syntax.names import shown


@dataclass(frozen=True, eq=False)
class Counts:
    """One source's occupied cells, in the order of their codes whatever engine counted them."""

    sizes: Mapping[str, int]  # each variable's number of levels
    codes: Mapping[str, Array]  # each variable's level in each cell
    counts: Array  # floats above zero: the number of rows in each cell, or the sum of their weights
    rows: int  # the rows of the frame that were counted
    dropped: int  # those that were left out for a missing value
    dropped_count: float  # the same, by their weights
    missing: Mapping[str, int]  # the rows without a value, for each column that has some
    moments: Moments  # of the variables that are only averaged

    @property
    def total(self) -> float:
        return float(self.counts.sum())

    def table(self, variables: Sequence[str]) -> Array:
        """The counts with an axis for each of these variables, summed over the others."""
        shape = [self.sizes[variable] for variable in variables]
        check_size(shape)
        cells = numbered([(self.codes[variable], self.sizes[variable]) for variable in variables], len(self.counts))
        return np.bincount(cells, self.counts, prod(shape)).reshape(shape)


@dataclass(frozen=True, eq=False)
class Tallies:
    levels: Mapping[str, tuple[Label, ...]]
    sources: Mapping[Source, Counts]


def tally(
    answer: Answer | None,
    data: object,
    needed: Mapping[Source, Iterable[str]],
    weights: str | None = None,
    missing: str = "raise",
    averaged: Collection[str] = (),
) -> Tallies:
    """Count the needed variables of each source, in one pass over its frame.

    `weights` names a column of counts. A row that counts zero fills no cell, but its values are levels.
    Those of the needed variables that are `averaged` get moments in place of levels.
    """
    if not isinstance(missing, str) or missing not in ("raise", "drop"):
        raise CausalError(f'missing must be "raise" or "drop", not {missing!r}.')
    if not isinstance(weights, str | None):
        raise CausalError(f"weights must be the name of a column of counts, not {type(weights).__name__}.")
    frames = Frames(answer, data)
    wanted = {source: list(dict.fromkeys(variables)) for source, variables in needed.items()}
    for source, variables in wanted.items():  # before any engine starts on a long pass
        frame = frames.require(source)
        for column in variables if weights is None else (*variables, weights):
            frame.position(column)
        if weights is not None and weights in variables:
            raise CausalError(f"{shown(weights)} is a variable of the graph, so it cannot also hold the weights.")
    groups = {
        source: group(
            frames[source], [v for v in names if v not in averaged], weights, [v for v in names if v in averaged]
        )
        for source, names in wanted.items()
    }
    kept = {source: complete_groups(frames[source], found, missing == "drop") for source, found in groups.items()}
    stored: dict[str, dict[str, list[Label]]] = {}
    for source, found in groups.items():
        for variable, cells in found.columns.items():
            used = np.flatnonzero(np.bincount(cells.codes[kept[source]]))
            stored.setdefault(variable, {})[frames[source].name] = [cells.values[code] for code in used]
    levels, places = {}, {}
    for variable, values in stored.items():
        levels[variable], places[variable] = unite(answer, variable, values)
    return Tallies(levels, {source: _counts(found, kept[source], levels, places) for source, found in groups.items()})


def _absent(groups: Groups) -> dict[str, Array]:
    """For each variable, the groups that have no value of it."""
    levels = {variable: column.codes < 0 for variable, column in groups.columns.items()}
    return levels | {variable: np.isnan(means) for variable, means in groups.moments.means.items()}


def missing_by_column(groups: Groups) -> dict[str, int]:
    found = {variable: int(groups.rows[absent].sum()) for variable, absent in _absent(groups).items()}
    return {variable: rows for variable, rows in found.items() if rows}


def complete_groups(frame: Frame, groups: Groups, drop: bool) -> Array:
    """Which groups have no missing value."""
    kept = np.ones(len(groups.rows), bool)
    for absent in _absent(groups).values():
        kept &= ~absent
    if not (kept.all() or (drop and kept.any())):
        gaps = some([f"{rows:,} in {shown(variable)}" for variable, rows in missing_by_column(groups).items()])
        lost = int(groups.rows[~kept].sum())
        advice = (
            f'Pass missing="drop" to leave out {lost:,} {agree(lost, "row", "rows")} of {groups.rows.sum():,}, '
            "which can bias the answer unless the values are missing completely at random."
        )
        raise CausalError(
            f"There are missing values in {frame.name}: {gaps}. {advice if kept.any() else 'No row is complete.'}"
        )
    if not groups.counts[kept].any():
        raise CausalError(f"The weights of all complete rows in {frame.name} are zero.")
    return kept


def _counts(
    groups: Groups, kept: Array, levels: Mapping[str, Sequence[Label]], places: Mapping[str, Mapping[Label, int]]
) -> Counts:
    occupied = kept & (groups.counts > 0)

    def recoded(variable: str, column: Column) -> Array:
        new = np.array([places[variable].get(value, -1) for value in column.values], np.int32)
        return np.asarray(new[column.codes[occupied]])

    codes = {variable: recoded(variable, column) for variable, column in groups.columns.items()}
    sizes = {variable: len(levels[variable]) for variable in codes}
    numbers = numbered([(codes[variable], sizes[variable]) for variable in codes], int(occupied.sum()))
    _, first, cell = np.unique(numbers, return_index=True, return_inverse=True)  # an engine may part 0.0 and -0.0
    return Counts(
        sizes,
        {variable: column[first] for variable, column in codes.items()},
        np.bincount(cell, groups.counts[occupied]),
        int(groups.rows[kept].sum()),
        int(groups.rows[~kept].sum()),
        float(groups.counts[~kept].sum()),
        missing_by_column(groups),
        groups.moments.merged(occupied, cell, groups.counts[occupied]),
    )


def numbered(columns: Iterable[tuple[Array, int]], length: int) -> Array:
    """Numbers that order cells by their codes: their places in the flat table, unless those would overflow."""
    numbers, span = np.zeros(length, np.int64), 1
    for codes, size in columns:
        if span * size >= 2**63:
            numbers, span = np.unique(numbers, return_inverse=True)[1], length
        numbers, span = numbers * size + codes, span * size
    return numbers
