"""Tian and Pearl's Identify: one c-factor from one distribution."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from causalwidgets.bits import bits, union
from causalwidgets.expr.nodes import Node
from causalwidgets.graph.admg import ADMG
from causalwidgets.simplify.algebra import Algebra


class Descent(NamedTuple):
    """The sets that Identify goes through, from the distribution under do(source) towards Q[component].

    `sets` starts with a c-component among the component's ancestors, and then takes turns: the component's
    ancestors within the last set, and its c-component within those. Each is smaller than the last.
    """

    component: int
    source: int
    sets: tuple[int, ...]

    @property
    def arrives(self) -> bool:
        """If not, the last set and the component form a hedge."""
        return self.sets[-1] == self.component


def descend(graph: ADMG, component: int, source: int = 0) -> Descent:
    """Follow Identify on the graph alone. `component` is one c-component, and has no node of `source`."""
    if not union(graph.siblings, component) & ~(component | source):
        return Descent(component, source, (component,))
    sets = [graph.district(component, union(graph.lineages(source), component))]
    while sets[-1] != component:
        narrow = graph.ancestors if len(sets) % 2 else graph.district
        smaller = narrow(component, sets[-1])
        if smaller == sets[-1]:
            break
        sets.append(smaller)
    return Descent(component, source, tuple(sets))


def runs(part: int, whole: int) -> Iterator[tuple[int, int]]:
    """For each run of `part` in the order of `whole`, last first: the nodes through it, and those before it."""
    while whole & part:
        through = whole & ((1 << (whole & part).bit_length()) - 1)
        whole = through & ((1 << (through & ~part).bit_length()) - 1)
        yield through, whole


class Computed(NamedTuple):
    """A c-factor's formula, and the part of the algebra's log that led to it."""

    node: Node
    rewrites: slice


class CFactors:
    """The formulas along descents. Those that several share are computed once."""

    def __init__(self, algebra: Algebra) -> None:
        self.algebra = algebra
        self.known: dict[tuple[int, int], Computed] = {}  # by set and source

    def compute(self, descent: Descent) -> Node:
        algebra, known, source = self.algebra, self.known, descent.source
        whole = 0
        for position, part in enumerate(descent.sets):
            if (part, source) not in known:
                start = len(algebra.log)
                if not whole:
                    node = self._from_distribution(part, source)
                elif position % 2:
                    node = algebra.total(whole ^ part, known[whole, source].node)  # Lemma 3
                else:
                    node = self._from_factor(part, whole, known[whole, source].node)
                known[part, source] = Computed(node, slice(start, len(algebra.log)))
            whole = part
        return known[whole, source].node

    def _from_distribution(self, district: int, source: int) -> Node:
        """Lemma 1: each variable, given its c-component among the earlier ones and that component's parents."""
        graph = self.algebra.graph
        terms: list[Node] = []
        blankets: dict[int, int] = {}  # for the last node of each c-component so far, its members and their parents
        later: dict[int, int] = {}  # leads from any other node towards the last of its c-component
        for node in bits(district):
            blanket = graph.parents[node] | 1 << node
            for sibling in bits(graph.siblings[node] & district & ((1 << node) - 1)):
                member = sibling
                while member != node:
                    blanket |= blankets.pop(member, 0)
                    later[member], member = node, later.get(member, node)
            blankets[node] = blanket
            terms.append(self.algebra.prob(1 << node, blanket & ~(source | 1 << node), source))
        return terms[0] if len(terms) == 1 else self.algebra.quotient(terms)

    def _from_factor(self, part: int, whole: int, factor: Node) -> Node:
        """Lemma 4: Q[part] from Q[whole], as a ratio for each run of its nodes in the topological order."""
        above: list[Node] = []
        below: list[Node] = []
        for through, before in runs(part, whole):
            factor = self.algebra.total(whole ^ through, factor)
            above.append(factor)
            if before:
                whole, factor = before, self.algebra.total(through ^ before, factor)
                below.append(factor)
        return self.algebra.quotient(above, below)
