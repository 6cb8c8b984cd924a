"""Estimates with intervals, from one group-by over each source."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import sqrt
from statistics import NormalDist
from typing import Any

import numpy as np

from causalwidgets.derivation.words import agree, listed
from causalwidgets.identify.answer import Answer
from causalwidgets.numeric.contraction import Array, Tensor, defined, undefined
from causalwidgets.numeric.data import Frames, Source, Tallies, tally
from causalwidgets.numeric.data.frames import some
from causalwidgets.numeric.estimation.discrete.frequencies import Evaluation
from causalwidgets.numeric.estimation.discrete.question import Question
from causalwidgets.numeric.estimation.discrete.strata import assignments, gap_error, poor_overlap
from causalwidgets.numeric.estimation.discrete.variance import influences, variance
from causalwidgets.numeric.estimation.fit import LEVEL, EmptyStratumError, Fit, Options, Row
from causalwidgets.syntax.names import shown

_REACH = NormalDist().inv_cdf((1 + LEVEL) / 2)  # of the interval, in standard errors


def fit(answers: Sequence[Answer], frames: Frames, options: Options) -> Fit:
    """Each answer's formula at the frequencies in the data. The interval draws nothing, so the seed has no effect."""
    questions = [Question(answer) for answer in answers]
    needed, averaged = _columns(questions, frames)
    tallies = tally(answers[0], frames, needed, options.weights, options.missing, averaged)
    estimates = [_Estimate(question, tallies, frames) for question in questions]
    rows = [estimate.rows() for estimate in estimates]
    cautions = [*_data_cautions(tallies, frames), *(line for estimate in estimates for line in estimate.cautions)]
    if overlap := max(estimate.overlap for estimate in estimates)[1]:
        cautions.append(overlap)
    sizes = [
        f"{counts.total:,.0f} {agree(round(counts.total), 'row', 'rows')} of {frames[source].name}"
        for source, counts in tallies.sources.items()
    ]
    method = "The formula has no term that depends on the data."
    if any(question.columns for question in questions):
        weighted = f" (counted by {shown(options.weights)})" if options.weights else ""
        method = (
            f"The formula at the frequencies in {listed(sizes)}{weighted}, with a {LEVEL:.0%} delta-method interval."
        )
    notes = dict.fromkeys(estimate.note for estimate in estimates if estimate.note)
    return Fit(rows, " ".join([method, *notes]), tuple(dict.fromkeys(cautions)))


def _columns(questions: Sequence[Question], frames: Frames) -> tuple[dict[Source, list[str]], set[str]]:
    """The variables to count in each source, and those of them that need no levels."""
    needed: dict[Source, list[str]] = {}
    for question in questions:
        for source, names in question.columns.items():
            needed.setdefault(source, []).extend(names)
    levelled = dict.fromkeys(name for question in questions for name in question.levelled)
    counted = {name for names in needed.values() for name in names}
    for name in levelled:
        if name not in counted:  # no term has it, but it gives the rows or the range of a sum
            sources = [source for source in (*needed, *frames) if source in frames]
            source = next((source for source in sources if name in frames[source].columns), sources[0])
            needed.setdefault(source, []).append(name)
    return needed, counted - levelled.keys()


def _data_cautions(tallies: Tallies, frames: Frames) -> Iterator[str]:
    for source, counts in tallies.sources.items():
        name = frames[source].name
        if counts.dropped:
            gaps = some([f"{rows:,} in {shown(variable)}" for variable, rows in counts.missing.items()])
            yield (
                f"Left out of {name} for missing values ({gaps}): {counts.dropped:,} of "
                f"{counts.dropped + counts.rows:,} rows. "
                "That biases the estimate unless the values are missing completely at random."
            )
        if (counts.counts % 1).any():
            yield (
                f"The weights in {name} are not whole numbers. The interval takes them as counts, "
                f"of {counts.total:,.6g} rows in all, so it does not hold for survey weights or probabilities."
            )


class _Estimate:
    """The rows of one answer, and what a reader must know about them."""

    def __init__(self, question: Question, tallies: Tallies, frames: Frames) -> None:
        self.question, self.tallies, self.frames = question, tallies, frames
        self.cautions: list[str] = []
        self.overlap = 0.0, ""
        self.note = ""
        self._places = list(question.rows(tallies))
        # Outcomes are measured from their means, so that no digit is lost and no result depends on where zero is.
        origins = {
            name: float(np.average(means, weights=counts.counts))
            for counts in tallies.sources.values()
            for name, means in counts.moments.means.items()
            if name not in question.stated
        }
        self._offset = sum(
            origin * sum(s for s, one in question.means if one == name) for name, origin in origins.items()
        )
        self._evaluation = Evaluation(question.plain, tallies, question.sources, origins)
        self._extremes = question.extremes(tallies)
        self._spare = [axis for axis in self._evaluation.value.axes if axis not in question.symbols]
        self._frequencies = np.ones(())
        for symbol in self._spare:
            name = question.plain["symbols"][symbol]
            found = sum(counts.table([name]) for counts in tallies.sources.values() if name in counts.codes)
            self._frequencies = np.multiply.outer(self._frequencies, found / np.sum(found))

    def rows(self) -> list[Row]:
        found, absent = [], []
        for places in self._places:
            at = {symbol: self.tallies.levels[self.question.symbols[symbol]][place] for symbol, place in places.items()}
            value = self._evaluation.value
            where = (*(places.get(axis, slice(None)) for axis in value.axes), ...)
            weights = self._frequencies * ~undefined(value.array[where])
            if weights.any():
                found.append(Row(at, *self._numbers(where, weights)))
            elif self.question.impossible(places, self.tallies):
                absent.append(assignments(at))
            else:
                commonest = np.zeros(weights.shape)
                commonest.flat[self._frequencies.argmax()] = 1
                causes = self._evaluation.causes(self._placed(where, commonest))
                treated = [name for name, role in self.question.answer.roles.items() if role == "treatment"]
                raise gap_error(causes, self.frames, treated, f" at {assignments(at)}" if at else "")
        if not found:
            raise EmptyStratumError(
                f"{self.question.answer.question} is undefined: in these data its evidence never occurs. "
                "Ask about other values, or merge rare levels."
            )
        if absent:
            self.cautions.append(
                f"{len(absent):,} {agree(len(absent), 'row is', 'rows are')} left out, since in these data the "
                f"evidence never occurs: {some([f'({row})' for row in absent])}."
            )
        return found

    def _placed(self, where: tuple[Any, ...], weights: Array) -> Tensor:
        """Weights for one row's entries, as a table over all the value's entries."""
        value = self._evaluation.value
        table: Array = np.zeros(value.array.shape)
        table[where] = weights
        return Tensor(value.axes, table)

    def _numbers(self, where: tuple[Any, ...], weights: Array) -> tuple[float, float, float]:
        """The value and its interval. The weights can be taken as fixed, since all that they average is equal."""
        if self._spare:
            self._remark(weights)
        placed = self._placed(where, weights / weights.sum())
        value = float((placed.array * defined(self._evaluation.value.array)).sum()) + self._offset
        found = influences(self._evaluation.slopes(placed))
        reach = _REACH * sqrt(variance(found, self.tallies))
        span = max(high - low for _, low, high in self._extremes)
        self.overlap = max(self.overlap, poor_overlap(found, self.frames, span))
        if not reach and found:
            self.cautions.append(
                "An interval has no width, because what it depends on never varies in these data. "
                "It does not show the sampling error."
            )
        least = sum(low if sign > 0 else -high for sign, low, high in self._extremes)
        most = sum(high if sign > 0 else -low for sign, low, high in self._extremes)
        inside = min(max(value, least), most)
        if abs(inside - value) > 1e-9 * span + 1e-14 * abs(value):
            self.cautions.append(
                f"The formula gives {value:.4g}, which is out of range and is shown as {inside:.4g}. "
                "The sample may be too small, or the data may not fit the graph."
            )
        return float(inside), float(max(inside - reach, least)), float(min(inside + reach, most))

    def _remark(self, weights: Array) -> None:
        names = listed([shown(self.question.plain["symbols"][symbol]) for symbol in self._spare])
        self.note = f"It holds for any value of {names}, so it is averaged over them, weighted by their frequency."
        if lacking := int(((weights == 0) & (self._frequencies > 0)).sum()):
            self.cautions.append(
                f"The data do not support the formula at {lacking:,} of the {weights.size:,} values of {names}, "
                "so the average is over the others."
            )
