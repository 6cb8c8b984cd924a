"""One probability or mean of a formula, worked out from the occupied cells of its source."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from causalwidgets.expr.plain import Plain
from causalwidgets.numeric.contraction import Array, Tensor, check_size, defined
from causalwidgets.numeric.data import Source, Tallies
from causalwidgets.numeric.data.counts import numbered
from causalwidgets.numeric.estimation.discrete.occupied import Bundles
from causalwidgets.numeric.tensors import Label, amounts, index


class Margin:
    """The events that give values to some of a term's variables, numbered from zero."""

    def __init__(self, term: Term, items: Plain) -> None:
        counts = term.counts
        self.counts = counts.counts
        matched = np.ones(len(self.counts), bool)
        by_axis: dict[str, list[str]] = {}
        for variable, item in items.items():
            if isinstance(item, str):
                by_axis.setdefault(item, []).append(variable)
            else:
                matched &= counts.codes[variable] == index(variable, item, term.levels)
        cells, entries, self.size = np.zeros(len(matched), np.int64), np.zeros((1,) * len(term.axes), np.int64), 1
        for axis, variables in by_axis.items():
            if axis in term.bundles:
                along, codes, size = _paired(term.bundles[axis], counts.codes, {v: counts.sizes[v] for v in variables})
                matched &= codes >= 0
            else:
                size, codes = counts.sizes[variables[0]], counts.codes[variables[0]]
                along = np.arange(size)
                for other in variables[1:]:
                    matched &= counts.codes[other] == codes
            cells, self.size = cells * size + codes, self.size * size
            entries = entries * size + Tensor((axis,), along).along(term.axes)
        self.cells = np.where(matched, cells, self.size)  # each cell's event, or one past the last where it has none
        self.entries = np.broadcast_to(entries, term.shape)  # the event of each entry in the term's table
        self.totals = self.sum(self.counts)

    def sum(self, by_cell: Array) -> Array:
        return np.bincount(self.cells, by_cell, self.size + 1)[:-1]

    def gather(self, by_entry: Array) -> Array:
        return np.bincount(self.entries.ravel(), by_entry.ravel(), self.size)

    def spread(self, by_event: Array) -> Array:
        """Each cell's number, which is zero where it is in no event."""
        return np.asarray(np.append(by_event, 0)[self.cells])


def _paired(
    bundle: Mapping[str, Array], cells: Mapping[str, Array], sizes: Mapping[str, int]
) -> tuple[Array, Array, int]:
    """Numbers for the combinations of some variables along an axis, the cells' numbers or -1, and their count."""
    if len(sizes) == 1:
        ((variable, size),) = sizes.items()
        return bundle[variable], cells[variable], size
    columns = [(np.concatenate([bundle[variable], cells[variable]]), size) for variable, size in sizes.items()]
    along, found = np.split(numbered(columns, len(columns[0][0])), [len(next(iter(bundle.values())))])
    keys, along = np.unique(along, return_inverse=True)
    places = np.searchsorted(keys, found).clip(max=len(keys) - 1)
    return along, np.where(keys[places] == found, places, -1), len(keys)


class Term:
    """A p or mean node. Its table is NaN where the stratum is empty. A mean is measured from `origin`."""

    def __init__(self, node: Plain, source: Source, tallies: Tallies, bundles: Bundles, origin: float) -> None:
        self.source, self.counts, self.levels, self.bundles = source, tallies.sources[source], tallies.levels, bundles
        self.conditions: Plain = node["do"] | node["given"]
        self.outcomes: Plain = node.get("of", {})
        self.variable: str | None = node.get("variable")
        items = self.conditions | self.outcomes
        sizes = {
            item: len(bundles[item][name] if item in bundles else self.levels[name])
            for name, item in items.items()
            if isinstance(item, str)
        }
        self.axes, self.shape = tuple(sizes), tuple(sizes.values())
        check_size(self.shape)
        self.strata = Margin(self, self.conditions)
        rows = self.strata.totals
        self.inverse = np.divide(1, rows, np.zeros(len(rows)), where=rows > 0)  # of each stratum's count
        if self.variable is None:
            self.events = Margin(self, items)
            self.stratum = np.zeros(self.events.size, np.int64)  # of each event
            self.stratum[self.events.entries] = self.strata.entries
            self.values = self.events.totals / np.where(rows > 0, rows, 1)[self.stratum]
        else:
            self.events = self.strata
            self.amounts, self.low, self.high = self._amounts(self.variable, origin)  # the first has each cell's mean
            self.values = self.strata.sum(self.counts.counts * self.amounts) / np.where(rows > 0, rows, 1)
        table = np.where(rows[self.strata.entries] > 0, self.values[self.events.entries], np.nan)
        self.table = Tensor(self.axes, table)

    def _amounts(self, variable: str, origin: float) -> tuple[Array, float, float]:
        moments = self.counts.moments
        if variable in moments.means:
            low, high = moments.extremes[variable]
            return moments.means[variable] - origin, low - origin, high - origin
        numbers = amounts(variable, self.levels[variable]) - origin
        return numbers[self.counts.codes[variable]], numbers.min(), numbers.max()

    @cached_property
    def squares(self) -> Array:
        """For a mean, each stratum's sum of squares about it."""
        name = self.variable or ""
        apart = self.amounts - self.strata.spread(self.values)
        return self.strata.sum(self.counts.counts * apart**2 + self.counts.moments.scatter.get((name, name), 0))

    @cached_property
    def shares(self) -> Array:
        """For a probability, how common each event's outcome is over all strata."""
        overall, shares = Margin(self, self.outcomes), np.zeros(self.events.size)
        shares[self.events.entries] = overall.totals[overall.entries] / self.counts.total
        return shares

    def slopes(self, by_entry: Tensor) -> Array:
        """Slopes with respect to the entries of the table, added up for each event."""
        return self.events.gather(np.broadcast_to(defined(by_entry.along(self.axes)), self.shape))

    def labels(self, stratum: int) -> dict[str, Label]:
        entry = np.unravel_index(int((self.strata.entries == stratum).argmax()), self.shape) if self.shape else ()
        at, found = dict(zip(self.axes, entry, strict=True)), {}
        for variable, item in self.conditions.items():
            if isinstance(item, str):
                code = self.bundles[item][variable][at[item]] if item in self.bundles else at[item]
                found[variable] = self.levels[variable][code]
            else:
                found[variable] = item["value"]
        return found
