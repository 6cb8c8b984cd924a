"""A short formula, by leaving variables out for as long as the query stays identifiable (Tikka and Karvanen 2018)."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Mapping

from causalwidgets.bits import bits, mask_of
from causalwidgets.expr.nodes import Prob, leaves
from causalwidgets.expr.scope import Scope
from causalwidgets.graph.admg import ADMG
from causalwidgets.graph.projection import project
from causalwidgets.identify.cfactors import Descent
from causalwidgets.identify.factorisation import Assembly, Factorisation, assemble, find_descents
from causalwidgets.identify.sources import Available, Stuck
from causalwidgets.simplify.algebra import Algebra

Factorise = Callable[[ADMG], Factorisation | None]  # None where that graph gives an inconsistent factor
Plan = tuple[ADMG, Factorisation, Mapping[int, Descent]]

# Work is counted in nodes of the graphs that are tried, never in time, so every machine gives the same formula.
_WORK = 6_000
_WORK_PER_NODE = 10
_FEW = 12  # up to so many variables to leave out, several orders are tried


class Search:
    def __init__(self, scope: Scope, factorise: Factorise, available: Available, whole: Plan) -> None:
        self.scope = scope
        self.factorise = factorise
        self.whole = whole
        graph, _, descents = whole
        self.available = available if any(descent.source for descent in descents.values()) else Available()
        self.work = _WORK + _WORK_PER_NODE * graph.nodes.bit_count()
        self._plans: dict[int, Plan | None] = {graph.nodes: whole}

    def shortest(self, optional: int, floor: int) -> Assembly:
        """The best formula found without some of the nodes in `optional`. None has fewer terms than `floor`."""
        order = bits(optional)
        if len(order) > _FEW:
            # The whole graph's formula is costly, and seldom the best.
            return self._assemble(self._leave_out(order))
        best = self._assemble(self.whole)
        tried = {self.whole[0].nodes}
        for first in [[], *([node] for node in order)] if order else ():
            for rest in (order, order[::-1]):
                if best.node.terms <= floor and first:
                    return best
                plan = self._leave_out([*first, *(node for node in rest if node not in first)], halve=False)
                if plan[0].nodes not in tried:
                    tried.add(plan[0].nodes)
                    best = min(best, self._assemble(plan), key=_length)
        return best

    def _leave_out(self, order: list[int], halve: bool = True) -> Plan:
        """Project away each node in turn unless that loses the formula. With `halve`, try them many at a time."""
        plan = self.whole
        # Large groups go first, since each that can be left out makes all later tries cheaper.
        groups = deque([order] if halve else [[node] for node in order])
        while groups and self.work > 0:
            group = groups.popleft()
            if smaller := self._plan(plan[0], plan[0].nodes & ~mask_of(group)):
                plan = smaller
            elif len(group) > 1:
                groups += group[: len(group) // 2], group[len(group) // 2 :]
        return plan

    def _plan(self, graph: ADMG, keep: int) -> Plan | None:
        if keep not in self._plans:
            self.work -= graph.nodes.bit_count()
            self._plans[keep] = None
            smaller = project(graph, keep)
            if factorisation := self.factorise(smaller):
                descents = find_descents(smaller, factorisation, self.available)
                if not isinstance(descents, Stuck):
                    self._plans[keep] = smaller, factorisation, descents
        return self._plans[keep]

    def _assemble(self, plan: Plan) -> Assembly:
        return assemble(Algebra(plan[0], self.scope), *plan[1:])


def _length(assembly: Assembly) -> tuple[int, int, int]:
    """Fewest terms first, then fewest from experiments, then fewest variables in them."""
    root = assembly.node
    terms = [leaf for leaf in leaves(root) if type(leaf) is Prob]
    return root.terms, sum(bool(term.do) for term in terms), sum(term.free.bit_count() for term in terms)
