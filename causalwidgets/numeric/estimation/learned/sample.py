"""One source's rows, and the regressions that estimators need, each fitted without the rows it predicts.

A term of a query is estimated by an `Estimator`. In `at`, a symbol's name has its level; `label` gives a slot's.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from hashlib import blake2b
from typing import NamedTuple, Protocol

import numpy as np

from causalwidgets.errors import CausalError
from causalwidgets.expr.scope import Scope
from causalwidgets.numeric.contraction import Array
from causalwidgets.numeric.data.rows import Rows
from causalwidgets.numeric.estimation.fit import EmptyStratumError
from causalwidgets.numeric.estimation.learned.design import Design
from causalwidgets.numeric.estimation.learned.folds import deal
from causalwidgets.numeric.estimation.learned.learners import Learners, Predictor
from causalwidgets.numeric.estimation.learned.overlap import Overlap, floor, measure
from causalwidgets.numeric.tensors import Label, amounts
from causalwidgets.syntax.names import shown
from causalwidgets.variables import Symbol

ByFold = Callable[[int], Array]  # a value for every row, from models that never saw this fold
Setting = Mapping[str, Label]  # variables, each with a level
_LARGEST = 1e100  # of an outcome, so that sums of its squares stay finite
_EXPECTED = 8  # where a covariate's level should have so many rows of a kind and has none, their chance is zero
FEWEST = 10  # rows that a regression is fitted to


class Scores(NamedTuple):
    """A number above and below the line for each row. The term is the ratio of their weighted sums."""

    numerator: Array
    denominator: Array


class Estimator(Protocol):
    @property
    def variables(self) -> Iterable[str]:
        """The columns that it reads."""

    def scores(self, sample: Sample, at: Mapping[str, Label]) -> Scores:
        """The term without its sign, where the query's symbols have these values."""


def label(scope: Scope, slot: int, at: Mapping[str, Label]) -> Label:
    """The level that a slot stands for."""
    value = scope.value(slot)
    return at[value.name] if isinstance(value, Symbol) else value.value


class Sample:
    """Every regression uses the same folds, and none is fitted twice."""

    def __init__(self, rows: Rows, learners: Learners, seed: int) -> None:
        self.rows, self.folds, self.fold_count, self._copies = deal(rows, seed)
        self.weights = self.rows.weights
        self.n = len(self.weights)
        self.overlaps: dict[Hashable, Overlap] = {}
        self._learners = learners
        self._designs: dict[Hashable, Design] = {}
        self._models: dict[Hashable, Predictor] = {}
        self._names: dict[bytes, str] = {}

    def levels(self, variable: str) -> tuple[Label, ...]:
        """A continuous column is refused."""
        return self.rows.discrete(variable).levels

    def indicator(self, variable: str, label: Label) -> Array:
        """Which rows have this level. A continuous column is refused."""
        return self.where({variable: label})

    def where(self, setting: Setting) -> Array:
        """Which rows have all these levels. Messages call the result by them."""
        mask = np.ones(self.n, bool)
        for variable, level in setting.items():
            mask &= self.rows.discrete(variable).has(level)
        self._names.setdefault(_digest(mask), ", ".join(f"{shown(name)}={to!r}" for name, to in setting.items()))
        return mask

    def numbers(self, variable: str) -> Array:
        if variable in self.rows.measured:
            values = self.rows.measured[variable]
        else:
            column = self.rows.coded[variable]
            values = amounts(variable, column.levels).astype(float)[column.codes]
        if np.abs(values).max() > _LARGEST:
            raise CausalError(f"The values of {shown(variable)} are too large, past {_LARGEST:g}. Rescale the column.")
        return values

    def mean(
        self, target: Array | ByFold, features: Sequence[str], among: Array | None = None, at: Setting | None = None
    ) -> Array:
        """E[target | features] for every row, learned from the rows `among` in the other folds.

        `at` gives some features a fixed level in the predictions. A target that is all 0 and 1 is classified.
        """
        return self.held_out(self.mean_by_fold(target, features, among, at))

    def mean_by_fold(
        self, target: Array | ByFold, features: Sequence[str], among: Array | None = None, at: Setting | None = None
    ) -> ByFold:
        """The same regression as each fold's model gives it for all rows, to be the target of another."""
        among = self._all(among)
        self.require(among, FEWEST)
        seen, asked = self._design(features, {}), self._design(features, at or {})

        def predictions(fold: int) -> Array:
            values = np.asarray(target(fold) if callable(target) else target, float)
            training = among & (self.folds != fold)
            if not training.any():
                raise EmptyStratumError(f"In {self.rows.name}, too few rows have {self._name(among)} to learn from.")
            values = values[training]
            binary = not callable(target) and bool(np.isin(target[among], (0, 1)).all())
            flipped = binary and values[0] == 1  # an event and its opposite share one model
            values = 1 - values if flipped else values + 0.0
            key = seen, binary, _digest(training), _digest(values)
            if key not in self._models:
                self._models[key] = self._learners.fit(
                    seen, training, values, self.weights[training], binary, self._copies
                )
            found = self._models[key](asked)
            return 1 - found if flipped else found

        return predictions

    def held_out(self, values: ByFold) -> Array:
        """Each row's value from the models that never saw it."""
        found = np.empty(self.n)
        for fold in range(self.fold_count):
            own = self.folds == fold
            found[own] = values(fold)[own]
        return found

    def chance(
        self,
        mask: Array,
        features: Sequence[str],
        among: Array | None = None,
        at: Setting | None = None,
        needed: Array | None = None,
    ) -> Array:
        """P(mask | features, among) for every row, kept away from 0 so that it can divide.

        Overlap is recorded for the rows `needed`, by default those `among`, and refused where there is next to none.
        A chance that only multiplies needs no overlap: take it from `mean`.
        """
        among = self._all(among)
        needed = among if needed is None else needed
        self.require(mask & among, FEWEST)
        found = self.mean(mask, features, among, at)
        total = float(self.weights[among].sum())
        share = float(self.weights[mask & among].sum()) / total
        least = floor(total, share)
        for name in self.rows.coded.keys() & set(features) - set(at or ()):  # a learner smooths over such gaps
            codes = self.rows.coded[name].codes
            expected, met = (np.bincount(codes, self.weights * rows) for rows in (among * share, among & mask))
            found[((met == 0) & (expected >= _EXPECTED))[codes]] = 0
        if features:
            key = _digest(mask), frozenset(features), _digest(among), _digest(needed), frozenset((at or {}).items())
            self.overlaps[key] = measure(
                self.rows.name, self._name(mask), features, found[needed], self.weights[needed], least
            )
        return np.asarray(np.maximum(found, least))

    def require(self, mask: Array, fewest: int = 1) -> None:
        """Refuse a group of rows that is too small."""
        if (count := float(self.weights[mask].sum())) < fewest:
            which = f" with {self._name(mask)}" if not mask.all() else ""
            raise EmptyStratumError(
                f"The formula needs rows{which}, and {self.rows.name} have {f'only {count:g}' if count else 'none'}. "
                f"Learning from covariates takes at least {fewest}."
            )

    def _name(self, mask: Array) -> str:
        return self._names.get(_digest(mask)) or "the levels that the query names"

    def _all(self, among: Array | None) -> Array:
        return np.ones(self.n, bool) if among is None else among

    def _design(self, features: Sequence[str], at: Setting) -> Design:
        key = frozenset(features), frozenset(at.items())
        if key not in self._designs:
            self._designs[key] = Design(self.rows, sorted(set(features)), at)
        return self._designs[key]


def _digest(values: Array) -> bytes:
    return blake2b(np.packbits(values).tobytes() if values.dtype == bool else values.tobytes()).digest()
