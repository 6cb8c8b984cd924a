"""Two models with the same data and different answers."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from causalwidgets.expr.plain import Plain
from causalwidgets.identify.answer import Answer
from causalwidgets.numeric.exhibit import exhibit
from causalwidgets.numeric.model import Model
from causalwidgets.numeric.scaffold import Scaffold
from causalwidgets.numeric.tensors import Label
from causalwidgets.report.blocks import Report
from causalwidgets.report.printing import Reported

_ROUNDING = 1e-8  # a smaller gap, relative to the answers, proves nothing in floats


class Difference(NamedTuple):
    """The query's value in each model, at some values of its symbols."""

    at: Mapping[str, Label]
    first: Fraction | float
    second: Fraction | float


class Counterexample(Reported):
    """A pair of `Model`s of the observed variables: `first, second = result.counterexample()`.

    Each available distribution is positive, and the same in both. `differences` lists where the query is not.
    """

    def __init__(
        self, answer: Answer, scaffold: Scaffold, models: tuple[Model, Model], question: Plain, at: Mapping[str, Label]
    ) -> None:
        self._answer, self._scaffold, self.models = answer, scaffold, models
        first, second = (model.evaluate(question, at) for model in models)
        others = second.along(first.axes)
        self.compared = 0
        self.differences: list[Difference] = []
        for place in np.ndindex(first.array.shape):
            variables = (question["symbols"][axis] for axis in first.axes)
            labels = (scaffold.levels[variable][state] for variable, state in zip(variables, place, strict=True))
            values = dict(at) | dict(zip(first.axes, labels, strict=True))
            if all(values[a] != values[b] for a, b in question.get("distinct", ())):
                self.compared += 1
                a, b = first.array.item(*place), others.item(*place)
                if abs(a - b) > _ROUNDING * (abs(a) + abs(b)) + 1e-13 * (len(answer.summands) > 1):
                    self.differences.append(Difference(values, a, b))

    def report(self) -> Report:
        return exhibit(self._answer, self._scaffold, self.models, self.differences)

    def __iter__(self) -> Iterator[Model]:
        return iter(self.models)

    def __getitem__(self, index: int) -> Model:
        return self.models[index]

    def __len__(self) -> int:
        return 2
