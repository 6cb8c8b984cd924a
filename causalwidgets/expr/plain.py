"""A formula as plain data."""

from __future__ import annotations

from collections.abc import Generator
from functools import cache
from itertools import combinations
from typing import TYPE_CHECKING, Any

from causalwidgets.bits import bits, mask_of
from causalwidgets.expr.nodes import (
    Add,
    Amount,
    CFactor,
    Counterfactual,
    CounterfactualMean,
    Equal,
    Mean,
    Named,
    Node,
    Number,
    Prob,
    Product,
    Ratio,
    SlotEvent,
    Sum,
)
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

    @cache
    def term(item: Term[int] | int, rebound: int) -> str | Plain:
        if isinstance(item, int):
            return value(item, rebound)
        return {"variable": item.variable, "world": {name: term(to, rebound) for name, to in item.world}}

    def events(side: tuple[SlotEvent, ...], rebound: int) -> list[list[str | Plain]]:
        return [[term(subject, rebound), value(slot, rebound)] for subject, slot in side]

    def entry(node: Node, rebound: int) -> Plain:
        match node:
            case Prob():
                of, given, do = (values(slots, rebound) for slots in (node.of, node.given, node.do))
                return {"op": "p", "of": of, "given": given, "do": do}
            case CFactor():
                of, do = values(node.of, rebound), values(node.do, rebound)
                return {"op": "p", "of": of, "given": {}, "do": do, "label": node.label}
            case Mean():
                given, do = values(node.given, rebound), values(node.do, rebound)
                return {"op": "mean", "variable": node.variable, "given": given, "do": do}
            case Counterfactual():
                return {"op": "counterfactual", "of": events(node.of, rebound), "given": events(node.given, rebound)}
            case CounterfactualMean():
                return {"op": "expectation", "term": term(node.term, rebound), "given": events(node.given, rebound)}
            case Amount():
                return {"op": "value", "of": value(node.slot, rebound)}
            case Add():
                return {"op": "add"}
            case Named():
                return {"op": "product", "label": node.label}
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
        for place, arg in enumerate(node.args):
            position = yield arg, rebound & arg.free
            if isinstance(node, Add) and node.signs[place] < 0:
                nodes.extend(({"op": "number", "value": -1}, {"op": "product", "args": [len(nodes), position]}))
                position = len(nodes) - 1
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
