"""Experiments that give the c-factors which the data at hand do not.

An experiment gives a c-factor if it sets none of its variables and breaks all its hedges. So setting more helps
one c-factor and may lose another, and several experiments may be needed.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from functools import partial

from causalwidgets.bits import bits, mask_of
from causalwidgets.graph.admg import ADMG
from causalwidgets.identify.cfactors import descend
from causalwidgets.identify.counterfactuals import CtfFactor
from causalwidgets.identify.decide import factorisations, shrink
from causalwidgets.identify.problem import Problem
from causalwidgets.identify.remedies.subsets import Work, earliest
from causalwidgets.identify.sources import Stuck, choose_source
from causalwidgets.query import Query


def missing_factors(problem: Problem, query: Query) -> list[int] | None:
    """The c-components whose factors no source gives. None where a factor is inconsistent, which no source can give."""
    graph, components = problem.graph, []
    for needed in factorisations(problem, query):
        if isinstance(needed, CtfFactor):
            return None
        components += [factor.component for side in needed for factor in side.factors]
    return [c for c in dict.fromkeys(components) if isinstance(choose_source(graph, c, problem.available), Stuck)]


class Planner:
    def __init__(self, graph: ADMG, components: Sequence[int], work: Work) -> None:
        self._graph = graph
        self._work = work
        self._hulls = {c: descend(graph, c).sets[-1] for c in components}  # each holds all its component's hedges
        self._known: dict[tuple[int, int], bool] = {}

    def possible(self, barred: Collection[str]) -> bool:
        allowed = ~self._graph.mask(barred)
        return all(self._gives(hull & allowed & ~component, component) for component, hull in self._hulls.items())

    def plan(self, barred: Collection[str], cost: Callable[[str], float]) -> tuple[tuple[str, ...], ...] | None:
        """Experiments of which none, and no variable of one, can be left out. Observations set no variable."""
        if not self.possible(barred):
            return None
        graph, allowed = self._graph, ~self._graph.mask(barred)
        plan: list[tuple[int, int]] = []  # what each experiment sets, and what it must leave alone
        for component, hull in self._hulls.items():
            if hull == component:
                continue
            # Among variables of one cost, those nearest the component break the most hedges.
            order = sorted(bits(hull & allowed & ~component), key=lambda node: (cost(graph.names[node]), -node))
            for place, (source, spared) in enumerate([*plan, (0, 0)]):
                usable = [node for node in order if not spared >> node & 1]
                more = earliest(usable, partial(self._gives_with, source, component))
                if more is not None:
                    plan[place : place + 1] = [(source | mask_of(more), spared | component)]
                    break
        sources = [0, *(source for source, _ in plan)]
        while (fewer := self._trim(sources)) != sources:
            sources = fewer
        return tuple(map(graph.named, sorted(sources)))

    def _trim(self, sources: list[int]) -> list[int]:
        sources = shrink(sources, lambda kept: not self._left(kept))
        for place, source in enumerate(sources):
            own = self._left(sources[:place] + sources[place + 1 :])
            sources[place] = mask_of(shrink(bits(source), partial(self._gives_all, own)))
        return sources

    def _left(self, sources: Sequence[int]) -> list[int]:
        return [c for c in self._hulls if not any(self._gives(source, c) for source in sources)]

    def _gives_all(self, components: Sequence[int], nodes: Sequence[int]) -> bool:
        return all(map(partial(self._gives, mask_of(nodes)), components))

    def _gives_with(self, source: int, component: int, nodes: Sequence[int]) -> bool:
        return self._gives(source | mask_of(nodes), component)

    def _gives(self, source: int, component: int) -> bool:
        if source & component:
            return False
        graph, hull = self._graph, self._hulls[component]
        key = source & hull, component
        if key not in self._known:
            self._work.spend(hull.bit_count())
            part = ADMG(graph.names, graph.index, hull, graph.parents, graph.children, graph.siblings)
            self._known[key] = descend(part, component, source & hull).arrives
        return self._known[key]
