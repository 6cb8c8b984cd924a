"""The parts that a model is made from, each checked as it is read."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from math import isclose, isfinite
from numbers import Integral, Rational, Real
from typing import Any, NamedTuple

import numpy as np

from causalwidgets.errors import CausalError
from causalwidgets.numeric.contraction import Array
from causalwidgets.numeric.tensors import Label, Levels
from causalwidgets.numeric.worlds import Mechanism
from causalwidgets.syntax.tokens import clip


class Parts(NamedTuple):
    """The arguments of `Model`."""

    sizes: Mapping[str, int]
    noise: Mapping[str, Sequence[Any] | Array]
    mechanisms: Mapping[str, Mapping[str, Any]]
    levels: Levels | None


def by_name(argument: str, items: object) -> Mapping[str, Any]:
    if not isinstance(items, Mapping):
        raise CausalError(f"{argument} must be a dictionary by name, not {type(items).__name__}.")
    read_names(argument, list(items))
    return items


def read_names(argument: str, names: object) -> tuple[str, ...]:
    """One name, or several."""
    found: list[Any] = list(names) if isinstance(names, Iterable) and not isinstance(names, str) else [names]
    for name in found:
        if not (isinstance(name, str) and name):
            raise CausalError(f"{argument} has {clip(repr(name))}, but a name is text that is not empty.")
    return tuple(sorted(found, key=str) if isinstance(names, set | frozenset) else found)


def generator(seed: int | None) -> np.random.Generator:
    if seed is not None and not (isinstance(seed, Integral) and seed >= 0):
        raise CausalError(f"The seed must be a whole number, 0 or more, not {seed!r}.")
    return np.random.default_rng(seed)


def as_label(value: object) -> Label | None:
    """The value as a query would name it, if one can. True and False are 1 and 0."""
    if isinstance(value, str):
        return str(value)
    if isinstance(value, Integral | np.bool_):
        return int(value)
    return float(value) if isinstance(value, Real) and isfinite(value) else None


def read_levels(levels: object) -> dict[str, tuple[Label, ...]]:
    found = {}
    for name, values in by_name("levels", {} if levels is None else levels).items():
        if isinstance(values, str | set | frozenset) or not isinstance(values, Iterable):
            raise CausalError(f"The levels of {name} must be a list, not {clip(repr(values))}.")
        labels = [as_label(value) for value in values]
        if None in labels:
            raise CausalError(f"Each level of {name} must be text or a finite number.")
        found[name] = tuple(label for label in labels if label is not None)
    return found


def read_size(variable: str, size: object) -> int:
    if not isinstance(size, Integral) or int(size) < 1:
        raise CausalError(f"The number of states of {variable} must be a whole number above 0, not {size!r}.")
    return int(size)


def read_noise(name: str, weights: object) -> Array:
    """Floats, or else objects: fractions and sympy expressions."""
    array = np.array(weights, dtype=object)
    symbolic = [weight for weight in array.flat if not isinstance(weight, Real)]
    if array.ndim != 1 or not all(hasattr(weight, "as_coeff_Add") for weight in symbolic):
        raise CausalError(f"The noise {name} must be a list of probabilities.")
    if all(isinstance(weight, Rational) for weight in array):
        array = np.array([Fraction(int(w.numerator), int(w.denominator)) for w in array], dtype=object)
        whole = array.sum() == 1
    elif symbolic:
        rest = (array.sum() - 1).simplify()
        whole = rest.is_comparable and abs(rest) < 1e-9
    else:
        array = array.astype(float)
        whole = isclose(array.sum(), 1, abs_tol=1e-9)
    if not whole or any(weight < 0 if isinstance(weight, Real) else weight.is_negative for weight in array):
        raise CausalError(f"The probabilities of the noise {name} must not be negative, and must add up to 1.")
    return array


def read_mechanism(variable: str, plain: object, states: Mapping[str, int]) -> Mechanism:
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
