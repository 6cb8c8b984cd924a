"""The complete adjustment criterion, and the set that gives the most precise estimate."""

from __future__ import annotations

from functools import cached_property

from causalwidgets.bits import bits, union
from causalwidgets.graph.admg import ADMG
from causalwidgets.graph.separation import connected

_WORK = 200_000  # nodes visited in the proof that a set is optimal


def without_arrows(graph: ADMG, tails: int, heads: int = -1) -> ADMG:
    parents, children = list(graph.parents), list(graph.children)
    for node in bits(union(children, tails) & heads):
        parents[node] &= ~tails
    for node in bits(tails):
        children[node] &= ~heads
    return ADMG(graph.names, graph.index, graph.nodes, parents, children, graph.siblings)


class Criterion:
    """A set is valid exactly when it holds nothing `forbidden` and separates treatments from outcomes in `cut`.

    Shpitser, VanderWeele and Robins (2010), in the form of van der Zander, Liśkiewicz and Textor (2019).
    """

    def __init__(self, graph: ADMG, treatments: int, outcomes: int) -> None:
        self.graph, self.treatments, self.outcomes = graph, treatments, outcomes

    @cached_property
    def later(self) -> int:
        return self.graph.descendants(self.treatments) ^ self.treatments

    @cached_property
    def causal(self) -> int:
        """The nodes after a treatment on a directed path to an outcome."""
        return self.graph.ancestors(self.outcomes & self.later, self.later)

    @cached_property
    def forbidden(self) -> int:
        return self.graph.descendants(self.causal) if self.later != self.causal else self.later

    @cached_property
    def cut(self) -> ADMG:
        """The graph without the first arrow of each causal path."""
        return without_arrows(self.graph, self.treatments, self.causal)

    def holds(self, adjusted: int) -> bool:
        """Where the set has no descendant of a treatment, the back doors settle it."""
        treatments, outcomes = self.treatments, self.outcomes
        if connected(self.graph, treatments, adjusted, -1, treatments, until=outcomes) & outcomes:
            return False
        # A descendant has a higher number than its ancestor.
        if adjusted < treatments & -treatments or not adjusted & self.later:
            return True
        return not (adjusted & self.forbidden or connected(self.cut, treatments, adjusted, until=outcomes) & outcomes)

    def widest(self, required: int, allowed: int = -1) -> int:
        """The set that is valid if any is that holds `required` and is otherwise `allowed`."""
        ends = self.treatments | self.outcomes
        return required | self.graph.ancestors(ends | required) & allowed & ~(ends | self.forbidden)


class Optimal:
    """The O-set of Runge (2021), which without bidirected edges is that of Henckel, Perković and Maathuis (2022).

    It is for a graph with no latent node, in which a valid set exists and the treatments affect every outcome.
    """

    def __init__(self, criterion: Criterion, required: int) -> None:
        self.criterion, self.required = criterion, required
        graph, causal = criterion.graph, criterion.causal
        self.barred = criterion.forbidden | criterion.treatments
        self.parents = graph.parents_of(causal) & ~self.barred
        self.widest = self.colliders = 0
        if union(graph.siblings, causal) & ~self.barred:
            self.widest = criterion.widest(required)
            harmless = self.widest | ~connected(graph, criterion.treatments, self.widest)
            self.colliders = graph.district(causal, harmless & ~self.barred) ^ causal
        self.nodes = required | self.parents | self.colliders | graph.parents_of(self.colliders) & ~self.barred

    def proved(self) -> bool:
        """Whether no valid set does better in any model, by Runge's Theorem 3. False too if the work runs out."""
        return not self.widest or (self._no_rival() and self._all_earn_their_place()) or self._alone()

    def _no_rival(self) -> bool:
        """No valid set holds a further node, with colliders that join it to the outcomes or the mediators."""
        criterion = self.criterion
        graph = criterion.graph
        others = union(graph.siblings, criterion.causal | self.colliders) & ~(self.barred | self.nodes)
        stack = [(node, 1 << node) for node in bits(others)]
        for _ in range(_WORK // graph.nodes.bit_count()):
            if not stack:
                break
            node, path = stack.pop()
            if criterion.holds(criterion.widest(self.required | path)):
                if graph.siblings[node] & criterion.causal:
                    return False
                stack += [(other, path | 1 << other) for other in bits(graph.siblings[node] & self.colliders & ~path)]
        return not stack

    def _all_earn_their_place(self) -> bool:
        """Each member that predicts a treatment is joined to the causal nodes by colliders that are ancestors."""
        criterion = self.criterion
        graph = criterion.graph
        core = graph.district(criterion.causal, self.colliders & self.widest)
        doubtful = self.nodes & ~(self.required | core | union(graph.parents, core) | union(graph.siblings, core))
        return not (doubtful and doubtful & connected(graph, criterion.treatments, self.nodes))

    def _alone(self) -> bool:
        """Whether it is the only valid set. If there is another, there is one that differs by a single node."""
        criterion = self.criterion
        free = bits(criterion.graph.nodes & ~(self.barred | self.required))
        if len(free) * criterion.graph.nodes.bit_count() > _WORK:
            return False
        return not any(criterion.holds(self.nodes ^ 1 << node) for node in free)
