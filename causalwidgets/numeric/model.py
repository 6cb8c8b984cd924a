"""A discrete structural causal model, in which any formula has an exact value."""

from __future__ import annotations

from collections.abc import Container, Mapping, Sequence
from graphlib import CycleError as GraphCycleError
from graphlib import TopologicalSorter
from math import isclose, prod
from numbers import Integral, Real
from typing import Any, Self

import numpy as np

from causalwidgets.bits import bits
from causalwidgets.errors import CausalError, CycleError
from causalwidgets.expr.formula import Formula
from causalwidgets.expr.plain import Plain
from causalwidgets.graph.diagram import Diagram
from causalwidgets.numeric.contraction import Array, Tensor, TooLargeError
from causalwidgets.numeric.tensors import Label, Levels, evaluate, mentions
from causalwidgets.numeric.worlds import Mechanism, Worlds

VERSION = 1
MAX_TABLE = 2**17  # probabilities of one variable given its causes, in a random model
_SHALLOW = 10  # arrows in a path along which an effect stays far above rounding


class Model:
    """Variables with states 0, 1, ..., each a function of other variables and of independent noise.

    `noise` gives each noise variable's probabilities: floats, or fractions or sympy expressions for exact results.
    A mechanism has `inputs` and a `table` of states, with an axis for each input. `levels` may give a variable's
    states other names, such as "placebo" and "drug", which formulas then use.

    >>> from fractions import Fraction
    >>> coin = Model({"X": 2}, {"U": [Fraction(1, 3), Fraction(2, 3)]}, {"X": {"inputs": ["U"], "table": [1, 0]}})
    >>> mean = {"op": "mean", "variable": "X", "given": {}, "do": {}}
    >>> coin.evaluate({"root": 0, "symbols": {}, "nodes": [mean]}).at({})
    Fraction(1, 3)
    """

    sizes: dict[str, int]
    noise: dict[str, Array]
    mechanisms: dict[str, Mechanism]
    levels: dict[str, tuple[Label, ...]]

    def __init__(
        self,
        sizes: Mapping[str, int],
        noise: Mapping[str, Sequence[Any] | Array],
        mechanisms: Mapping[str, Mapping[str, Any]],
        levels: Levels | None = None,
    ) -> None:
        self.sizes = {variable: _size(variable, size) for variable, size in sizes.items()}
        self.noise = {name: _distribution(name, weights) for name, weights in noise.items()}
        if both := [name for name in noise if name in sizes]:
            raise CausalError(f"{both[0]} is both a variable and noise.")
        if unknown := [name for name in (*mechanisms, *(levels or {})) if name not in sizes]:
            raise CausalError(f"The model gives no size for {unknown[0]}.")
        states = self.sizes | {name: len(weights) for name, weights in self.noise.items()}
        self.mechanisms = {variable: _mechanism(variable, mechanisms.get(variable), states) for variable in sizes}
        try:
            TopologicalSorter({variable: rule.inputs for variable, rule in self.mechanisms.items()}).prepare()
        except GraphCycleError as error:
            raise CycleError(error.args[1][:-1]) from None
        self.levels = {v: tuple((levels or {}).get(v, range(size))) for v, size in self.sizes.items()}
        for variable, labels in self.levels.items():
            if not len(labels) == len(set(labels)) == sizes[variable]:
                raise CausalError(f"{variable} needs {sizes[variable]} different levels, one for each state.")

    @classmethod
    def random(
        cls, diagram: Diagram, seed: int = 0, sizes: int | Mapping[str, int] = 2, levels: Levels | None = None
    ) -> Self:
        """A model of the graph in which every variable can take every state, whatever its causes are.

        A variable has a state for each of its `levels`, or else as many as `sizes` says, or else two.
        Latent nodes are variables like any other, and each bidirected edge is a binary noise variable.
        The longer the graph's paths, the less noise there is, so that an effect still shows at their far end.
        """
        rng = np.random.default_rng(seed)
        given = dict(sizes) if isinstance(sizes, Mapping) else dict.fromkeys(diagram.nodes, sizes)
        given |= {variable: len(labels) for variable, labels in (levels or {}).items()}
        if unknown := [name for name in given if name not in diagram.whole.index]:
            raise CausalError(f"The graph has no variable {unknown[0]}.")
        counts = {variable: _size(variable, given.get(variable, 2)) for variable in diagram.nodes}
        states = dict(counts)
        inputs: dict[str, list[str]] = {variable: [] for variable in counts}
        noise: dict[str, Array] = {}

        def feed(variables: Sequence[str], weights: Array) -> None:
            name = noise_name(variables, states)
            noise[name], states[name] = weights / weights.sum(), len(weights)
            for variable in variables:
                inputs[variable].append(name)

        for cause, effect in diagram.directed:
            inputs[effect].append(cause)
        parents = {variable: len(causes) for variable, causes in inputs.items()}
        calm = max(1, _depth(diagram) / _SHALLOW)  # how much likelier the first state of all noise is made
        for pair in diagram.bidirected:
            feed(pair, rng.uniform(1, 2, 2) * [calm, 1])
        mechanisms = {}
        for variable, size in counts.items():
            shape = [states[name] for name in inputs[variable]]
            if prod(shape) * size > MAX_TABLE:
                raise TooLargeError(
                    f"A random model cannot hold {variable}: with {size} states and {len(shape)} parents and "
                    f"confounders, its table passes the limit of {MAX_TABLE:,} probabilities."
                )
            weights = rng.uniform(1, 2, size + 3)
            weights[0] = weights[1:].sum() * rng.uniform(1.5, 3) * calm
            feed([variable], weights)
            table = _random_table(rng, shape, size, len(weights), parents[variable] if calm > 1 else 0)
            mechanisms[variable] = {"inputs": inputs[variable], "table": table}
        return cls(counts, noise, mechanisms, levels)

    @classmethod
    def from_dict(cls, plain: Plain) -> Self:
        keys = ("sizes", "noise", "mechanisms")
        if not (isinstance(plain, Mapping) and all(isinstance(plain.get(key), Mapping) for key in keys)):
            raise CausalError("A model is a dictionary that holds three others: sizes, noise and mechanisms.")
        if plain.get("version", VERSION) != VERSION:
            raise CausalError(f"The model has version {plain['version']!r}, and only version {VERSION} can be read.")
        return cls(plain["sizes"], plain["noise"], plain["mechanisms"], plain.get("levels"))

    def to_dict(self) -> Plain:
        """Plain data. It has `levels` only where some states have other names."""
        plain: Plain = {
            "version": VERSION,
            "sizes": dict(self.sizes),
            "noise": {name: weights.tolist() for name, weights in self.noise.items()},
            "mechanisms": {
                v: {"inputs": list(m.inputs), "table": m.table.tolist()} for v, m in self.mechanisms.items()
            },
        }
        named = {v: list(labels) for v, labels in self.levels.items() if labels != tuple(range(len(labels)))}
        return plain | ({"levels": named} if named else {})

    def evaluate(self, formula: Formula | Plain, at: Mapping[str, Label] | None = None) -> Tensor:
        """A formula's value, with an axis for each free symbol that `at` gives no value. NaN is undefined."""
        plain = formula.to_dict() if isinstance(formula, Formula) else formula
        named = [variable for node in plain["nodes"] for variable, _ in mentions(node) if variable]
        if unknown := [variable for variable in (*named, *plain["symbols"].values()) if variable not in self.sizes]:
            raise CausalError(f"The model has no variable {unknown[0]}.")
        return evaluate(plain, Worlds(self.mechanisms, self.noise, self.levels).table, self.levels, at)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Model) and self.to_dict() == other.to_dict()

    def __repr__(self) -> str:
        return f"<Model of {', '.join(self.sizes)}>"


def _depth(diagram: Diagram) -> int:
    """The number of arrows in the longest directed path."""
    depths: list[int] = []
    for parents in diagram.whole.parents:
        depths.append(max((depths[parent] + 1 for parent in bits(parents)), default=0))
    return max(depths, default=0)


def noise_name(variables: Sequence[str], taken: Container[str]) -> str:
    name = "U_" + "_".join(variables)
    while name in taken:
        name += "'"
    return name


def _random_table(rng: np.random.Generator, shape: list[int], size: int, noise: int, carried: int) -> Array:
    """Each row holds every state. Under the first state of the noise, the likeliest, each input matters.

    There the state is the sum of the first `carried` inputs whenever the others are 0, which loses none of them.
    """
    for _ in range(20):
        usual = rng.integers(size, size=shape)
        if carried:
            usual.reshape(*shape[:carried], -1)[..., 0] = np.indices(shape[:carried]).sum(0) % size
        if all(np.diff(usual, axis=axis).any() for axis in range(len(shape))):
            break
    shifts = rng.integers(size, size=[*shape, noise])
    shifts[..., :size] = np.arange(size)
    shifts[..., 1:] = rng.permuted(shifts[..., 1:], axis=-1)
    return np.asarray((usual[..., None] + shifts) % size)


def _size(variable: str, size: object) -> int:
    if not isinstance(size, Integral) or int(size) < 1:
        raise CausalError(f"The number of states of {variable} must be a whole number above 0, not {size!r}.")
    return int(size)


def _distribution(name: str, weights: Sequence[Any] | Array) -> Array:
    array = np.array(weights, dtype=object)
    numbers = [weight for weight in array.flat if isinstance(weight, Real)]
    symbolic = [weight for weight in array.flat if not isinstance(weight, Real)]
    if array.ndim != 1 or not all(hasattr(weight, "free_symbols") for weight in symbolic):
        raise CausalError(f"The noise {name} must be a list of probabilities.")
    if any(weight < 0 for weight in numbers) or not (symbolic or isclose(array.sum(), 1, abs_tol=1e-9)):
        raise CausalError(f"The probabilities of the noise {name} must not be negative, and must add up to 1.")
    return array.astype(float) if not symbolic and any(isinstance(weight, float) for weight in numbers) else array


def _mechanism(variable: str, plain: object, states: Mapping[str, int]) -> Mechanism:
    if not (isinstance(plain, Mapping) and isinstance(plain.get("inputs"), list | tuple) and "table" in plain):
        raise CausalError(f"{variable} needs a mechanism, with a list of inputs and a table.")
    inputs = tuple(plain["inputs"])
    if unknown := [name for name in inputs if not (isinstance(name, str) and name in states)]:
        raise CausalError(f"{variable} has the input {unknown[0]}, which is neither a variable nor noise.")
    shape = tuple(states[name] for name in inputs)
    fault = CausalError(f"The table of {variable} must have the shape {shape}, and hold 0 to {states[variable] - 1}.")
    try:
        table = np.array(plain["table"])
    except ValueError:
        raise fault from None
    if table.shape != shape or table.dtype.kind not in "biu" or table.min() < 0 or table.max() >= states[variable]:
        raise fault
    return Mechanism(inputs, table.astype(int))
