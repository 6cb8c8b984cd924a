"""A causal diagram as its author gave it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from itertools import chain
from typing import ClassVar

from causalwidgets.errors import CausalError, CycleError
from causalwidgets.graph.admg import ADMG
from causalwidgets.graph.projection import project
from causalwidgets.variables import symbol_names

Edge = tuple[str, str]
MAX_NODES = 20_000
MAX_EDGES = 500_000


class Diagram:
    """Nodes and edges in the order given, latent nodes included. Raises `CycleError` for a cycle."""

    nodes: tuple[str, ...]
    directed: tuple[Edge, ...]
    bidirected: tuple[Edge, ...]
    latent: tuple[str, ...]
    positions: Mapping[str, tuple[float, float]]  # as dagitty's `pos`: any scale, y grows downwards
    exposures: tuple[str, ...]
    outcomes: tuple[str, ...]
    whole: ADMG  # latent nodes included

    def __init__(
        self,
        directed: Iterable[Edge] = (),
        bidirected: Iterable[Edge] = (),
        nodes: Iterable[str] = (),
        latent: Iterable[str] = (),
        *,
        positions: Mapping[str, tuple[float, float]] | None = None,
        exposures: Iterable[str] = (),
        outcomes: Iterable[str] = (),
    ) -> None:
        self.directed = tuple(dict.fromkeys(directed))
        pairs: dict[Edge, None] = {}
        for a, b in bidirected:
            if a == b:
                raise CausalError(f"A bidirected edge joins two different variables, not {a} and itself.")
            if (b, a) not in pairs:
                pairs[a, b] = None
            if len(pairs) > MAX_EDGES:
                break
        if len(self.directed) + len(pairs) > MAX_EDGES:
            raise CausalError(f"The graph is past the limit of {MAX_EDGES:,} edges.")
        self.bidirected = tuple(pairs)
        self.latent = tuple(dict.fromkeys(latent))
        self.positions = dict(positions or {})
        self.exposures = tuple(exposures)
        self.outcomes = tuple(outcomes)
        self.nodes = tuple(dict.fromkeys(chain(nodes, *self.directed, *self.bidirected, self.latent)))
        if len(self.nodes) > MAX_NODES:
            raise CausalError(f"The graph has {len(self.nodes):,} nodes. The limit is {MAX_NODES:,}.")
        self.whole = _number(self.nodes, self.directed, self.bidirected)

    @cached_property
    def observed(self) -> ADMG:
        """The graph with its latent nodes projected out."""
        return project(self.whole, ~self.whole.mask(self.latent))

    @cached_property
    def symbols(self) -> Mapping[str, str]:
        """The symbol that each variable takes in a query that gives it no value."""
        return symbol_names(self.nodes)


class Public:
    """The public `Graph` lies in a layer above, so `api` hands down the way to make one."""

    graph: ClassVar[Callable[[Diagram], Diagram]]


def _number(nodes: tuple[str, ...], directed: tuple[Edge, ...], bidirected: tuple[Edge, ...]) -> ADMG:
    """Number the nodes with causes before effects."""
    effects: dict[str, list[str]] = {node: [] for node in nodes}
    waiting = dict.fromkeys(nodes, 0)
    for cause, effect in directed:
        effects[cause].append(effect)
        waiting[effect] += 1
    order = [node for node in nodes if not waiting[node]]
    for node in order:
        for effect in effects[node]:
            waiting[effect] -= 1
            if not waiting[effect]:
                order.append(effect)
    count = len(order)
    if count < len(nodes):
        raise CycleError(_cycle([(a, b) for a, b in directed if waiting[a] and waiting[b]]))
    index = dict(zip(order, range(count), strict=True))
    parents, children, siblings = [0] * count, [0] * count, [0] * count
    for edges, into, out_of in ((directed, parents, children), (bidirected, siblings, siblings)):
        for a, b in edges:
            tail, head = index[a], index[b]
            into[head] |= 1 << tail
            out_of[tail] |= 1 << head
    return ADMG(order, index, (1 << count) - 1, parents, children, siblings)


def _cycle(edges: list[Edge]) -> list[str]:
    """A cycle among edges whose every tail is the head of another."""
    cause = {head: tail for tail, head in edges}
    trail: dict[str, int] = {}
    node = edges[0][0]
    while node not in trail:
        trail[node] = len(trail)
        node = cause[node]
    return [node, *reversed(list(trail)[trail[node] + 1 :])]
