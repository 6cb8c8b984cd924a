"""Many independences on one frame: which test serves each, and the correction for their number."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from tqdm import tqdm  # type: ignore[import-untyped]

from causalwidgets.derivation.words import agree
from causalwidgets.numeric.contraction import TooLargeError
from causalwidgets.numeric.data import ContinuousError, Frames, tally
from causalwidgets.numeric.data.rows import Coded, Rows, load
from causalwidgets.numeric.independence.outcome import UNINFORMATIVE, Outcome
from causalwidgets.numeric.independence.tables import MAX_LEVELS, g_test, strata_of

Claim = tuple[str, str, tuple[str, ...]]  # two variables, and those given which they are independent
_QUIET = 3  # seconds before progress shows
_FILLED = 10  # the mean number of rows in a stratum at which a long scale serves as levels


def examine(
    claims: Sequence[Claim], data: object, weights: str | None, missing: str
) -> tuple[list[Outcome], list[str]]:
    """Each claim's outcome, and remarks on the data."""
    rows = _read(Frames(None, data), [name for x, y, given in claims for name in (x, y, *given)], weights, missing)
    grouped: dict[tuple[str, ...], list[Claim]] = {}
    for claim in claims:
        grouped.setdefault(claim[2], []).append(claim)
    whole = not (rows.weights % 1).any()
    found: dict[Claim, Outcome] = {}
    with tqdm(desc="Testing", total=len(claims), delay=_QUIET, leave=False) as bar:
        for given, group in grouped.items():
            strata = strata_of(rows, given) if whole and rows.coded.keys() >= set(given) else None
            scales = any(_is_scale(rows, name) for name in given)
            if strata is not None and scales and rows.weights.sum() < _FILLED * (strata.max() + 1):
                strata = None
            residuals = None
            for claim in group:
                x, y, _ = claim
                if strata is not None and not (_is_scale(rows, x) or _is_scale(rows, y)):
                    found[claim] = g_test(rows.coded[x].codes, rows.coded[y].codes, strata, rows.weights)
                else:
                    from causalwidgets.numeric.independence.residuals import Residuals

                    residuals = residuals or Residuals(rows, given)
                    found[claim] = residuals.test(x, y)
                bar.update()
    remarks = []
    if rows.dropped:
        remarks.append(
            f"{rows.dropped:,} {agree(rows.dropped, 'row was', 'rows were')} left out for a missing value. "
            "That can make variables dependent, unless the values are missing completely at random."
        )
    if blind := sum(outcome is UNINFORMATIVE for outcome in found.values()):
        remarks.append(
            f"The data say nothing about {blind:,} of the independences, whose two variables never both vary "
            "under one condition."
        )
    return [found[claim] for claim in claims], remarks


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's adjusted p-values.

    >>> holm([0.25, 0.0625, 0.1875])
    [0.375, 0.1875, 0.375]
    """
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(np.asarray(p_values)[order] * np.arange(len(order), 0, -1))
    return [min(float(p), 1.0) for p in adjusted]


def _is_scale(rows: Rows, name: str) -> bool:
    """Whether a column is a measurement, or has so many numbers that their order matters more than each one."""
    return name in rows.measured or (rows.coded[name].ordered and len(rows.coded[name].levels) > MAX_LEVELS)


def _read(frames: Frames, variables: Sequence[str], weights: str | None, missing: str) -> Rows:
    """The occupied cells, counted in one pass, or else the rows themselves."""
    try:
        tallies = tally(None, frames, {(): variables}, weights, missing)
    except (ContinuousError, TooLargeError):
        return load(None, frames, {(): variables}, weights, missing)[()]
    counts = tallies.sources[()]
    coded = {
        name: Coded(levels, counts.codes[name], not any(isinstance(level, str) for level in levels))
        for name, levels in tallies.levels.items()
    }
    return Rows(frames[()].name, counts.counts, coded, {}, {}, counts.dropped, counts.missing)
