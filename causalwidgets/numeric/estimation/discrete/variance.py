"""The sampling variance of a formula's value, by the delta method. Each source is a sample of its own.

The delta method alone trusts a small stratum too far, and one whose outcomes are all equal completely. So each stratum
gets one more row's worth of the variance over all strata, as Bessel's correction would give it. And the one stratum
where it matters most gets Agresti and Coull's variance, which allows for an outcome that is rare or has not been seen.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from causalwidgets.numeric.contraction import Array, Tensor
from causalwidgets.numeric.data import Source, Tallies
from causalwidgets.numeric.estimation.discrete.terms import Term


class Influence(NamedTuple):
    """What one term adds to the error of the value."""

    cells: Array  # how far one more row in each cell would move the value
    small: float  # the variance that is added for small strata
    swings: Array  # how far the value would move if a stratum's outcomes were all different
    rare: float  # the most variance that a rare outcome adds in one stratum
    slopes: Array | None = None  # for a mean: how far one row in each cell moves the value, per unit of its outcome


def influences(slopes: Mapping[Term, Tensor]) -> dict[Term, Influence]:
    return {
        term: (_of_mean if term.variable else _of_probability)(term, term.slopes(by_entry))
        for term, by_entry in slopes.items()
    }


def variance(found: Mapping[Term, Influence], tallies: Tallies) -> float:
    cells: dict[Source, Array] = {}
    slopes: dict[tuple[Source, str | None], Array] = {}
    total = apart = 0.0
    for term, influence in found.items():
        counts = term.counts
        cells[term.source] = cells.get(term.source, 0) + influence.cells
        apart += float(counts.counts @ influence.cells**2)
        if influence.slopes is not None and (name := term.variable):
            slopes[term.source, name] = slopes.get((term.source, name), 0) + influence.slopes
            apart += float((counts.moments.scatter.get((name, name), 0) * influence.slopes**2).sum())
    for source, moves in cells.items():
        counts = tallies.sources[source]
        total += float(counts.counts @ moves**2)
        for (a, b), scatter in counts.moments.scatter.items():
            if (source, a) in slopes and (source, b) in slopes:
                total += (1 if a == b else 2) * float(scatter @ (slopes[source, a] * slopes[source, b]))
    total = max(total, 0.0)
    kept = total / apart if total < apart else 1.0  # where the terms' errors cancel, so do those that are added
    small = sum(influence.small for influence in found.values())
    return total + kept * small + max((influence.rare for influence in found.values()), default=0.0)


def _shortfall(shares: Array, rows: Array) -> Array:
    """By how much Agresti and Coull's variance of a share exceeds the plain one. An empty stratum has none."""
    adjusted = (shares * rows + 2) / (rows + 4)
    plain = shares * (1 - shares) / np.where(rows > 0, rows, 1)
    return np.asarray(np.maximum(adjusted * (1 - adjusted) / (rows + 4) - plain, 0) * (rows > 0))


def _of_mean(term: Term, slopes: Array) -> Influence:
    rows, means, squares, low, high = term.strata.totals, term.values, term.squares, term.low, term.high
    each = term.strata.spread(slopes * term.inverse)
    freedom = np.maximum(rows - 1, 0).sum()
    if freedom and squares.sum():
        pooled = squares.sum() / freedom
    else:
        counts = term.counts.counts
        pooled = np.average((term.amounts - np.average(term.amounts, weights=counts)) ** 2, weights=counts)
    near, far = np.minimum(means - low, high - means), np.maximum(means - low, high - means)
    two_valued = squares.sum() >= 0.999 * (rows * near * far).sum()  # nothing else is so far from its mean
    equal = (rows > 1) & (squares <= 1e-12 * pooled * rows)
    if two_valued:
        rare = (high - low) ** 2 * _shortfall(near / (high - low or 1), rows)
    else:
        rare = far**2 * _shortfall(np.zeros(len(rows)), rows) * equal
    return Influence(
        each * (term.amounts - term.strata.spread(means)),
        float(pooled * ((slopes * term.inverse) ** 2).sum()),
        np.abs(slopes) * (high - low),
        float((slopes**2 * rare).max()),
        each,
    )


def _of_probability(term: Term, slopes: Array) -> Influence:
    stratum, rows, inverse = term.stratum, term.strata.totals, term.inverse

    def by_stratum(values: Array) -> Array:
        return np.bincount(stratum, values, len(rows))

    # Outcomes other than those in the term's table have a slope of zero.
    partial = not all(isinstance(item, str) for item in term.outcomes.values())
    centre, usual = by_stratum(slopes * term.values), by_stratum(slopes * term.shares)
    spread = by_stratum(term.shares * (slopes - usual[stratum]) ** 2)
    apart, swings = np.abs(slopes - centre[stratum]), np.zeros(len(rows))
    rare = (apart**2 * _shortfall(term.values, rows[stratum])).max()
    if partial:
        spread += np.maximum(1 - by_stratum(term.shares), 0) * usual**2
        swings += np.abs(centre)
        rare = max(rare, (centre**2 * _shortfall(by_stratum(term.values), rows)).max())
    np.maximum.at(swings, stratum, apart)
    cells = term.events.spread(slopes * inverse[stratum]) - term.strata.spread(centre * inverse)
    return Influence(cells, float(spread @ inverse**2), swings * (rows > 0), float(rare))
