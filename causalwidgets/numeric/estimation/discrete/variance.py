"""The sampling variance of a formula's value, by the delta method. Each source is a sample of its own.

The delta method alone trusts a small stratum too far, and one whose outcomes are all equal completely. So each stratum
gets one more row's worth of the variance over all strata, as Bessel's correction would give it. And of the strata
with a rare outcome, the one that matters most is allowed two more rows of that outcome, after Agresti and Coull.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from causalwidgets.numeric.contraction import Array, Tensor
from causalwidgets.numeric.data import Source, Tallies
from causalwidgets.numeric.estimation.discrete.terms import Term

RARE = 5  # an outcome with fewer rows in a stratum


class Influence(NamedTuple):
    """What one term adds to the error of the value."""

    cells: Array  # how far one more row in each cell would move the value
    small: float  # the variance that is added for small strata
    swings: Array  # how far the value would move if a stratum's outcomes were all different
    rare: Array  # the same, counting only rare outcomes
    slopes: Array | None = None  # for a mean: how far one row in each cell moves the value, per unit of its outcome


def influences(slopes: Mapping[Term, Tensor]) -> dict[Term, Influence]:
    return {
        term: (_of_mean if term.variable else _of_probability)(term, term.slopes(by_entry))
        for term, by_entry in slopes.items()
    }


def variance(found: Mapping[Term, Influence], tallies: Tallies) -> float:
    cells: dict[Source, Array] = {}
    slopes: dict[tuple[Source, str | None], Array] = {}
    total = unseen = 0.0
    for term, influence in found.items():
        cells[term.source] = cells.get(term.source, 0) + influence.cells
        if influence.slopes is not None:
            slopes[term.source, term.variable] = slopes.get((term.source, term.variable), 0) + influence.slopes
        total += influence.small
        unseen = max(unseen, 2 * float((influence.rare / (term.strata.totals + 2)).max()) ** 2)
    for source, moves in cells.items():
        counts = tallies.sources[source]
        total += float(counts.counts @ moves**2)
        for (a, b), scatter in counts.moments.scatter.items():
            if (source, a) in slopes and (source, b) in slopes:
                total += (1 if a == b else 2) * float(scatter @ (slopes[source, a] * slopes[source, b]))
    return max(total, 0.0) + unseen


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
    rare = (rows > 0) & (rows * near < RARE * (high - low)) if two_valued else equal
    return Influence(
        each * (term.amounts - term.strata.spread(means)),
        float(pooled * ((slopes * term.inverse) ** 2).sum()),
        np.abs(slopes) * (high - low),
        np.abs(slopes) * far * rare,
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
    apart, occupied = np.abs(slopes - centre[stratum]), rows > 0
    swings, rare = np.zeros(len(rows)), np.zeros(len(rows))
    if partial:
        spread += np.maximum(1 - by_stratum(term.shares), 0) * usual**2
        swings += np.abs(centre)
        rare += swings * (rows - by_stratum(term.events.totals) < RARE)
    np.maximum.at(swings, stratum, apart)
    np.maximum.at(rare, stratum, apart * (term.events.totals < RARE))
    cells = term.events.spread(slopes * inverse[stratum]) - term.strata.spread(centre * inverse)
    return Influence(cells, float(spread @ inverse**2), swings * occupied, rare * occupied)
