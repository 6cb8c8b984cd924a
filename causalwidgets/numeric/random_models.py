"""Random mechanisms for a graph."""

from __future__ import annotations

from collections.abc import Container, Mapping, Sequence
from math import prod

import numpy as np

from causalwidgets.bits import bits
from causalwidgets.errors import CausalError
from causalwidgets.graph.diagram import Diagram
from causalwidgets.numeric.contraction import Array, TooLargeError
from causalwidgets.numeric.model_parts import Parts, generator, read_levels, read_size
from causalwidgets.numeric.tensors import Levels

MAX_TABLE = 2**17  # probabilities of one variable given its causes, in a random model
_SHALLOW = 10  # arrows in a path along which an effect stays far above rounding


def random_parts(diagram: Diagram, seed: int, sizes: int | Mapping[str, int], levels: Levels | None) -> Parts:
    rng = generator(seed)
    levels = read_levels(levels)
    given = dict(sizes) if isinstance(sizes, Mapping) else dict.fromkeys(diagram.nodes, sizes)
    given |= {variable: len(labels) for variable, labels in levels.items()}
    if unknown := [name for name in given if name not in diagram.whole.index]:
        raise CausalError(f"The graph has no variable {unknown[0]}.")
    counts = {variable: read_size(variable, given.get(variable, 2)) for variable in diagram.nodes}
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
    return Parts(counts, noise, mechanisms, levels)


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
