"""All that two counter-models share: everything but the distribution of one noise variable, the pivot.

Each state of the pivot is a kind of unit: it says how the one or two variables that it feeds respond to their inputs.
Every other variable is a fixed function of its inputs that now and then slips, so that all data are positive.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from itertools import product
from math import ceil, prod
from typing import Any, NamedTuple

import numpy as np

from causalwidgets.identify.crux import Crux
from causalwidgets.numeric.contraction import Array, TooLargeError
from causalwidgets.numeric.model import Model, noise_name
from causalwidgets.numeric.tensors import Levels

_EVERY_KIND = 256  # up to so many kinds, all are used; beyond, a random sample
_MOST_KINDS = 2048
_MOST_INPUTS = 2**12  # combinations of one variable's inputs


class Style(NamedTuple):
    states: int  # the fewest that a variable of the crux has
    hidden: int  # the states of a confounder
    additive: bool  # each variable is the sum of its inputs, which loses nothing on the way; otherwise a random table


class Scaffold:
    def __init__(self, crux: Crux, levels: Levels, fed: tuple[str, ...], style: Style, seed: int) -> None:
        self.crux, self.levels, self.fed = crux, levels, fed
        self._rng = np.random.default_rng(seed)
        self.sizes = {variable: len(labels) for variable, labels in levels.items()}
        self._noise: dict[str, list[Fraction]] = {}
        self.states = dict(self.sizes)
        self.inputs: dict[str, list[str]] = {variable: [] for variable in levels}
        for cause, effect in crux.diagram.directed:
            self.inputs[effect].append(cause)
        for pair in crux.diagram.bidirected:
            if pair != fed:
                weights = [1] * style.hidden if style.additive else self._rng.integers(1, 4, style.hidden).tolist()
                name = self._add_noise(pair, [Fraction(weight, sum(weights)) for weight in weights])
                for variable in pair:
                    self.inputs[variable].append(name)
        self.slip = Fraction(1, 10 * ceil(len(crux.nodes) / 8))  # rarer in a long path, which must carry the gap
        self._mechanisms = {v: self._mechanism(v, style.additive) for v in levels if v not in fed}
        self.pivot = noise_name(fed, self.states)
        self.states[self.pivot] = 0

    def shape(self, variable: str) -> list[int]:
        shape = [self.states[name] for name in self.inputs[variable]]
        if prod(shape) > _MOST_INPUTS:
            raise TooLargeError(f"{variable} has too many causes.")
        return shape

    def kinds(self, constraints: int) -> list[Array]:
        """A table for each variable that the pivot feeds, with the kinds along its last axis.

        There are enough kinds that `constraints` equations on their shares leave some freedom.
        """
        shapes = [(self.sizes[variable], self.shape(variable)) for variable in self.fed]
        if prod(size ** prod(shape) for size, shape in shapes) <= _EVERY_KIND:
            every = product(*(product(range(size), repeat=prod(shape)) for size, shape in shapes))
            tables = [np.array(functions).T for functions in zip(*every, strict=True)]
        else:
            count = 32 + 2 * min(constraints, prod((size - 1) * prod(shape) + 1 for size, shape in shapes))
            if count > _MOST_KINDS:
                raise TooLargeError("The witness is too large.")
            tables = [self._rng.integers(size, size=(prod(shape), count)) for size, shape in shapes]
        return [table.reshape(*shape, -1) for table, (_, shape) in zip(tables, shapes, strict=True)]

    def model(self, kinds: Sequence[Array], shares: Array) -> Model:
        """The model with these shares of the kinds, in fractions if they are."""
        present = shares > 0
        return self._model([table[..., present] for table in kinds], shares[present], {}, self.pivot, self.levels)

    def probe(self, kinds: Sequence[Array]) -> Model:
        """A model of the crux alone, in which the pivot is a variable that can be set."""
        count = kinds[0].shape[-1]
        source = noise_name([self.pivot], self.states)
        extra = {self.pivot: {"inputs": [source], "table": np.arange(count)}}
        levels = {variable: self.levels[variable] for variable in self.crux.nodes} | {self.pivot: range(count)}
        return self._model(kinds, np.full(count, 1 / count), extra, source, levels)

    def _model(
        self, kinds: Sequence[Array], shares: Array, extra: dict[str, Any], source: str, levels: Levels
    ) -> Model:
        mechanisms = self._mechanisms | extra
        for variable, table in zip(self.fed, kinds, strict=True):
            mechanisms[variable] = {"inputs": [*self.inputs[variable], self.pivot], "table": table}
        mechanisms = {variable: mechanisms[variable] for variable in levels}
        used = {name for mechanism in mechanisms.values() for name in mechanism["inputs"]}
        noise = {name: np.array(weights, shares.dtype) for name, weights in self._noise.items() if name in used}
        sizes = {variable: len(labels) for variable, labels in levels.items()}
        return Model(sizes, {source: shares} | noise, mechanisms, levels)

    def _add_noise(self, variables: Sequence[str], weights: list[Fraction]) -> str:
        name = noise_name(variables, self.states)
        self._noise[name], self.states[name] = weights, len(weights)
        return name

    def _mechanism(self, variable: str, additive: bool) -> dict[str, Any]:
        size, shape = self.sizes[variable], self.shape(variable)
        if additive or (len(shape) == 1 and shape[0] <= size) or not shape:
            usual = np.indices(shape).sum(axis=0)
        else:
            usual = self._rng.permutation(prod(shape)).reshape(shape)
        # Slips of different lengths differ in chance, so that one value of an effect tells all of its cause's apart.
        slips = [self.slip * Fraction(2 * step, size * (size - 1)) for step in range(1, size)]
        weights = [1 - self.slip, *slips] if shape else [Fraction(1, size)] * size
        inputs = [*self.inputs[variable], self._add_noise([variable], weights)]
        return {"inputs": inputs, "table": (np.asarray(usual)[..., None] + np.arange(size)) % size}
