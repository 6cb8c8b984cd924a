"""Bounds of any size, from consistency alone: a unit that got a setting anyway shows its outcome under it."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from causalwidgets.expr.nodes import SlotEvent
from causalwidgets.identify.problem import Problem
from causalwidgets.identify.summands import Summand
from causalwidgets.numeric.bounds.linear import Range, Row
from causalwidgets.numeric.bounds.program import TOLERANCE
from causalwidgets.numeric.contraction import Array
from causalwidgets.numeric.data import Source, Tallies
from causalwidgets.numeric.tensors import Levels, amounts
from causalwidgets.variables import Term

_UNKNOWN = -1


def trivial(problem: Problem, summands: Sequence[Summand], levels: Levels) -> Range:
    """The range that the query has with no data."""
    return _total([(summand.sign, _span(problem, summand, levels)) for summand in summands])


def natural(problem: Problem, summands: Sequence[Summand], row: Row, tallies: Tallies) -> tuple[Range, bool]:
    """Manski's bounds for any query, and whether the sources disagree. Each term takes what all of them allow."""
    sources = [_Units(problem, row, source, tallies) for source in tallies.sources]
    terms, disagree = [], False
    for summand in summands:
        span = _span(problem, summand, tallies.levels)
        found, apart = meet([span, *(one for units in sources for one in units.ranges(summand, span))])
        terms.append((summand.sign, found))
        disagree |= apart
    return _total(terms), disagree


def meet(ranges: Sequence[Range]) -> tuple[Range, bool]:
    """What all the ranges hold, and whether that is nothing. The range is then the gap between them."""
    low, high = max(one.low for one in ranges), min(one.high for one in ranges)
    return Range(min(low, high), max(low, high)), low - high > TOLERANCE * max(1, abs(low))


def _span(problem: Problem, summand: Summand, levels: Levels) -> Range:
    if summand.mean_of is None:
        return Range(0, 1)
    name = problem.scope.name(summand.mean_of)
    values = amounts(name, levels[name])
    return Range(float(values.min()), float(values.max()))


def _total(terms: Sequence[tuple[int, Range]]) -> Range:
    ends = [sorted([sign * one.low, sign * one.high]) for sign, one in terms]
    return Range(sum(low for low, _ in ends), sum(high for _, high in ends))


class _Units:
    """The kinds of unit in one source, and what each shows of a counterfactual."""

    def __init__(self, problem: Problem, row: Row, source: Source, tallies: Tallies) -> None:
        self.graph, self.row, self.levels = problem.graph, row, tallies.levels
        self.fixed = self.graph.mask(source)
        self.counts, self.values = tallies.sources[source].counts, tallies.sources[source].codes
        self.arms = np.zeros(len(self.counts), int)
        for name in source:
            self.arms = np.unique(self.arms * len(self.levels[name]) + self.values[name], return_inverse=True)[1]
        self._shown: dict[Term[int], Array] = {}

    def ranges(self, summand: Summand, span: Range) -> list[Range]:
        """One for each arm of the experiment."""
        events = summand.solution.asked.spread()
        if summand.mean_of is None:
            least, most = (side.astype(float) for side in self._holds(events.of))
        else:
            term = events.of[0][0]
            shown, values = self._show(term), amounts(term.variable, self.levels[term.variable])
            least, most = (np.where(shown == _UNKNOWN, end, values[shown]) for end in span[:2])
        surely, maybe = self._holds(events.given)
        found = []
        for arm in np.unique(self.arms[maybe]):
            sure, unsure = (self.counts * (self.arms == arm) * side for side in (surely, maybe & ~surely))
            found.append(Range(_least_mean(least, sure, unsure), -_least_mean(-most, sure, unsure)))
        return found

    def _holds(self, events: Sequence[SlotEvent]) -> tuple[Array, Array]:
        """The units where the events surely hold, and those where they may."""
        surely, maybe = np.ones((2, len(self.counts)), bool)
        for term, slot in events:
            shown = self._show(term)
            surely &= shown == self.row[slot]
            maybe &= (shown == self.row[slot]) | (shown == _UNKNOWN)
        return surely, maybe

    def _show(self, term: Term[int]) -> Array:
        """The term's value in each unit. Terms nest only as deep as a query may."""
        if term not in self._shown:
            graph, unknown = self.graph, np.full(len(self.counts), _UNKNOWN)
            world = {
                name: self._show(to) if isinstance(to, Term) else np.full_like(unknown, self.row[to])
                for name, to in term.world
            }
            if term.variable in world:
                shown = world[term.variable]
            else:
                free = graph.ancestors(graph.mask([term.variable]), ~graph.mask(world))
                shown = unknown if free & self.fixed else self.values.get(term.variable, unknown)
                for name in graph.named(graph.parents_of(free)):
                    agrees = (world[name] == self.values.get(name, unknown)) & (world[name] != _UNKNOWN)
                    shown = np.where(agrees, shown, _UNKNOWN)
            self._shown[term] = shown
        return self._shown[term]


def _least_mean(values: Array, sure: Array, unsure: Array) -> float:
    """The least mean over all the sure weight and any of the unsure. The best choice takes the lowest values."""
    order = np.argsort(values)
    weights = sure.sum() + np.append(0, np.cumsum(unsure[order]))
    sums = sure @ values + np.append(0, np.cumsum((unsure * values)[order]))
    return float((sums[weights > 0] / weights[weights > 0]).min())
