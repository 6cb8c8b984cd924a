"""Expectations, and sums and differences of formulas."""

from __future__ import annotations

from collections.abc import Sequence

from causalwidgets.expr.nodes import (
    Equal,
    Leaf,
    Mean,
    Node,
    Prob,
    Ratio,
    Sum,
    add,
    amount,
    fraction,
    product,
    ratio,
    sum_over,
)
from causalwidgets.simplify.conditionals import Conditionals

_COMPARED = 32  # the most terms in formulas whose common factors are looked for


def expectation(terms: Conditionals, slot: int, node: Node) -> Node:
    """Σ_y y · node, where `slot` is y: with E[Y | ...] in place of P(y | ...) where only that term has y."""
    path: list[tuple[Node, int]] = []
    while not isinstance(node, Leaf):
        holders = [position for position, arg in enumerate(node.args) if arg.free >> slot & 1]
        if len(holders) != 1 or (isinstance(node, Ratio) and holders[0]):
            break
        path.append((node, holders[0]))
        node = node.args[holders[0]]
    if isinstance(node, Prob) and node.of >> slot & 1:
        others = node.of ^ 1 << slot
        term = terms.minimal(1 << slot, node.given | others, node.do)
        mean = Mean(term.given | term.do, terms.scope.name(slot), term.given, term.do)
        node = product([mean, terms.minimal(others, node.given, node.do)]) if others else mean
    elif isinstance(node, Equal):
        node = amount(sum(node.slots) - slot)
    else:
        node = sum_over(1 << slot, product([amount(slot), node]))
    for parent, position in reversed(path):
        args = [*parent.args[:position], node, *parent.args[position + 1 :]]
        if isinstance(parent, Sum):
            node = sum_over(parent.over, node)
        else:
            node = ratio(*args) if isinstance(parent, Ratio) else product(args)
    return node


def combine(terms: Sequence[tuple[int, Node]]) -> Node:
    """The signed sum, with what all its terms share written once: Σ_z (E[Y | 1, z] - E[Y | 0, z]) P(z)."""
    signs, nodes = [sign for sign, _ in terms], [node for _, node in terms]
    if len(nodes) < 2 or any(node.terms > _COMPARED for node in nodes):
        return add(terms)
    if (
        all(isinstance(node, Sum) for node in nodes)
        and len({node.over for node in nodes if isinstance(node, Sum)}) == 1
    ):
        inner = combine([(sign, node.args[0]) for sign, node in terms])
        if inner.terms < sum(node.terms for node in nodes) and isinstance(nodes[0], Sum):
            return sum_over(nodes[0].over, inner)
    fractions = [fraction(node) for node in nodes]
    common: list[list[Node]] = [[], []]
    for side, shared in enumerate(common):
        for factor in list(fractions[0][side]):
            matches = [[other for other in parts[side] if _shape(other) == _shape(factor)] for parts in fractions]
            if all(matches):
                shared.append(factor)
                for parts, found in zip(fractions, matches, strict=True):
                    parts[side].remove(found[0])
    if not any(common):
        return add(terms)
    rest = combine([(sign, ratio(*map(product, parts))) for sign, parts in zip(signs, fractions, strict=True)])
    factors = [*common[0], rest] if isinstance(rest, Sum) else [rest, *common[0]]
    return ratio(product(factors), product(common[1]))


def _shape(node: Node) -> object:
    """Equal for nodes that are written the same."""
    return (type(node), getattr(node, "over", 0), *map(_shape, node.args)) if node.args else repr(node)
