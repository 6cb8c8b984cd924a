"""The few edges that are enough to leave a query without a formula.

A model of a subgraph is a model of the graph, so counter-models can be built on these edges alone.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from causalwidgets.bits import bits
from causalwidgets.errors import CausalError
from causalwidgets.graph.admg import ADMG
from causalwidgets.graph.diagram import Diagram
from causalwidgets.identify.answer import Answer
from causalwidgets.identify.decide import first_witness, shrink
from causalwidgets.identify.witness import Hedge, Witness

_Link = tuple[int, int, bool]  # a tail, a head, and whether the edge is bidirected
_TINY = 3  # a graph with no more ancestors than this is shown whole, instrument and all
_SMALL = 8
_TRIES = 300


class Crux(NamedTuple):
    diagram: Diagram  # all the observed nodes, and some of their edges
    nodes: tuple[str, ...]  # those that the query names or that have an edge, causes first
    suspects: tuple[str, ...]  # those of the witness


def cruxes(answer: Answer) -> Iterator[Crux]:
    """Subgraphs on which to look for counter-models, the most promising first."""
    graph, scope = answer.problem.graph, answer.problem.scope
    named = graph.mask(term.variable for term in answer.problem.terms) | scope.variables(scope.stated)
    ancestors = graph.ancestors(named)

    def crux(links: Iterable[_Link]) -> Crux | None:
        edges: tuple[list[tuple[str, str]], ...] = [], []
        nodes = named
        for tail, head, bidirected in links:
            edges[bidirected].append((graph.names[tail], graph.names[head]))
            nodes |= 1 << tail | 1 << head
        diagram = Diagram(edges[0], edges[1], graph.named(graph.nodes))
        diagram.symbols = answer.diagram.symbols
        try:
            found = first_witness(diagram, answer.query, answer.sources)
        except CausalError:  # without these edges the evidence is impossible
            return None
        return Crux(diagram, graph.named(nodes), _suspects(found)) if found else None

    everything = _links(graph, ancestors)
    whole = crux(everything) if ancestors.bit_count() <= _SMALL else None
    if whole and ancestors.bit_count() <= _TINY:
        yield whole
    core = named | graph.mask(_suspects(answer.witness))
    links = _skeleton(graph, core)
    if not crux(links):
        links = everything
    seen = [set(everything)] if ancestors.bit_count() <= _TINY else []
    for turn in (1, -1):
        kept = shrink(_chains(links, core)[::turn], lambda chains: bool(crux(_joined(chains))), _TRIES)
        if set(_joined(kept)) not in seen and (found := crux(_joined(kept))):
            seen.append(set(_joined(kept)))
            yield found
    if whole and set(everything) not in seen:
        yield whole


def _suspects(witness: Witness | None) -> tuple[str, ...]:
    if witness is None:
        return ()
    return witness.outer if isinstance(witness, Hedge) else witness.nodes


def _links(graph: ADMG, nodes: int) -> list[_Link]:
    """The edges among the nodes."""
    arrows = [(tail, head, False) for head in bits(nodes) for tail in bits(graph.parents[head] & nodes)]
    arcs = [(tail, head, True) for head in bits(nodes) for tail in bits(graph.siblings[head] & nodes) if tail < head]
    return arrows + arcs


def _skeleton(graph: ADMG, core: int) -> list[_Link]:
    """The edges among the core's nodes, and a shortest directed path between any two that others connect."""
    links = dict.fromkeys(_links(graph, core))
    between = graph.descendants(core)
    for end in bits(core):
        following: dict[int, int] = {}
        queue, unseen = [end], between
        for node in queue:
            for parent in bits(graph.parents[node] & unseen):
                unseen ^= 1 << parent
                following[parent] = node
                if not core >> parent & 1:
                    queue.append(parent)
        for node in bits(between & ~unseen & core):
            while node != end:
                links[node, following[node], False] = None
                node = following[node]
    return list(links)


def _chains(links: list[_Link], core: int) -> list[list[_Link]]:
    """The edges, grouped so that a path which nothing joins or leaves is kept or dropped as one."""
    degree = Counter(node for link in links for node in link[:2])
    chains: list[list[_Link]] = []
    ending: dict[int, list[_Link]] = {}
    for link in sorted(links):
        tail, head, bidirected = link
        if not bidirected and tail in ending and degree[tail] == 2 and not core >> tail & 1:
            chain = ending[tail]
        else:
            chains.append(chain := [])
        chain.append(link)
        if not bidirected:
            ending[head] = chain
    return chains


def _joined(chains: list[list[_Link]]) -> list[_Link]:
    return [link for chain in chains for link in chain]
