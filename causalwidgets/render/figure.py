"""A diagram, laid out, with the part that each variable plays."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cached_property

from causalwidgets.graph.diagram import Diagram
from causalwidgets.graph.layout import lay_out
from causalwidgets.graph.layout.routing import Router
from causalwidgets.graph.layout.shapes import Link

Edge = tuple[str, str, bool]  # as in a step's path
_FEW = 40  # up to this many edges, a link is routed among them, and crosses few
_PROBES = 300_000


class Figure:
    """What every drawing starts from. Without `roles`, the diagram's own exposures and outcomes are marked."""

    def __init__(self, diagram: Diagram, roles: Mapping[str, str] | None = None) -> None:
        if roles is None:
            roles = dict.fromkeys(diagram.outcomes, "outcome") | dict.fromkeys(diagram.exposures, "treatment")
        self.diagram = diagram
        self.roles = roles
        self.latent = frozenset(diagram.latent)
        self.layout = lay_out(
            diagram.nodes,
            diagram.directed,
            diagram.bidirected,
            positions=diagram.positions,
            # Where nothing is marked, the customary names say which path belongs on the main row.
            causes=[name for name, role in roles.items() if role == "treatment"] or ["X"],
            effects=[name for name, role in roles.items() if role == "outcome"] or ["Y"],
            aside=self.latent,
        )
        self.index = {name: number for number, name in enumerate(diagram.nodes)}
        self._bends: dict[Link, float] = {}

    def trace(self, path: Iterable[Edge]) -> tuple[list[int], list[tuple[Link, float]]]:
        """The places of a path's edges among the layout's, and a link with its bend for each pair that is no edge."""
        pairs = dict.fromkeys(Link(self.index[a], self.index[b], both) for a, b, both in path)
        links = [pair._replace(bidirected=True) for pair in pairs if pair not in self._places]
        if new := [link for link in links if link not in self._bends]:
            router = Router(self.layout.pills, _PROBES)
            if len(self.layout.links) <= _FEW:
                router.route(self.layout.links)  # it remembers them, and keeps the links clear
            self._bends.update(zip(new, router.route(new), strict=True))
        places = [self._places[pair] for pair in pairs if pair in self._places]
        return places, [(link, self._bends[link]) for link in links]

    @cached_property
    def _places(self) -> dict[Link, int]:
        places = {link: place for place, link in enumerate(self.layout.links)}
        return places | {Link(b, a, True): place for (a, b, both), place in places.items() if both}
