"""Arrays with named axes, and sums of their products.

NaN marks an undefined value, such as a conditional probability whose condition never holds. Zero times it is zero.
Arrays of objects (fractions, sympy expressions) stay exact.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from fractions import Fraction
from math import prod
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from opt_einsum.paths import greedy

from causalwidgets.bits import linked, mask_of
from causalwidgets.errors import CausalError

Array = NDArray[Any]
MAX_CELLS = 2**24  # in any one table
OVERHEAD = 5000  # what handling one more table costs, in cells
_left: ContextVar[float] = ContextVar("left", default=float("inf"))


class TooLargeError(CausalError):
    """A computation that would not fit in memory."""


class OutOfWorkError(CausalError):
    """A computation that has used up its `allowance`."""


@contextmanager
def allowance(cells: int) -> Iterator[None]:
    """Within it, `OutOfWorkError` ends any computation once they have handled this many cells in all."""
    token = _left.set(cells)
    try:
        yield
    finally:
        _left.reset(token)


def spend(cells: int) -> None:
    """Count work against the `allowance`, if there is one."""
    _left.set(_left.get() - cells)
    if _left.get() < 0:
        raise OutOfWorkError("The limit on work was reached.")


@dataclass(frozen=True, slots=True, eq=False)
class Tensor:
    """An array with a name for each axis."""

    axes: tuple[str, ...]
    array: Array

    def along(self, axes: Sequence[str]) -> Array:
        """The array with its axes in this order. One that it lacks has length 1, so that it broadcasts."""
        sizes = sizes_of([self])
        moved = self.array.transpose([self.axes.index(axis) for axis in axes if axis in sizes])
        return moved.reshape([sizes.get(axis, 1) for axis in axes])

    def at(self, positions: Mapping[str, int]) -> Any:
        """The entry at a position on each axis."""
        return self.array.item(*(positions[axis] for axis in self.axes))


class Operation(NamedTuple):
    kind: Literal["product", "ratio", "add"]  # a product is summed over the axes that its result lacks
    inputs: Sequence[Tensor]
    result: Tensor


_tape: ContextVar[list[Operation] | None] = ContextVar("tape", default=None)


@contextmanager
def recording() -> Iterator[list[Operation]]:
    """The arithmetic that is done within it, in order."""
    tape: list[Operation] = []
    token = _tape.set(tape)
    try:
        yield tape
    finally:
        _tape.reset(token)


def _recorded(kind: Literal["product", "ratio", "add"], inputs: Sequence[Tensor], result: Tensor) -> Tensor:
    if (tape := _tape.get()) is not None:
        tape.append(Operation(kind, inputs, result))
    return result


def select(array: Array, indices: Sequence[str | int]) -> Tensor:
    """For each axis, give it a name or take one position on it. Axes of the same name leave their diagonal.

    >>> select(np.arange(8).reshape(2, 2, 2), ["x", 1, "x"])
    Tensor(axes=('x',), array=array([2, 7]))
    """
    names = [index for index in indices if isinstance(index, str)]
    axes = tuple(dict.fromkeys(names))
    array = array[(*(slice(None) if isinstance(index, str) else index for index in indices), ...)]
    if len(axes) < len(names):
        array = np.einsum(array, [axes.index(name) for name in names], list(range(len(axes))))
    return Tensor(axes, array)


def sizes_of(tensors: Iterable[Tensor]) -> dict[str, int]:
    return {axis: size for tensor in tensors for axis, size in zip(tensor.axes, tensor.array.shape, strict=True)}


def check_size(sizes: Iterable[int]) -> None:
    """Refuse a table of this shape if it is too large."""
    shape = list(sizes)
    if prod(shape) > MAX_CELLS:
        raise TooLargeError(
            f"This needs a table over {len(shape)} variables at once, with more than the limit of {MAX_CELLS:,} cells."
        )


def undefined(array: Array) -> NDArray[np.bool_]:
    return np.asarray(array != array)


def divide(top: Tensor, bottom: Tensor) -> Tensor:
    """The ratio, which is undefined where the divisor is zero."""
    axes, (above, below) = _aligned([top, bottom])
    missing = undefined(below) | (below == 0)
    below = np.where(missing, 1, below)
    if object in (above.dtype, below.dtype):
        below = np.asarray(below * Fraction(1), dtype=object)  # int / int would be a float
    return _recorded("ratio", (top, bottom), Tensor(axes, _marked(defined(above) / below, missing | undefined(above))))


def add(terms: Sequence[Tensor]) -> Tensor:
    axes, arrays = _aligned(terms)
    total = _marked(sum(map(defined, arrays)), sum(map(undefined, arrays)) > 0)
    return _recorded("add", terms, Tensor(axes, total))


def eliminate(factors: Iterable[Tensor], over: Collection[str]) -> list[Tensor]:
    """Factors whose product is that of the given ones, summed over some axes. What need not meet stays apart."""
    number = {axis: place for place, axis in enumerate(over)}
    groups = linked((mask_of(number[axis] for axis in factor.axes if axis in number), factor) for factor in factors)
    return [contract(group, number) if summed else group[0] for summed, group in groups]


def contract(factors: Sequence[Tensor], over: Collection[str] = ()) -> Tensor:
    """The product of the factors, summed over some of their axes. It is refused before any arithmetic is done."""
    pending = list(factors)
    while len(pending) < 2:
        pending.append(Tensor((), np.array(1)))
    for positions, summed in _plan(pending, over):
        a, b = (pending.pop(position) for position in positions)
        pending.append(_recorded("product", (a, b), _pair(a, b, summed)))
    return pending[0]


def _plan(factors: Sequence[Tensor], over: Collection[str]) -> list[tuple[list[int], set[str]]]:
    """Which two factors to multiply next, and the axes that can then be summed. Their product goes last."""
    spend(OVERHEAD * len(factors))
    sizes = sizes_of(factors)
    check_size(size for axis, size in sizes.items() if axis not in over)
    number = {axis: place for place, axis in enumerate(sizes)}  # the order of a set of strings varies between runs
    path = [(0, 1)]
    if len(factors) > 2:
        inputs = [frozenset(map(number.__getitem__, factor.axes)) for factor in factors]
        output = frozenset(number[axis] for axis in sizes if axis not in over)
        path = greedy(inputs, output, dict(enumerate(sizes.values())))
    pending = [set(factor.axes) for factor in factors]
    uses = Counter(axis for axes in pending for axis in axes)
    plan = []
    for step in path:
        positions = sorted(step, reverse=True)
        a, b = (pending.pop(position) for position in positions)
        uses.subtract(a & b)
        summed = {axis for axis in a | b if uses[axis] == 1 and axis in over}
        pending.append((a | b) - summed)
        check_size(sizes[axis] for axis in pending[-1])
        plan.append((positions, summed))
    return plan


def _pair(a: Tensor, b: Tensor, summed: set[str]) -> Tensor:
    """One product of stacked matrices."""
    sizes = sizes_of([a, b])
    shared = [axis for axis in a.axes if axis in b.axes]
    stack, inner = [axis for axis in shared if axis not in summed], [axis for axis in shared if axis in summed]
    rows, columns = ([axis for axis in t.axes if axis not in shared and axis not in summed] for t in (a, b))

    spend(a.array.size + b.array.size + prod(sizes[axis] for axis in (*stack, *rows, *columns)))

    def matrices(tensor: Tensor, array: Array, *groups: list[str]) -> Array:
        alone = [axis for axis in tensor.axes if axis in summed and axis not in shared]
        moved = array.transpose([tensor.axes.index(axis) for group in (*groups, alone) for axis in group])
        moved = moved.reshape([prod(sizes[axis] for axis in group) for group in (*groups, alone)])
        return np.asarray(moved.sum(-1)) if alone else moved[..., 0]

    def multiply(first: Array, second: Array) -> Array:
        left, right = matrices(a, first, stack, rows, inner), matrices(b, second, stack, inner, columns)
        return np.asarray(left @ right if inner else left * right)

    missing_a, missing_b = undefined(a.array), undefined(b.array)
    if missing_a.any() or missing_b.any():
        missing = multiply(missing_a, np.asarray(b.array != 0)) + multiply(np.asarray(a.array != 0), missing_b)
        array = _marked(multiply(defined(a.array), defined(b.array)), missing > 0)
    else:
        array = multiply(a.array, b.array)
    axes = (*stack, *rows, *columns)
    return Tensor(axes, array.reshape([sizes[axis] for axis in axes]))


def _aligned(tensors: Sequence[Tensor]) -> tuple[tuple[str, ...], list[Array]]:
    sizes = sizes_of(tensors)
    check_size(sizes.values())
    spend(len(tensors) * prod(sizes.values()))
    axes = tuple(sizes)
    return axes, [tensor.along(axes) for tensor in tensors]


def defined(array: Array) -> Array:
    return np.where(undefined(array), 0, array)


def _marked(array: Any, missing: Any) -> Array:
    return np.where(missing, np.nan, array) if np.any(missing) else np.asarray(array)
