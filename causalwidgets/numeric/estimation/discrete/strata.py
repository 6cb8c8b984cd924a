"""Strata that a formula needs and the data lack, or barely have."""

from __future__ import annotations

from collections.abc import Collection, Mapping

import numpy as np

from causalwidgets.derivation.words import agree
from causalwidgets.expr.text import constant_text
from causalwidgets.numeric.contraction import Array, Tensor
from causalwidgets.numeric.data import Frames
from causalwidgets.numeric.estimation.discrete.terms import Margin, Term
from causalwidgets.numeric.estimation.discrete.variance import Influence
from causalwidgets.numeric.estimation.fit import EmptyStratumError
from causalwidgets.numeric.tensors import Label
from causalwidgets.syntax.names import shown
from causalwidgets.syntax.tokens import clip
from causalwidgets.variables import Constant

MANY = 16  # strata; among fewer, a gap is never put down to chance
TINY = 5  # rows in a stratum
SMALL = 20  # rows in a stratum, which are too few if it also has `HEAVY` times its share of the weight
HEAVY = 5
EXPECTED = 30  # rows that a stratum would have if treatment were random, beyond which its being empty is no chance
NOTABLE = 0.05  # of the weight, in all the strata with too few rows


def assignments(labels: Mapping[str, Label]) -> str:
    """All of them, since a part would name another stratum."""
    return ", ".join(f"{shown(name)}={clip(constant_text(Constant(label)))}" for name, label in labels.items())


def gap_error(causes: Mapping[Term, Tensor], frames: Frames, treated: Collection[str], row: str) -> EmptyStratumError:
    """The error for a value that is undefined. `row` says which value, where there are several."""
    empty = {term: np.flatnonzero(term.strata.gather(entries.array)) for term, entries in causes.items()}
    empty = {term: strata for term, strata in empty.items() if len(strata)}
    if not empty:
        return EmptyStratumError(
            f"The formula{row} divides by a probability that is zero in these data: some values that it needs never "
            "occur together. Merge rare levels, ask about other values, or use .bounds()."
        )
    # Terms with the same conditions lack the same strata.
    alike: dict[tuple[object, ...], Array] = {}
    for term, strata in empty.items():
        key = term.source, *((name, repr(item)) for name, item in sorted(term.conditions.items()))
        alike[key] = max(strata, alike.get(key, strata), key=len)
    count = sum(map(len, alike.values()))
    real = [term for term, strata in empty.items() if not _by_chance(term, strata, treated)]
    term = (real or list(empty))[0]
    others = "It is the only empty stratum" if count == 1 else f"It is one of {count:,} empty strata"
    advice = (
        "The data say nothing of what happens there. Merge levels, keep only the part of the population in which "
        "every such stratum occurs, or use .bounds()."
        if real
        else "The strata are too many for the rows. Merge levels, or get more data."
    )
    return EmptyStratumError(
        f"No row of {frames[term.source].name} has {assignments(term.labels(empty[term][0]))}. "
        f"{others} that the formula{row} needs. {advice}",
        thin=not real,
    )


def _by_chance(term: Term, empty: Array, treated: Collection[str]) -> bool:
    """Whether the strata are many and often nearly empty, and none of the empty ones has well-filled neighbours."""
    rows = term.strata.totals
    if len(rows) < MANY or (rows < TINY).sum() < 0.1 * len(rows) or not ((rows > 0) & (rows < TINY)).any():
        return False
    arms = {name: item for name, item in term.conditions.items() if name in treated}
    rest = Margin(term, {name: item for name, item in term.conditions.items() if name not in arms})
    arm = Margin(term, arms)
    expected = rest.totals[rest.entries] * arm.totals[arm.entries] / term.counts.total
    return bool(expected[np.isin(term.strata.entries, empty)].max() < EXPECTED)


def poor_overlap(found: Mapping[Term, Influence], frames: Frames, span: float) -> tuple[float, str]:
    """The weight that rests on too few rows, and a caution if it is notable. `span` is the outcome's range."""
    worst = 0.0, ""
    for term, influence in found.items():
        rows, weights = term.strata.totals, influence.swings / (span or 1)
        few = (rows > 0) & ((rows < TINY) | ((rows < SMALL) & (weights > HEAVY * rows / term.counts.total)))
        if term.conditions and (weight := float(weights[few].sum())) > max(worst[0], NOTABLE):
            stratum, count = int((weights * few).argmax()), int((few & (weights > 0)).sum())
            subject = "one stratum with few rows carries" if count == 1 else f"{count:,} strata with few rows carry"
            caution = (
                f"Poor overlap: in {frames[term.source].name}, {subject} {min(weight, 1):.0%} of the weight. "
                f"Only {rows[stratum]:g} {agree(round(rows[stratum]), 'row has', 'rows have')} "
                f"{assignments(term.labels(stratum))}. The estimate is fragile, and its interval approximate."
            )
            worst = weight, caution
    return worst
