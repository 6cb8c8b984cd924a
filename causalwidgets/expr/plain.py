"""A formula as plain data."""

from __future__ import annotations

from collections.abc import Generator
from itertools import combinations
from typing import TYPE_CHECKING, Any

from causalwidgets.bits import bits, mask_of
from causalwidgets.expr.nodes import CFactor, Counterfactual, Equal, Node, Number, Prob, Product, Ratio, Sum
from causalwidgets.expr.traverse import fold
from causalwidgets.variables import Symbol, Term

if TYPE_CHECKING:
    from causalwidgets.expr.formula import Formula

VERSION = 1
Plain = dict[str, Any]
_Use = tuple[Node, int]  # a node, and those of its slots whose stated value a sum has replaced


def to_plain(formula: Formula) -> Plain:
    scope = formula.scope
    nodes: list[Plain] = []
    symbols: dict[str, str] = {}
    replaceable = mask_of(s for s in bits(scope.stated & scope.first) if scope.value(s) != scope.value(s, True))

    def value(slot: int, rebound: int) -> str | Plain:
        found = scope.value(slot, bool(rebound >> slot & 1))
        if isinstance(found, Symbol):
            symbols[found.name] = scope.name(slot)
            return found.name
        return {"value": found.value}

    def values(slots: int, rebound: int) -> Plain:
        return {scope.name(slot): value(slot, rebound) for slot in bits(slots)}

    def term(item: Term[int] | int, rebound: int) -> str | Plain:
        if isinstance(item, int):
            return value(item, rebound)
        return {"variable": item.variable, "world": {name: term(to, rebound) for name, to in item.world}}

    def entry(node: Node, rebound: int) -> Plain:
        match node:
            case Prob():
                of, given, do = (values(slots, rebound) for slots in (node.of, node.given, node.do))
                return {"op": "p", "of": of, "given": given, "do": do}
            case CFactor():
                of, do = values(node.of, rebound), values(node.do, rebound)
                return {"op": "p", "of": of, "given": {}, "do": do, "label": node.label}
            case Counterfactual():
                sides = ([[term(t, rebound), value(s, rebound)] for t, s in side] for side in (node.of, node.given))
                return {"op": "counterfactual", "of": next(sides), "given": next(sides)}
            case Number():
                return {"op": "number", "value": node.value}
            case Equal():
                return {"op": "equal", "values": [value(slot, rebound) for slot in node.slots]}
            case Sum():
                return {"op": "sum", "over": [value(slot, node.over) for slot in bits(node.over)]}
            case Product():
                return {"op": "product"}
            case Ratio():
                return {"op": "ratio"}
        raise TypeError(type(node).__name__)

    def visit(use: _Use) -> Generator[_Use, int, int]:
        node, rebound = use
        found = entry(node, rebound)
        if isinstance(node, Sum):
            rebound |= node.over & replaceable
        for arg in node.args:
            position = yield arg, rebound & arg.free
            found.setdefault("args", []).append(position)
        nodes.append(found)
        return len(nodes) - 1

    opened = replaceable if formula.general else 0
    root = fold((formula.root, opened), visit)
    plain: Plain = {"version": VERSION, "root": root, "symbols": symbols, "nodes": nodes}
    named: dict[int, list[str]] = {}
    for slot in bits(formula.root.free & scope.stated & ~opened):
        if isinstance(stated := scope.value(slot), Symbol):
            named.setdefault(scope.variable(slot), []).append(stated.name)
    if distinct := [list(pair) for names in named.values() for pair in combinations(names, 2)]:
        plain["distinct"] = distinct
    return plain
