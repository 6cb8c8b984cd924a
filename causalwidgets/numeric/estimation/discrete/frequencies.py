"""A formula at the frequencies in the data, and how its value depends on each of its terms."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from causalwidgets.expr.plain import Plain
from causalwidgets.numeric.contraction import Operation, Tensor, contract, defined, recording, undefined
from causalwidgets.numeric.data import Source, Tallies
from causalwidgets.numeric.estimation.discrete.occupied import bundled
from causalwidgets.numeric.estimation.discrete.terms import Term
from causalwidgets.numeric.tensors import evaluate

SourceMap = Mapping[frozenset[str], Source]  # a source for each set of variables in a do()


def plug_in(plain: Plain, tallies: Tallies, sources: SourceMap) -> Tensor:
    """The formula's value, which is NaN where it needs an empty stratum."""
    return Evaluation(plain, tallies, sources).value


class Evaluation:
    """`value` has an axis for each free symbol. A mean of a variable in `origins` is measured from there."""

    def __init__(
        self, plain: Plain, tallies: Tallies, sources: SourceMap, origins: Mapping[str, float] | None = None
    ) -> None:
        plain, bundles = bundled(plain, tallies, sources)
        terms: dict[str, Term] = {}

        def leaf(node: Plain) -> Tensor:
            if (key := repr(node)) not in terms:
                origin = (origins or {}).get(node.get("variable", ""), 0.0)
                terms[key] = Term(node, sources[frozenset(node["do"])], tallies, bundles, origin)
            return terms[key].table

        with recording() as self._tape:
            self.value = evaluate(plain, leaf, tallies.levels)
        self.terms = list(terms.values())
        self._varying = {term.table for term in self.terms}
        for operation in self._tape:
            if not self._varying.isdisjoint(operation.inputs):
                self._varying.add(operation.result)

    def slopes(self, weights: Tensor) -> dict[Term, Tensor]:
        """The derivatives of a weighted sum of the value's entries, with respect to each term's entries."""
        return self._backwards(weights, blame=False)

    def causes(self, entries: Tensor) -> dict[Term, Tensor]:
        """The undefined entries of the terms that make the marked entries of the value undefined."""
        return self._backwards(entries, blame=True)

    def _backwards(self, start: Tensor, blame: bool) -> dict[Term, Tensor]:
        found = {self.value: start}
        for operation in reversed(self._tape):
            if (above := found.pop(operation.result, None)) is None:
                continue
            for place, below in enumerate(operation.inputs):
                if below not in self._varying:
                    continue
                factor = _reach(operation, place) if blame else _partial(operation, place)
                over = [axis for axis in dict.fromkeys(above.axes + factor.axes) if axis not in below.axes]
                part = np.broadcast_to(contract([above, factor], over).along(below.axes), below.array.shape)
                total = part + found[below].array if below in found else part
                found[below] = Tensor(below.axes, 1.0 * (undefined(below.array) & (total > 0)) if blame else total)
        return {term: found[term.table] for term in self.terms if term.table in found}


def _partial(operation: Operation, place: int) -> Tensor:
    """The derivative of an operation's result with respect to one input. What is undefined has no part in the value."""
    if operation.kind == "add":
        return Tensor((), np.array(1.0))
    if operation.kind == "product":
        other = operation.inputs[1 - place]
        return Tensor(other.axes, defined(other.array))
    result, bottom = operation.result, operation.inputs[1]
    divisor = defined(bottom.along(result.axes))
    slope = (-defined(result.array) if place else 1) / np.where(divisor == 0, np.inf, divisor)
    return Tensor(result.axes, np.broadcast_to(slope, result.array.shape))


def _reach(operation: Operation, place: int) -> Tensor:
    """One where an undefined input makes the result undefined, and zero elsewhere."""
    if operation.kind != "product":
        return Tensor((), np.array(1.0))
    other = operation.inputs[1 - place]
    return Tensor(other.axes, 1.0 * (other.array != 0))
