"""The acyclic directed mixed graph that the algorithms work on."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from itertools import compress, count

from causalwidgets.bits import bits, closure, mask_of, union


class ADMG:
    """Nodes are numbered in a topological order, and a set of nodes is an integer's bits.

    A projection keeps the numbering of the graph it came from, so `nodes` may have gaps.
    """

    __slots__ = ("_lineages", "_roots", "children", "index", "names", "nodes", "parents", "siblings")

    def __init__(
        self,
        names: Sequence[str],
        index: Mapping[str, int],
        nodes: int,
        parents: Sequence[int],
        children: Sequence[int],
        siblings: Sequence[int],
    ) -> None:
        self.names = names
        self.index = index
        self.nodes = nodes
        self.parents = parents
        self.children = children
        self.siblings = siblings  # joined by a bidirected edge
        self._roots = (1 << next(compress(count(), parents), 0)) - 1  # the nodes before the first that has a parent
        self._lineages: dict[int, list[int]] = {}

    def mask(self, names: Iterable[str]) -> int:
        return mask_of(map(self.index.__getitem__, names))

    def named(self, nodes: int) -> tuple[str, ...]:
        return tuple(map(self.names.__getitem__, bits(nodes)))

    def edges(self, within: int) -> tuple[list[tuple[str, str]], list[tuple[str, str]]]:
        """The arrows and the bidirected edges of the subgraph on `within`, by name."""
        names, named, members = self.names, self.named, bits(within)
        return (
            [(names[a], b) for a in members for b in named(self.children[a] & within)],
            [(names[a], b) for a in members for b in named(self.siblings[a] & within & -(1 << a))],
        )

    def is_lone(self, nodes: int) -> bool:
        """Whether the set is one node with no bidirected edge."""
        return nodes.bit_count() == 1 and not self.siblings[nodes.bit_length() - 1]

    def parents_of(self, nodes: int) -> int:
        """The parents of a set that are outside it."""
        return union(self.parents, nodes) & ~nodes

    def ancestors(self, nodes: int, within: int = -1) -> int:
        """The nodes and their ancestors in the subgraph on `within`."""
        parents, roots, found = self.parents, self._roots, 0
        while nodes > roots:  # parents have lower numbers, so taking the highest node first meets none twice
            node = nodes.bit_length() - 1
            own = 1 << node
            found |= own
            nodes = nodes ^ own | parents[node] & within
        return found | nodes

    def descendants(self, nodes: int, within: int = -1) -> int:
        """The nodes and their descendants in the subgraph on `within`."""
        return closure(self.children, nodes, within)

    def district(self, nodes: int, within: int = -1) -> int:
        """The c-components that hold the nodes, in the subgraph on `within`."""
        return closure(self.siblings, nodes, within)

    def districts(self, within: int) -> list[int]:
        """The c-components of the subgraph on `within`, in the order of their first nodes."""
        found = []
        while within:
            found.append(closure(self.siblings, within & -within, within))
            within ^= found[-1]
        return found

    def lineages(self, removed: int) -> Sequence[int]:
        """Each node's ancestors in the graph without `removed`, for callers that ask about many sets."""
        if removed not in self._lineages:
            table = self._lineages[removed] = [0] * len(self.names)
            for node in bits(self.nodes & ~removed):
                table[node] = union(table, self.parents[node]) | 1 << node
        return self._lineages[removed]
