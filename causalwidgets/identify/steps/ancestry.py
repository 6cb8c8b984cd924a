"""The counterfactual ancestors of some events, named for a reader and joined for a drawing."""

from __future__ import annotations

from itertools import combinations, product

from causalwidgets.bits import bits, union
from causalwidgets.derivation import step
from causalwidgets.expr.formula import Notation
from causalwidgets.expr.nodes import SlotEvent
from causalwidgets.expr.scope import Scope
from causalwidgets.graph.admg import ADMG
from causalwidgets.identify.responses import Reduced, Response, Settings, World
from causalwidgets.variables import Term


class Ancestors:
    def __init__(self, graph: ADMG, scope: Scope, reduced: Reduced) -> None:
        self._graph = graph
        self._reduced = reduced
        self.events: dict[SlotEvent, None] = {}  # on every ancestor, as an unnested term
        self.responses: dict[Term[int], Response] = {}  # what each of those terms comes to
        self.shown: dict[Response, step.Response] = {}
        arrows: dict[tuple[Response, Response], None] = {}
        for settings, world in sorted(reduced.worlds.items(), key=lambda item: len(item[0])):
            fixed = graph.mask(name for name, _ in settings)
            pairs = self._pairs(fixed, world)
            reaching = [0] * len(graph.names)  # the settings that reach each variable (Definition 3)
            for variable, response in world.responses.items():
                parents = graph.parents[variable]
                reaching[variable] = parents & fixed | union(reaching, parents & ~fixed)
                members = bits(reaching[variable])
                term: Term[int] = Term(graph.names[variable], tuple(map(pairs.__getitem__, members)))
                self.events[term, response.slot] = None
                self.responses[term] = response
                if response not in self.shown:
                    own = tuple(map(world.values.__getitem__, members))
                    label = Notation(own, scope) if own else None
                    self.shown[response] = step.Response(term.variable, Notation(term, scope), label)
                arrows.update(((cause, response), None) for cause in self._causes(settings, parents))
        self.ancestry = step.Ancestry(
            tuple(self.shown.values()), tuple((self.shown[a], self.shown[b]) for a, b in arrows), self._shared_noise()
        )

    def unnested(self, term: Term[int]) -> SlotEvent:
        """The term with each inner one replaced by its value, and the term's own value."""
        variable, world = self._graph.index[term.variable], self._reduced.worlds[term.world]
        pairs = self._pairs(self._graph.mask(name for name, _ in term.world), world)
        return Term(term.variable, tuple(pairs.values())), world.values[variable]

    def response(self, term: Term[int]) -> Response:
        return self._reduced.worlds[term.world].responses[self._graph.index[term.variable]]

    def _pairs(self, settings: int, world: World) -> dict[int, tuple[str, int]]:
        return {setting: (self._graph.names[setting], world.values[setting]) for setting in bits(settings)}

    def _causes(self, settings: Settings, parents: int) -> list[Response]:
        lenders = {self._graph.index[name]: to.world for name, to in settings if isinstance(to, Term)}
        found = (self._reduced.worlds[lenders.get(p, settings)].responses.get(p) for p in bits(parents))
        return [response for response in found if response]

    def _shared_noise(self) -> tuple[tuple[step.Response, step.Response], ...]:
        own: dict[int, list[step.Response]] = {}
        for response, shown in self.shown.items():
            own.setdefault(response.variable, []).append(shown)
        pairs: list[tuple[step.Response, step.Response]] = []
        for variable, responses in own.items():
            pairs += combinations(responses, 2)
            for sibling in bits(self._graph.siblings[variable] & ((1 << variable) - 1)):
                pairs += product(own.get(sibling, ()), responses)
        return tuple(pairs)
