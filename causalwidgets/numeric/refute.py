"""The search for two models that agree on all the available data and differ on the query."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations
from math import prod

import numpy as np

from causalwidgets.bits import bits, mask_of
from causalwidgets.errors import CausalError
from causalwidgets.expr.formula import Formula
from causalwidgets.expr.nodes import SlotEvent, counterfactual
from causalwidgets.expr.plain import Plain
from causalwidgets.identify.answer import Answer
from causalwidgets.identify.crux import Crux, cruxes
from causalwidgets.numeric.compare import state_labels
from causalwidgets.numeric.contraction import Array, Tensor, TooLargeError, contract
from causalwidgets.numeric.counterexample import Counterexample
from causalwidgets.numeric.model import Model
from causalwidgets.numeric.scaffold import Scaffold, Style
from causalwidgets.numeric.tensors import Label, amounts, distribution
from causalwidgets.numeric.tilt import Tilt
from causalwidgets.variables import Constant, Symbol

# Confounders with more states than the observed variables have cannot be read off the data.
_STYLES = [
    Style(2, 2, additive=True),
    Style(2, 3, additive=False),
    Style(3, 3, additive=True),
    Style(2, 6, additive=False),
    Style(2, 10, additive=False),
    Style(3, 5, additive=False),
]
_PIVOTS = 12  # tried in one subgraph and style
_VALUES = 64  # the most combinations of the query's symbols that are compared
_READABLE = 64, 6  # the most kinds and variables for which fractions are sought
_PLAIN = 0.02  # a gap that ends the search
_CELLS = 2**22  # in the table of data against kinds
_WORK = 2**28  # cells in all such tables, each attempt counting for at least _ATTEMPT
_ATTEMPT = 2**19
_KIND = "\0kind"


def counterexample(answer: Answer) -> Counterexample:
    if answer.formula is not None:
        raise CausalError("The query is identifiable, so all models with the same data give the same answer.")
    if found := refute(answer, readable=True):
        return found
    reason = "its terms may offset each other, or " if len(answer.summands) > 1 else ""
    raise CausalError(
        f"No pair of models was found: {reason}its witness is too large. "
        "The search takes witnesses of up to about 12 variables, with their parents."
    )


def refute(answer: Answer, readable: bool) -> Counterexample | None:
    """The clearest verified pair that a counted amount of work finds. Without `readable`, the first, sooner."""
    best: Counterexample | None = None
    work, more = _WORK if readable else _WORK // 4, _PIVOTS
    for seed, (crux, fed, style) in enumerate(_attempts(answer)):
        work -= _ATTEMPT * max(1, len(crux.nodes) // 50)
        try:
            attempt = _Attempt(answer, Scaffold(crux, _levels(answer, crux, style.states), fed, style, seed))
            work -= attempt.data.size * 8
            found = attempt.pair(readable)
        except TooLargeError:
            found = None
        if found and (best is None or _clarity(found) > _clarity(best)):
            best = found
        more -= best is not None
        if work < 0 or (best and (not readable or not more or _clarity(best) >= (1, _PLAIN))):
            break
    return best


def _clarity(pair: Counterexample) -> tuple[float, float]:
    """For what share of the symbols' values the answers differ, and the least of those gaps."""
    return len(pair.differences) / pair.compared, min(abs(float(row.first - row.second)) for row in pair.differences)


def _attempts(answer: Answer) -> Iterator[tuple[Crux, tuple[str, ...], Style]]:
    for crux in cruxes(answer):
        suspects = set(crux.suspects)
        confounded = {node for pair in crux.diagram.bidirected for node in pair}
        # A confounder can do all that the own noise of either of its variables can.
        lone = [(node,) for node in reversed(crux.nodes) if node not in confounded]
        pivots: list[tuple[str, ...]] = [*crux.diagram.bidirected, *lone]
        pivots.sort(key=lambda fed: not suspects.issuperset(fed))
        for style in _STYLES:
            for fed in pivots[:_PIVOTS]:
                yield crux, fed, style


def _levels(answer: Answer, crux: Crux, least: int) -> dict[str, list[Label]]:
    """Enough for the values that the query names."""
    scope = answer.problem.scope
    named: dict[str, list[Constant | Symbol]] = {variable: [] for variable in crux.diagram.nodes}
    for slot in bits(scope.stated):
        named[scope.name(slot)].append(scope.value(slot))
    wide = set(crux.nodes)
    levels = {}
    for variable, values in named.items():
        constants = [value.value for value in values if isinstance(value, Constant)]
        counted = [int(constant) + 1 for constant in constants if constant in range(4)]
        size = max(least if variable in wide else 2, len(constants), len(values) - len(constants), *counted)
        levels[variable] = state_labels(constants, size)
    return levels


class _Attempt:
    """One scaffold, with the data and the query as functions of the shares of its kinds."""

    def __init__(self, answer: Answer, scaffold: Scaffold) -> None:
        self.answer, self.scaffold = answer, scaffold
        self.factors = _factors(answer, scaffold)
        cells = sum(prod(scaffold.sizes[variable] for variable in (*of, *do)) for of, do in self.factors)
        self.kinds = scaffold.kinds(cells)
        self.count = self.kinds[0].shape[-1]
        if cells * self.count > _CELLS:
            raise TooLargeError("The witness is too large.")
        self.probe = scaffold.probe(self.kinds)
        tables = [self.probe.evaluate(distribution(of, (*do, scaffold.pivot))) for of, do in self.factors]
        self.data = np.vstack([np.empty((0, self.count)), *(self._rows(table, scaffold.pivot) for table in tables)])

    def pair(self, readable: bool) -> Counterexample | None:
        if not self.data.sum(axis=1).all():
            return None
        small = self.count <= _READABLE[0] and len(self.scaffold.crux.nodes) <= _READABLE[1]
        weights = np.ones(self.count)
        for table in self.kinds if small else ():
            # Twice as many units follow their causes as defy them, so that the data show an association.
            weights *= 1 + (table.reshape(-1, self.count)[-1] > table.reshape(-1, self.count)[0])
        shares = weights / weights.sum()
        question = self.answer.question.to_dict()
        fixed = self._fixed()
        slopes = self._slopes(shares, fixed)
        if slopes is None:
            return None
        tilt = Tilt(self.data, slopes, shares)
        if not tilt.moved.any():
            return None
        extremes = tilt.extremes() if small and readable else None
        exact = self._verified(extremes, question, fixed) if extremes else None
        if exact and len(exact.differences) == exact.compared:
            return exact
        stepped = self._verified(tilt.step(), question, fixed)
        return max(filter(None, (exact, stepped)), key=lambda pair: len(pair.differences), default=None)

    def _rows(self, table: Tensor, last: str) -> Array:
        return table.along([*(axis for axis in table.axes if axis != last), last]).reshape(-1, self.count)

    def _fixed(self) -> dict[str, Label]:
        """Values for the symbols past those whose every value is compared."""
        scope, levels = self.answer.problem.scope, self.scaffold.levels
        symbols: dict[str, list[str]] = {}
        for slot in reversed(bits(scope.stated)):
            if isinstance(value := scope.value(slot), Symbol):
                symbols.setdefault(scope.name(slot), []).append(value.name)
        fixed: dict[str, Label] = {}
        cells = _VALUES
        for variable, names in symbols.items():
            if (needed := len(levels[variable]) ** len(names)) <= cells:
                cells //= needed
            else:
                fixed.update(zip(names, reversed(levels[variable]), strict=False))
        return fixed

    def _slopes(self, shares: Array, fixed: dict[str, Label]) -> Array | None:
        """How the query changes with each kind's share, for each value of its symbols where it is defined."""
        terms = []
        for summand in self.answer.summands:
            if summand.cancelled_by is None:
                events = summand.solution.asked.spread()
                top = self._joint(events.of + events.given, fixed)
                if (slot := summand.mean_of) is not None:
                    scope = self.answer.problem.scope
                    values = amounts(scope.name(slot), self.scaffold.levels[scope.name(slot)])
                    top = contract([top, Tensor((scope.symbol(slot),), values)], [scope.symbol(slot)])
                terms.append((summand.sign, top, self._joint(events.given, fixed)))
        axes = [*dict.fromkeys(axis for _, top, _ in terms for axis in top.axes if axis != _KIND), _KIND]
        slopes: Array = np.zeros(self.count)
        with np.errstate(divide="ignore", invalid="ignore"):
            for sign, top, bottom in terms:
                above, below = top.along(axes), bottom.along(axes)
                evidence = (below @ shares)[..., None]
                slopes = slopes + sign * (above - (above @ shares)[..., None] / evidence * below) / evidence
        rows = slopes.reshape(-1, self.count)
        rows = rows[np.isfinite(rows).all(axis=1)]
        return rows if len(rows) else None

    def _joint(self, events: Sequence[SlotEvent], fixed: dict[str, Label]) -> Tensor:
        """The probability of the events and of each kind."""
        plain = Formula(counterfactual(events), self.answer.problem.scope).to_dict()
        plain["symbols"][_KIND] = self.scaffold.pivot
        plain["nodes"][0]["of"].append([{"variable": self.scaffold.pivot, "world": {}}, _KIND])
        return self.probe.evaluate(plain, fixed)

    def _verified(self, shares: tuple[Array, Array], question: Plain, at: dict[str, Label]) -> Counterexample | None:
        """Works the data and the answers out afresh, in the two models themselves."""
        first, second = (self.scaffold.model(self.kinds, each) for each in shares)
        if not all(_agree(first, second, distribution(of, do)) for of, do in self.factors):
            return None
        pair = Counterexample(self.answer, self.scaffold, (first, second), question, at)
        return pair if pair.differences else None


def _agree(first: Model, second: Model, formula: Plain) -> bool:
    ours = first.evaluate(formula)
    a, b = ours.array, second.evaluate(formula).along(ours.axes)
    equal = (a == b).all() if isinstance(a.flat[0], Fraction) else np.allclose(a, b, rtol=1e-11, atol=0)
    return bool(equal and a.min() > 0)


def _factors(answer: Answer, scaffold: Scaffold) -> list[tuple[tuple[str, ...], tuple[str, ...]]]:
    """The c-factors that the pivot has a part in, each with its other parents.

    Every source is a product of c-factors, and the others are the same in both models.
    """
    graph = scaffold.crux.diagram.whole
    fed = graph.mask(scaffold.fed)
    sources = [graph.mask(experiment) for experiment in answer.sources.experiments]
    if answer.sources.every:
        members = bits(graph.district(fed))
        if 2 ** len(members) > _CELLS:
            raise TooLargeError("The witness is too large.")
        sources = [mask_of(chosen) for size in range(len(members)) for chosen in combinations(members, size)]
    districts = dict.fromkeys(graph.district(fed & ~source, ~source) for source in sources)
    return [(graph.named(district), graph.named(graph.parents_of(district))) for district in districts if district]
