"""Which of the available distributions a c-factor comes from."""

from __future__ import annotations

from typing import NamedTuple

from causalwidgets.graph.admg import ADMG
from causalwidgets.identify.cfactors import Descent, descend


class Available(NamedTuple):
    """`Sources`, with each experiment as a set of nodes. Observations are the empty set."""

    experiments: tuple[int, ...] = (0,)
    every: bool = False

    @property
    def observations(self) -> bool:
        return self.every or 0 in self.experiments


class Stuck(NamedTuple):
    """A c-factor that no source gives, with the descent from each source that leaves its variables alone."""

    component: int
    descents: tuple[Descent, ...]


def choose_source(graph: ADMG, component: int, available: Available) -> Descent | Stuck:
    """Observations where they do, and otherwise the experiment that leaves the least to work out."""
    descents = []
    if available.observations:
        descents.append(descend(graph, component))
        if descents[0].arrives:
            return descents[0]
        if available.every:
            return descend(graph, component, graph.parents_of(component) & descents[0].sets[-1])
    usable = [source for source in available.experiments if source and not source & (component | ~graph.nodes)]
    descents += [descend(graph, component, source) for source in usable]
    if arriving := [descent for descent in descents if descent.arrives]:
        return min(arriving, key=lambda one: (len(one.sets), one.sets[0].bit_count(), one.source.bit_count()))
    return Stuck(component, tuple(descents))
