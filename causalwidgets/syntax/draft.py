"""The graph that a cell's statements add up to, with the place of each part for error messages."""

from __future__ import annotations

from collections.abc import Collection

from causalwidgets.errors import CycleError
from causalwidgets.graph.diagram import MAX_EDGES, Diagram, Edge
from causalwidgets.syntax.names import nearest, shown, unknown
from causalwidgets.syntax.tokens import Tokens

_MOST_COMPARED = 50_000  # pairs of names, in the search for a misspelt latent variable


class Draft:
    def __init__(self, tokens: Tokens) -> None:
        self.tokens = tokens
        self.nodes: dict[str, None] = {}
        self.directed: dict[Edge, int] = {}  # each with the token of its arrow
        self.bidirected: list[Edge] = []
        self.marked: dict[str, dict[str, int]] = {"latent": {}, "exposure": {}, "outcome": {}}
        self.positions: dict[str, tuple[float, float]] = {}
        self._edges = 0

    def connect(self, left: Collection[str], arrow: str, right: Collection[str], at: int) -> None:
        """Join every node on the left to every node on the right."""
        self._edges += len(left) * len(right)
        if self._edges > MAX_EDGES:
            raise self.tokens.error(f"This takes the graph past the limit of {MAX_EDGES:,} edges.", at)
        if arrow == "<-":
            left, right = right, left
        for a in left:
            if a in right:
                raise self.tokens.error(f"This edge joins {shown(a)} to itself. An edge needs two variables.", at)
            for b in right:
                if arrow == "<->":
                    self.bidirected.append((a, b))
                else:
                    self.directed[a, b] = at

    def diagram(self, base: Diagram | None) -> Diagram:
        """The graph, added to `base` if there is one."""
        latent = self.marked["latent"]
        if base is None:
            base = Diagram()
        elif not (self.nodes or latent):
            return base
        nodes = dict.fromkeys(base.nodes) | self.nodes
        measured = [node for node in nodes if node not in latent]
        loose = [name for name in latent if name not in nodes]
        for name in loose[: 1 + _MOST_COMPARED // (len(measured) or 1)]:
            # A slip here would leave a confounder looking measured.
            if nearest(name, measured, likeness=0.8):
                raise unknown(self.tokens, latent[name], name, measured)
        try:
            return Diagram(
                (*base.directed, *self.directed),
                (*base.bidirected, *self.bidirected),
                nodes,
                (*base.latent, *latent),
                positions={**base.positions, **self.positions},
                exposures=dict.fromkeys((*base.exposures, *self.marked["exposure"])),
                outcomes=dict.fromkeys((*base.outcomes, *self.marked["outcome"])),
            )
        except CycleError as error:
            edges = zip(error.cycle, error.cycle[1:] + error.cycle[:1], strict=True)
            error.span = self.tokens.span(max(self.directed.get(edge, 0) for edge in edges))
            raise
