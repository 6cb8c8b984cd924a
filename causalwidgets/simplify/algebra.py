"""Products, ratios and sums that cancel and sum out as they are built."""

from __future__ import annotations

from collections import Counter
from collections.abc import Generator, Iterable, Mapping, Sequence
from typing import NamedTuple

from causalwidgets.bits import bits, linked, mask_of
from causalwidgets.expr.nodes import Branch, CFactor, Node, Prob, Ratio, Sum, fraction, product, ratio, sum_over
from causalwidgets.expr.scope import Scope
from causalwidgets.expr.traverse import fold
from causalwidgets.graph.admg import ADMG
from causalwidgets.simplify.conditionals import Conditionals

_REACH = 4  # how many sums deep a summation looks for something to remove


class Rewrite(NamedTuple):
    """Σ_over Π top / Π bottom = Π result, by a rule of probability."""

    rule: str
    over: int
    top: Sequence[Node]
    bottom: Sequence[Node]
    result: Sequence[Node]


class Algebra(Conditionals):
    """Builds nodes in one order and each once, so that equal parts cancel, and logs each rewrite that it makes.

    Terms keep to one variable each, the form in which they cancel and sum out. `compact` merges them at the end.
    """

    def __init__(self, graph: ADMG, scope: Scope) -> None:
        super().__init__(graph, scope)
        self.log: list[Rewrite] = []
        self._branches: dict[tuple[object, ...], Node] = {}
        self._serial: dict[Node, int] = {}

    def quotient(self, above: Iterable[Node], below: Iterable[Node] = ()) -> Node:
        """The product of `above` over the product of `below`."""
        top: list[Node] = []
        bottom: list[Node] = []
        for nodes, same, other in ((above, top, bottom), (below, bottom, top)):
            for node in nodes:
                if type(node) is Prob:
                    same.append(node)
                else:
                    up, down = fraction(node)
                    same += up
                    other += down
        return self._build(*self._cancel(top, bottom))

    def total(self, over: int, node: Node, reach: int = _REACH) -> Node:
        """The sum of `node` over the slots in `over`."""
        if not over:
            return node
        top, bottom = fraction(node)
        if not all(type(factor) is Prob for factor in top):
            over, top, bottom = self._enter_sums(over, top, bottom, reach)
        while True:
            top, bottom = self._cancel(top, bottom)
            remaining, top = self._sum_out(over, top, bottom)
            if remaining == over or not remaining:
                return self._split_sum(remaining, *self._cancel(top, bottom))
            over = remaining

    def sum(self, over: int, body: Node) -> Node:
        """A sum as it stands."""
        return self._once(sum_over(over, body))

    def rename(self, root: Node, slots: Mapping[int, int]) -> Node:
        """`root` with some of its free slots replaced by other values of the same variables."""

        def visit(use: tuple[Node, int]) -> Generator[tuple[Node, int], Node, Node]:
            node, active = use
            if not active:
                return node

            def moved(mask: int) -> int:
                return mask & ~active | mask_of(slots[slot] for slot in bits(mask & active))

            if isinstance(node, Prob):
                return self.prob(moved(node.of), moved(node.given), moved(node.do))
            if isinstance(node, CFactor):
                return CFactor(moved(node.free), moved(node.of), moved(node.do), node.label)
            args = []
            for arg in node.args:
                args.append((yield arg, active & arg.free))  # noqa: PERF401
            if isinstance(node, Sum):
                return self.sum(node.over, args[0])
            return self._once(ratio(*args) if isinstance(node, Ratio) else product(args))

        changed = mask_of(slots) & root.free if slots else 0
        return fold((root, changed), visit) if changed else root

    def rank(self, node: Node) -> int:
        """Factors are written from effects back to causes, and sums come last."""
        if type(node) is Prob:
            return -self.scope.variables(node.of).bit_length()
        if isinstance(node, Branch):
            return self._serial.setdefault(node, len(self._serial))
        return -len(self.scope.names) - 1

    def _once(self, node: Node) -> Node:
        over = node.over if type(node) is Sum else 0
        return self._branches.setdefault((type(node), over, node.args), node) if node.args else node

    def _build(self, top: list[Node], bottom: list[Node]) -> Node:
        top.sort(key=self.rank)
        if not bottom:
            return self._once(product(top))
        bottom.sort(key=self.rank)
        below = self._once(product(bottom))
        sums = [factor for factor in top if type(factor) is Sum]
        if not sums or any(type(factor) is Prob for factor in bottom):
            return self._once(ratio(self._once(product(top)), below))
        beside = [factor for factor in top if type(factor) is not Sum]
        return self._once(product([*beside, self._once(ratio(self._once(product(sums)), below))]))

    def _cancel(self, top: list[Node], bottom: list[Node]) -> tuple[list[Node], list[Node]]:
        if not bottom or set(bottom).isdisjoint(top):
            return top, bottom
        above, below = Counter(top), Counter(bottom)
        kept_above, kept_below = list((above - below).elements()), list((below - above).elements())
        self.log.append(Rewrite("probability/cancel", 0, top, bottom, [self._build(kept_above, kept_below)]))
        return kept_above, kept_below

    def _enter_sums(
        self, over: int, top: list[Node], bottom: list[Node], reach: int
    ) -> tuple[int, list[Node], list[Node]]:
        """Move each index into the one inner sum that uses it, and open up the plain sums that share one."""
        used = shared = 0
        for factor in (*top, *bottom):
            shared |= used & factor.free
            used |= factor.free
        moved: list[Node] = []
        for factor in top:
            if type(factor) is Sum and reach and (own := over & factor.free & ~shared):
                up, down = fraction(self.total(own | factor.over, factor.args[0], reach - 1))
                over ^= own
                moved += up
                bottom = bottom + down
            else:
                moved.append(factor)
        opened: list[Node] = []
        for factor in moved:
            if type(factor) is Sum and factor.free & over and not factor.over & used:
                inner, below = fraction(factor.args[0])
                if not below and all(type(term) is Prob for term in inner):
                    over |= factor.over
                    used |= factor.over
                    opened += inner
                    continue
            opened.append(factor)
        return over, opened, bottom

    def _sum_out(self, over: int, top: list[Node], bottom: list[Node]) -> tuple[int, list[Node]]:
        """Remove each index whose terms form a chain, since Σ_v P(v, a | b) = P(a | b)."""
        live: dict[int, Prob] = {}  # the terms that may be rewritten, by the slot that each is the distribution of
        others: list[Node] = []
        for factor in top:
            if type(factor) is Prob and factor.of not in live:
                live[factor.of] = factor
            else:
                others.append(factor)
        open_slots = over
        for factor in (*others, *bottom):
            open_slots &= ~factor.free
        uses: dict[int, list[Prob]] = {slot: [] for slot in bits(open_slots)}
        for term in live.values():
            for slot in bits(term.free & open_slots):
                uses[slot].append(term)
        for slot in sorted(uses, key=self.scope.variable, reverse=True):
            found = self._chain_around([term for term in dict.fromkeys(uses[slot]) if live.get(term.of) is term], live)
            if found is None or not found[1].of >> slot & 1:
                continue
            chain, joint = found
            result = self.chain(joint.of ^ 1 << slot, joint.given, joint.do)
            self.log.append(Rewrite("probability/sum-out", 1 << slot, chain, (), result))
            over ^= 1 << slot
            for term in chain:
                del live[term.of]
            for term in result:
                live[term.of] = term
                for used in bits(term.free & open_slots):
                    uses[used].append(term)
        return over, [*live.values(), *others]

    def _chain_around(self, terms: list[Prob], live: dict[int, Prob]) -> tuple[list[Prob], Prob] | None:
        """A chain that holds the terms, with any others that lie between them, and the term it comes to."""
        while terms:
            terms.sort(key=self.rank, reverse=True)
            joint = self.joint(terms)
            if isinstance(joint, Prob):
                return terms, joint
            between = [live.get(1 << slot) for slot in bits(joint)]
            missing = [term for term in between if term is not None and term not in terms]
            if not missing or len(missing) < len(between):
                break
            terms += missing
        return None

    def _split_sum(self, over: int, top: list[Node], bottom: list[Node]) -> Node:
        """Write a sum as a product of sums with no index in common, with all else outside them."""
        above, below = ([factor for factor in side if not factor.free & over] for side in (top, bottom))
        inside = [(f.free & over, (f, side is top)) for side in (top, bottom) for f in side if f.free & over]
        for indices, group in linked(inside):
            up, down = [f for f, on_top in group if on_top], [f for f, on_top in group if not on_top]
            above.append(self.sum(indices, self._build(up, down)))
        return self._build(*self._cancel(above, below))
