"""How well the covariates of one group of rows cover those of the rows that it must stand for."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import log, sqrt
from typing import NamedTuple

import numpy as np

from causalwidgets.derivation.words import agree, listed
from causalwidgets.errors import CausalError
from causalwidgets.numeric.contraction import Array
from causalwidgets.report.blocks import Table
from causalwidgets.syntax.names import shown

REFUSED = 1 / 3  # the share of rows, with next to no chance of a level, past which there is no estimate


class OverlapError(CausalError):
    """Many rows have next to no chance of a level that the formula needs."""


class Overlap(NamedTuple):
    source: str
    event: str
    given: str
    rows: float
    bounded: float  # the rows whose chance was raised
    least: float  # what it was raised to
    spread: tuple[float, ...]  # the lowest, median and highest chance

    @property
    def finding(self) -> str:
        return (
            f"{self.bounded:,.0f} of {self.rows:,.0f} rows ({self.bounded / self.rows:.1%}) in {self.source} "
            f"{agree(round(self.bounded), 'has', 'have')} a chance of {self.event} below {self.least:.2g}, "
            f"given {self.given}"
        )

    @property
    def caution(self) -> str:
        return (
            f"Poor overlap: {self.finding}. The chance was raised to that bound, "
            "so there the estimate leans on extrapolation, and the interval may be too narrow."
        )


def floor(rows: float, share: float) -> float:
    """The least chance that may divide: Gruber and others' 5 / (√n ln n), and less for a level that is rare."""
    return min(5 / (sqrt(rows) * log(rows)), 0.05) * min(2 * share, 1)


def measure(source: str, event: str, features: Sequence[str], chances: Array, weights: Array, least: float) -> Overlap:
    order = np.argsort(chances)
    running = np.cumsum(weights[order])
    spread = chances[order[[0, np.searchsorted(running, running[-1] / 2), -1]]]
    given = listed([shown(name) for name in features])
    found = Overlap(source, event, given, running[-1], weights[chances < least].sum(), least, tuple(spread))
    if found.bounded > REFUSED * found.rows:
        raise OverlapError(
            f"There is too little overlap for an estimate: {found.finding}. The data cannot show what would happen "
            "to such rows. Keep only the rows where each level occurs, or ask about a subgroup in which it does."
        )
    return found


def table(overlaps: Iterable[Overlap]) -> Table:
    return Table(
        "Overlap",
        ("chance of", "given", "rows", "lowest", "median", "highest", "bound", "rows bounded"),
        [
            (o.event, o.given, f"{o.rows:,.0f}", *(f"{p:.3g}" for p in o.spread), f"{o.least:.2g}", f"{o.bounded:,.0f}")
            for o in overlaps
        ],
    )
