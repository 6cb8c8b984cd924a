"""What the graph says about conditional probabilities: which conditions matter, and which terms form a chain."""

from __future__ import annotations

from collections.abc import Sequence

from causalwidgets.bits import bits, union
from causalwidgets.expr.nodes import Prob, prob
from causalwidgets.expr.scope import Scope
from causalwidgets.graph.admg import ADMG
from causalwidgets.graph.separation import connected

# How many nodes the searches for a rewrite may visit. Work is counted, not timed, so every machine agrees.
_WORK = 100_000


class Conditionals:
    """Makes the P(...) of one graph, each once, so that equal terms are the same object."""

    def __init__(self, graph: ADMG, scope: Scope) -> None:
        self.graph = graph
        self.scope = scope
        self.work = 0
        self._made: dict[tuple[int, int, int], Prob] = {}

    def prob(self, of: int, given: int, do: int) -> Prob:
        key = of, given, do
        if key not in self._made:
            self._made[key] = prob(of, given, do)
        return self._made[key]

    def minimal(self, of: int, given: int, do: int) -> Prob:
        """P(of | given, do(do)) with only the conditions that matter."""
        return self.prob(of, given and self._relevant(of, given, do), do)

    def chain(self, of: int, given: int, do: int) -> list[Prob]:
        """P(of | given, do(do)) by the chain rule, one term for each variable."""
        terms = []
        for slot in sorted(bits(of), key=self.scope.variable):
            terms.append(self.minimal(1 << slot, given, do))
            given |= 1 << slot
        return terms

    def joint(self, terms: Sequence[Prob]) -> Prob | int:
        """The one term that is the product of `terms`, a chain in this order, or else the slots in the way."""
        do = terms[0].do
        of = everything = 0
        for term in terms:
            if term.do != do or term.of & (of | everything):
                return 0
            of |= term.of
            everything |= term.free
        if self.scope.variables(everything).bit_count() < everything.bit_count():
            return 0
        given = seen = everything & ~of & ~do
        unsettled = []
        for term in terms:
            if added := seen & ~term.given:
                if adjacent := self._adjacent(term.of, added):
                    return adjacent
                unsettled.append((term, seen))
            seen |= term.of
        for term, seen in unsettled:
            if self.work > _WORK:
                return 0
            if needed := self._relevant(term.of, seen, do) & ~term.given:
                return needed
        return self.prob(of, given, do)

    def _adjacent(self, of: int, others: int) -> int:
        graph, nodes = self.graph, self.scope.variables(of)
        near = union(graph.children, nodes) | union(graph.parents, nodes) | union(graph.siblings, nodes)
        return self.scope.select(others, near)

    def _relevant(self, of: int, given: int, do: int) -> int:
        variables = self.scope.variables
        start, blocked = variables(of), variables(given)
        earlier = (1 << (start | blocked).bit_length()) - 1  # holds all their ancestors
        reached = connected(self.graph, start, blocked, earlier & ~variables(do))
        self.work += reached.bit_count()
        return self.scope.select(given, reached)
