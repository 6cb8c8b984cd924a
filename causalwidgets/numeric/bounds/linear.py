"""The range of a query over the distributions of response types that fit the data."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from causalwidgets.bits import bits
from causalwidgets.derivation.words import listed
from causalwidgets.errors import CausalError
from causalwidgets.expr.formula import Formula
from causalwidgets.expr.scope import Scope
from causalwidgets.identify.cfactors import CFactors, Descent
from causalwidgets.identify.counterfactuals import CtfFactor, Joint
from causalwidgets.numeric.bounds.plan import Fraction, Plan
from causalwidgets.numeric.bounds.program import TOLERANCE, ContradictionError, Program
from causalwidgets.numeric.bounds.types import Types
from causalwidgets.numeric.contraction import Array, Tensor, contract, divide, select, undefined
from causalwidgets.numeric.data import Tallies
from causalwidgets.numeric.estimation.discrete.frequencies import plug_in
from causalwidgets.numeric.tensors import amounts
from causalwidgets.simplify.algebra import Algebra

Row = Mapping[int, int]  # for each slot that the query states, its place among the variable's levels


class Range(NamedTuple):
    low: float
    high: float
    sharp: bool = False


class EmptyStratumError(Exception):
    """The data do not give the factors of these variables after all."""

    def __init__(self, nodes: int) -> None:
        self.nodes = nodes


class Linear:
    def __init__(self, plan: Plan, strata: int, tallies: Tallies) -> None:
        self.plan, self.tallies, self.scope = plan, tallies, plan.problem.scope
        self.types = types = Types(plan, strata, tallies)
        self.exact = strata == plan.strata(True) and plan.is_exact()
        self._factors = {descent: self._c_factor(descent) for descent in dict.fromkeys(plan.known.values())}
        try:
            self.program = Program(list(types.shares()), types.layers, types.count)
        except ContradictionError:
            raise CausalError(_contradiction(plan)) from None

    def range(self, row: Row) -> Range:
        """Terms with the same denominator are bounded together, and so are all whose denominator the data fix."""
        program = self.program
        ratios: dict[bytes, tuple[Array, Array]] = {}
        for term in self.plan.fractions:
            if any(row[a] != row[b] for a, b in term.assumed):
                return Range(np.nan, np.nan)
            top = term.sign * self._vector(term.top, row, term)
            bottom = self._vector(term.bottom, row) if term.bottom.kept else program.unit
            if term.bottom.kept:
                least, most = program.extent(bottom, program.unit)
                if most < TOLERANCE**2:
                    return Range(np.nan, np.nan)
                if most - least <= TOLERANCE * most:
                    top, bottom = top / most, program.unit
            ratios[bottom.tobytes()] = top + ratios.get(bottom.tobytes(), (0,))[0], bottom
        extents = [program.extent(*ratio) for ratio in ratios.values()]
        moving = sum(high - low > TOLERANCE for low, high in extents)
        return Range(sum(low for low, _ in extents), sum(high for _, high in extents), self.exact and moving <= 1)

    def _c_factor(self, descent: Descent) -> Tensor:
        """With an axis for each variable that it depends on, in order."""
        graph, symbols = self.plan.graph, self.plan.problem.diagram.symbols
        scope = Scope(graph.names, symbols, ())
        plain = Formula(CFactors(Algebra(graph, scope)).compute(descent), scope).to_dict()
        sources = {frozenset(graph.named(fixed)): source for source, fixed in reversed(self.plan.sources.items())}
        table = plug_in(plain, self.tallies, sources)
        nodes = bits(descent.component | graph.parents_of(descent.component))
        axes = tuple(symbols[graph.names[node]] for node in nodes)
        spare = [axis for axis in table.axes if axis not in axes]  # any value of these will do
        defined = Tensor(table.axes, 1.0 - undefined(table.array))
        mean = divide(contract([table, defined], spare), contract([defined], spare))
        return Tensor(axes, np.broadcast_to(mean.along(axes), [self.types.sizes[node] for node in nodes]))

    def _vector(self, joint: Joint, row: Row, term: Fraction | None = None) -> Array:
        """The joint probability as a linear function of the program's unknowns. `term` is given for a numerator."""
        types, scope = self.types, self.scope
        responses = self.plan.unknown(joint)
        slots = sorted({slot for r in responses for slot in (*r.parents, r.slot)} - set(row))
        known = {factor: self._at(factor, row) for factor in joint.kept if factor in self.plan.known}
        factors = [*known.values(), *(Tensor((str(slot),), np.ones(self._size(slot))) for slot in slots)]
        if term:
            factors += [self._select(np.eye(self._size(pair[0])), pair, row) for pair in term.required]
            if term.mean_of is not None:
                name = scope.name(term.mean_of)
                factors.append(self._select(amounts(name, self.tallies.levels[name]), [term.mean_of], row))
        axes = [str(slot) for slot in slots]
        weights = contract(factors, sorted({axis for f in factors for axis in f.axes} - set(axes))).along(axes)
        if undefined(weights).any():
            raise EmptyStratumError(sum(f.component for f, table in known.items() if undefined(table.array).any()))
        if not responses:
            return np.asarray(weights * self.program.unit)
        vector = np.zeros(len(self.program.unit))
        for place in np.argwhere(weights):
            values = dict(row) | dict(zip(slots, place, strict=True))
            holds = np.ones(types.count, bool)
            strata: dict[int, int] = {}
            for response in responses:
                parents = {scope.variable(slot): values[slot] for slot in response.parents}
                holds &= types.respond(response.variable, parents) == values[response.slot]
                strata |= parents
            vector[types.layer(strata)] += weights[tuple(place)] * holds
        return vector

    def _at(self, factor: CtfFactor, row: Row) -> Tensor:
        slots = sorted(bits(factor.slots), key=self.scope.variable)
        return self._select(self._factors[self.plan.known[factor]].array, slots, row)

    def _select(self, array: Array, slots: Sequence[int], row: Row) -> Tensor:
        return select(array, [row.get(slot, str(slot)) for slot in slots])

    def _size(self, slot: int) -> int:
        return self.types.sizes[self.scope.variable(slot)]


def _contradiction(plan: Plan) -> str:
    graph = plan.graph
    parents = graph.named(graph.parents_of(plan.block))
    given = f", given {listed(parents)}" if parents else ""
    if len(plan.sources) > 1:
        cause = "An arrow or a confounder is missing, or the sources do not come from one population."
    else:
        cause = "They break an instrumental inequality, so an arrow or a confounder is missing."
    return (
        "The data contradict the graph, by more than sampling noise explains: no model of it gives these "
        f"frequencies of {listed(graph.named(plan.block))}{given}. {cause}"
    )
