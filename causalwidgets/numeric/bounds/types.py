"""The joint response types of a block, and the conditional probabilities of them that the data show."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from math import prod

import numpy as np
from scipy import sparse

from causalwidgets.bits import bits, mask_of
from causalwidgets.numeric.bounds.plan import Plan
from causalwidgets.numeric.bounds.program import Shares
from causalwidgets.numeric.contraction import Array, Tensor
from causalwidgets.numeric.data import Source, Tallies

_INDEPENDENT = 64  # the most joint types that one member is held independent of


class Types:
    """A type gives each member a value for each setting of its parents. A column is a type in one stratum."""

    def __init__(self, plan: Plan, strata: int, tallies: Tallies) -> None:
        self.plan, self.tallies, self.strata = plan, tallies, bits(strata)
        graph = plan.graph
        self.sizes = {node: len(tallies.levels[graph.names[node]]) for node in bits(graph.nodes)}
        self.inputs = {member: bits(graph.parents[member] & ~strata) for member in bits(plan.block)}
        self.kinds = {member: self.sizes[member] ** self._cells(inputs) for member, inputs in self.inputs.items()}
        self.count = prod(self.kinds.values())
        self.layers = self._cells(self.strata)
        self.columns = self.count * self.layers
        self.own: dict[int, Array] = {}  # each member's function in each type, with a digit for each setting
        rest = np.arange(self.count)
        for member, kinds in self.kinds.items():
            rest, self.own[member] = np.divmod(rest, kinds)

    def respond(self, member: int, values: Mapping[int, int | Array]) -> Array:
        """The member's value in each type, when its parents have these."""
        size = self.sizes[member]
        return np.asarray(self.own[member] // size ** self._place(self.inputs[member], values) % size)

    def layer(self, values: Mapping[int, int]) -> Array:
        """The columns of the stratum with these values. Any stratum will do for a variable that has none."""
        return np.asarray(
            self._place(self.strata, dict.fromkeys(self.strata, 0) | dict(values)) * self.count + np.arange(self.count)
        )

    def shares(self) -> Iterator[Shares]:
        for source, fixed in self.plan.sources.items():
            members = bits(self.plan.block & ~fixed)
            for end, member in enumerate(members, 1):
                yield self._conditional(source, members[:end])
                yield from self._independence(source, member)

    def _conditional(self, source: Source, members: list[int]) -> Shares:
        """The last member, given the earlier ones and the parents of them all (Tian and Pearl, Lemma 1)."""
        graph = self.plan.graph
        parents = graph.parents_of(mask_of(members))
        outside = bits(parents | mask_of(self.strata))
        rows, columns = [], []
        for setting in self._settings(outside):
            values: dict[int, int | Array] = dict(setting)
            for member in members:
                values[member] = self.respond(member, values)
            rows.append(self._place(outside + members, values))
            columns.append(self.layer(setting))
        counted = [graph.names[node] for node in bits(parents) + members]
        table = Tensor(tuple(counted), self.tallies.sources[source].table(counted))
        counts = table.along([graph.names[node] for node in outside + members])
        counts = np.broadcast_to(counts, [self.sizes[node] for node in outside + members])
        return self._shares(rows, columns, counts.reshape(-1, self.sizes[members[-1]]))

    def _independence(self, source: Source, member: int) -> Iterator[Shares]:
        """A member with no parents is independent of the types of those that it shares no confounder with."""
        graph = self.plan.graph
        others = bits(self.plan.block & ~graph.siblings[member] & ~(1 << member))
        others.reverse()  # outcomes come late, and matter most
        while others and prod(self.kinds[other] for other in others) * self.layers > _INDEPENDENT:
            others.pop()
        if others and not graph.parents[member]:
            kinds = [self.kinds[other] for other in others]
            groups, size = prod(kinds), self.sizes[member]
            within = np.ravel_multi_index([self.own[other] for other in others], kinds) * size + self.own[member]
            rows = [within + layer * groups * size for layer in range(self.layers)]
            counts = self.tallies.sources[source].table([graph.names[member]])
            yield self._shares(rows, [np.arange(self.columns)], np.tile(counts, (groups * self.layers, 1)))

    def _shares(self, rows: list[Array], columns: list[Array], counts: Array) -> Shares:
        where = np.concatenate(rows), np.concatenate(columns)
        return Shares(sparse.csr_matrix((np.ones(len(where[0])), where), (counts.size, self.columns)), counts)

    def _settings(self, nodes: Sequence[int]) -> Iterator[dict[int, int]]:
        for values in product(*(range(self.sizes[node]) for node in nodes)):
            yield dict(zip(nodes, values, strict=True))

    def _cells(self, nodes: Sequence[int]) -> int:
        return prod(self.sizes[node] for node in nodes)

    def _place(self, nodes: Sequence[int], values: Mapping[int, int | Array]) -> Array:
        place = np.array(0)
        for node in nodes:
            place = place * self.sizes[node] + values[node]
        return place
