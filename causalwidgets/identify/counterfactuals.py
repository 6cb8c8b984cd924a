"""Counterfactuals as ctf-factors: Correa, Lee and Bareinboim's CTFIDU and CTFID, up to the call of Identify."""

from __future__ import annotations

from typing import NamedTuple

from causalwidgets.bits import bits, linked, mask_of
from causalwidgets.expr.scope import Scope
from causalwidgets.graph.admg import ADMG
from causalwidgets.identify.equalities import Equalities
from causalwidgets.identify.factorisation import Factor, Factorisation, Side
from causalwidgets.identify.problem import Events
from causalwidgets.identify.responses import Reduced, Reducer, Response
from causalwidgets.identify.settle import settle

Use = tuple[Response, int]  # a response, and a value in it: its own or a parent's


class CtfFactor(NamedTuple):
    """All the responses of the variables in one c-component (Theorem 2)."""

    component: int
    responses: tuple[Response, ...]

    @property
    def slots(self) -> int:
        return mask_of(slot for response in self.responses for slot in (*response.parents, response.slot))

    def clash(self, scope: Scope) -> tuple[Use, Use] | None:
        """Two values for one variable, if it is inconsistent (Definition 6). An index differs from any other."""
        first: dict[int, Use] = {}
        for response in self.responses:
            for slot in (*response.parents, response.slot):
                earlier = first.setdefault(scope.variable(slot), (response, slot))
                if earlier[1] != slot:
                    return earlier, (response, slot)
        return None


class Joint(NamedTuple):
    """The probability of some events: their ctf-factors, and those that are left after cancelling."""

    reduced: Reduced
    factors: tuple[CtfFactor, ...]
    kept: tuple[CtfFactor, ...]

    @property
    def over(self) -> int:
        """The indices that are left after cancelling."""
        return self.reduced.over & mask_of(response.slot for factor in self.kept for response in factor.responses)


class Conditional(NamedTuple):
    """P(of | given) = P(of, given) / P(given)."""

    events: Events
    top: Joint
    bottom: Joint

    def factorisation(self, scope: Scope) -> Factorisation:
        """Each consistent ctf-factor is a c-factor at its values (Theorem 3)."""
        return Factorisation(
            *(
                Side(joint.over, tuple(Factor(factor.component, scope.further(factor.slots)) for factor in joint.kept))
                for joint in (self.top, self.bottom)
            )
        )

    def inconsistent(self, scope: Scope) -> CtfFactor | None:
        return next((factor for factor in self.top.kept + self.bottom.kept if factor.clash(scope)), None)


def reduce(graph: ADMG, scope: Scope, events: Events, equalities: Equalities) -> Conditional:
    """Take the numerator and the denominator apart separately, and cancel the blocks that are the same in both.

    Raises `ClashError` where the events are impossible.
    """
    while True:
        events = settle(graph, events.spread(), equalities)
        known = len(equalities.pairs)
        reducer = Reducer(graph, scope, equalities, busy=events.slots()[0])
        top, bottom = reducer.reduce(events.of + events.given), reducer.reduce(events.given)
        if len(equalities.pairs) == known:
            break
    factors = [_factors(graph, side) for side in (top, bottom)]
    if not events.given:
        return Conditional(events, Joint(top, factors[0], factors[0]), Joint(bottom, (), ()))
    above, below = _blocks(factors[0], top.over), _blocks(factors[1], bottom.over)
    shared = {factor for _, block in above & below for factor in block}
    kept = [tuple(factor for factor in side if factor not in shared) for side in factors]
    return Conditional(events, Joint(top, factors[0], kept[0]), Joint(bottom, factors[1], kept[1]))


def _factors(graph: ADMG, reduced: Reduced) -> tuple[CtfFactor, ...]:
    own: dict[int, list[Response]] = {}
    for response in sorted(reduced.responses):  # so that equal factors compare equal, whichever world came first
        own.setdefault(response.variable, []).append(response)
    components = graph.districts(mask_of(own))
    return tuple(CtfFactor(c, tuple(response for v in bits(c) for response in own[v])) for c in components)


def _blocks(factors: tuple[CtfFactor, ...], over: int) -> set[tuple[int, frozenset[CtfFactor]]]:
    """The groups of factors that shared indices tie together, each with its indices."""
    return {(slots, frozenset(group)) for slots, group in linked((factor.slots & over, factor) for factor in factors)}
