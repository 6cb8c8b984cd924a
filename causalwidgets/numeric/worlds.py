"""Probabilities and means in a model, across any worlds: a twin network of only the ancestors that they need."""

from __future__ import annotations

from collections import Counter
from collections.abc import Generator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from causalwidgets.expr.plain import Plain
from causalwidgets.expr.traverse import fold
from causalwidgets.numeric.contraction import (
    OVERHEAD,
    Array,
    Tensor,
    check_size,
    contract,
    divide,
    eliminate,
    select,
    spend,
)
from causalwidgets.numeric.tensors import Levels, amounts, index, same

_Index = str | int  # an axis, or one state
_Event = tuple[str, _Index, _Index]  # a variable, its response, and the value that this takes
_HIDDEN = "\0"  # starts the name of an axis that is not a symbol
_MEAN = _HIDDEN + "mean"


class Mechanism(NamedTuple):
    inputs: tuple[str, ...]
    table: Array


class Worlds:
    """A response is a variable under one setting of its inputs, so worlds share all that their settings leave alike."""

    def __init__(self, mechanisms: Mapping[str, Mechanism], noise: Mapping[str, Array], levels: Levels) -> None:
        self._mechanisms, self._levels = mechanisms, levels
        self._noise = {f"{_HIDDEN}noise {name}": weights for name, weights in noise.items()}
        self._dtype = object if any(weights.dtype == object for weights in noise.values()) else float
        self._axes: dict[tuple[str, tuple[_Index, ...]], str] = {}
        self._responses: dict[str, tuple[str, tuple[_Index, ...]]] = {}
        self._joints: dict[frozenset[_Event], list[Tensor]] = {}

    def table(self, node: Plain) -> list[Tensor]:
        """Factors whose product is the value of a p, mean, counterfactual or expectation node."""
        known: dict[int, _Index] = {}
        symbols: dict[str, int] = {}

        def value(variable: str, item: str | Plain) -> _Index:
            if isinstance(item, str):
                symbols[item] = len(self._levels[variable])
            elif "world" in item:
                if id(item) not in known:
                    known[id(item)] = self._respond([item["variable"]], settings(item["world"]))[0]
                return known[id(item)]
            return index(variable, item, self._levels)

        def settings(world: Plain) -> dict[str, _Index]:
            return {variable: value(variable, item) for variable, item in world.items()}

        def events(part: Plain | list[list[Plain]]) -> list[_Event]:
            if isinstance(part, list):
                return [(t["variable"], value(t["variable"], t), value(t["variable"], item)) for t, item in part]
            responses = self._respond(list(part), settings(node["do"]))
            return list(zip(part, responses, settings(part).values(), strict=True))

        given = events(node["given"])
        if "of" in node:
            factors = self._joint(events(node["of"]) + given)
        else:
            term = node.get("term") or {"variable": node["variable"], "world": node["do"]}
            variable = term["variable"]
            weights = Tensor((_MEAN,), amounts(variable, self._levels[variable]))
            factors = eliminate([weights, *self._joint([(variable, value(variable, term), _MEAN), *given])], [_MEAN])
        if given:
            factors = [_quotient(factors, self._joint(given))]
        present = {axis for factor in factors for axis in factor.axes}
        return factors + [Tensor((s,), np.ones(size, self._dtype)) for s, size in symbols.items() if s not in present]

    def _respond(self, variables: Sequence[str], world: Mapping[str, _Index]) -> list[_Index]:
        """What the variables come to when those in `world` are set."""
        found = dict(world)

        def visit(name: str) -> Generator[str, _Index, _Index]:
            if name not in found:
                if name not in self._mechanisms:
                    return f"{_HIDDEN}noise {name}"
                inputs = []
                for cause in self._mechanisms[name].inputs:
                    inputs.append((yield cause))  # noqa: PERF401
                response = name, tuple(inputs)
                axis = found[name] = self._axes.setdefault(response, f"{_HIDDEN}{len(self._axes)}")
                self._responses[axis] = response
            return found[name]

        return [fold(variable, visit) for variable in variables]

    def _joint(self, events: list[_Event]) -> list[Tensor]:
        key = frozenset(events)
        if key not in self._joints:
            self._joints[key] = self._factors(events)
        return self._joints[key]

    def _factors(self, events: list[_Event]) -> list[Tensor]:
        """Factors whose product is the probability of the events."""
        factors = []
        seen: dict[_Index, _Index] = {}
        for variable, response, value in events:
            if response in self._responses and response not in seen:
                seen[response] = value
            else:
                equal = same(self._levels[variable], self._levels[variable]).astype(self._dtype)
                factors.append(select(equal, [seen.get(response, response), value]))
        needed = [axis for axis in seen if isinstance(axis, str)]
        uses = Counter(needed)
        for axis in needed:
            for cause in self._responses[axis][1] if axis in self._responses else ():
                if isinstance(cause, str) and cause.startswith(_HIDDEN):
                    needed += [] if uses[cause] else [cause]
                    uses[cause] += 1
        for axis in sorted(needed):
            if axis in self._responses:
                factors.append(self._conditional(axis, seen, uses))
            elif uses[axis] > 1:
                factors.append(Tensor((axis,), self._noise[axis]))
        return eliminate(factors, [axis for axis in needed if axis not in seen])

    def _conditional(self, axis: str, seen: Mapping[_Index, _Index], uses: Mapping[str, int]) -> Tensor:
        """A response's distribution given its inputs, with the noise that feeds nothing else summed out."""
        variable, inputs = self._responses[axis]
        table = select(self._mechanisms[variable].table, [seen.get(cause, cause) for cause in inputs])
        size = len(self._levels[variable])
        check_size([*table.array.shape, size])
        spend(OVERHEAD + table.array.size * size)
        indicator = np.eye(size, dtype=self._dtype)[table.array]
        axes = list(table.axes)
        for name in table.axes:
            if name in self._noise and uses[name] == 1:
                indicator = np.moveaxis(indicator, axes.index(name), -1) @ self._noise[name]
                axes.remove(name)
        return select(indicator, [*axes, seen.get(axis, axis)])


def _quotient(top: list[Tensor], bottom: list[Tensor]) -> Tensor:
    """The ratio of two products. A factor of both that is nowhere zero cancels, which keeps the table small."""
    above, below = list(top), []
    for factor in bottom:
        twins = [other for other in above if other.axes == factor.axes and np.array_equal(other.array, factor.array)]
        if twins and np.all(factor.array != 0):
            above.remove(twins[0])
        else:
            below.append(factor)
    return divide(contract(above), contract(below))
