"""Verma constraints, by Tian and Pearl's search through the c-factors that Lemmas 3 and 4 give."""

from __future__ import annotations

from heapq import heappop, heappush
from typing import NamedTuple

from causalwidgets.bits import bits, union
from causalwidgets.expr.formula import Formula
from causalwidgets.expr.nodes import Node, Prob
from causalwidgets.expr.scope import Scope
from causalwidgets.graph.admg import ADMG
from causalwidgets.identify.cfactors import CFactors, descend
from causalwidgets.simplify.algebra import Algebra
from causalwidgets.simplify.compact import compact

WORK = 1_000_000  # about how many nodes the search may visit
_PER_TERM = 30  # what a term of a formula counts as


class Found(NamedTuple):
    """`node` is the distribution of the last of `component` given the rest, when their parents are set.

    It names the variables in `idle`, though they are neither in the component nor among its parents.
    """

    component: int
    idle: int
    node: Node


class VermaSearch:
    """Goes through the c-components whose factors are identifiable, the smallest at hand first.

    Summing a childless member out of one leaves a smaller c-component around the last member. Whatever that takes
    out of the last member's blanket is a constraint.
    """

    def __init__(self, graph: ADMG, scope: Scope) -> None:
        self._graph, self._scope = graph, scope
        self._lineages = graph.lineages(0)
        above = [lineage & ~(1 << node) for node, lineage in enumerate(self._lineages)]
        self._far = [union(above, parents) for parents in graph.parents]  # the ancestors two arrows away or more
        self._work = 0
        self._found: dict[str, Found] = {}  # by the formula, which several sets may lead to
        self._seen: set[int] = set()
        self._queue: list[tuple[int, int]] = []
        starts = bits(graph.nodes)[::-1]
        while starts and self._work <= WORK // 2:  # the rest is for the sets at hand
            last = starts.pop()
            self._push(graph.district(1 << last, self._lineages[last]))
            self._push(graph.district(1 << last, (1 << last) - 1))
        while self._queue and self._work <= WORK:
            self._shrink(heappop(self._queue)[1])
        self.complete = not starts and self._work <= WORK
        self.found = sorted(self._found.values(), key=lambda one: (one.node.terms, one.component, one.idle))

    def _push(self, component: int) -> None:
        self._work += component.bit_count()
        if component.bit_count() > 1 and component not in self._seen:
            self._seen.add(component)
            heappush(self._queue, (component.bit_count(), component))

    def _shrink(self, whole: int) -> None:
        graph, last = self._graph, 1 << whole.bit_length() - 1
        self._work += 3 * whole.bit_count()
        # Where a set is a c-component among its ancestors, its factor is a product of plain conditionals.
        plain = not union(graph.siblings, whole) & union(self._lineages, whole) & ~whole
        if plain and not union(self._far, whole) & whole:  # nor can any of its parts then be otherwise
            return
        parents = union(graph.parents, whole)
        causes = union(self._lineages, parents)
        for member in bits(whole & ~parents & ~last):
            if self._work > WORK:
                return
            summed = 1 << member
            part = graph.district(last, whole ^ summed)
            self._push(part)
            needed = part | union(graph.parents, part)
            freed = (whole | parents) & ~(needed | summed)
            if freed and (not plain or summed & causes):
                node = self._conditional(whole ^ summed, last)
                if node and node.free & freed and not isinstance(node, Prob):
                    key = repr(Formula(node, self._scope).to_dict())
                    self._found.setdefault(key, Found(part, node.free & ~needed, node))

    def _conditional(self, members: int, last: int) -> Node | None:
        """The last member given the others, in their factor. None past the limit.

        The factor comes from the members' ancestors alone, so that what independences would remove is never there.
        """
        descent = descend(self._graph, members)
        size = descent.sets[0].bit_count()
        self._work += size * len(descent.sets) * (size + _PER_TERM)
        if self._work > WORK:
            return None
        algebra = Algebra(self._graph, self._scope)
        factor = CFactors(algebra).compute(descent)
        node = compact(algebra, algebra.quotient([factor], [algebra.total(last, factor)]))
        self._work += algebra.work
        return node
