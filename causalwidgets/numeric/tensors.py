"""The value of a formula, from a table for each of its probabilities and means."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from causalwidgets.errors import CausalError
from causalwidgets.expr.plain import Plain
from causalwidgets.expr.traverse import fold
from causalwidgets.numeric.contraction import Array, Tensor, add, contract, divide, eliminate, select

__all__ = ["Label", "Levels", "Tensor", "amounts", "evaluate", "free_symbols", "index", "mentions", "same", "select"]

Label = int | float | str
Levels = Mapping[str, Sequence[Label]]  # each variable's values, in the order that an axis has them
Leaf = Callable[[Plain], Tensor | list[Tensor]]
_Use = tuple[int, frozenset[str]]  # a node, and those of its free symbols that have one value


def evaluate(plain: Plain, leaf: Leaf, levels: Levels, at: Mapping[str, Label] | None = None) -> Tensor:
    """A formula in its plain form, with an axis for each free symbol that `at` gives no value.

    `leaf(node)` is the table of a p, mean, counterfactual or expectation node, or a list of factors whose product
    it is. It has an axis for each symbol in the node. Any further axis, such as one for replicates, passes through.
    A symbol in `at` reaches `leaf` as a constant. An undefined value is NaN, and zero times it is zero.
    """
    nodes, variables, fixed = plain["nodes"], plain["symbols"], at or {}
    free = _free(plain)

    def table(node: Plain) -> Tensor | list[Tensor]:
        match node["op"]:
            case "number":
                return Tensor((), np.array(node["value"]))
            case "value":
                item = node["of"]
                if isinstance(item, str):
                    return Tensor((item,), amounts(variables[item], levels[variables[item]]))
                return select(amounts("the variable", [item["value"]]), [0])
            case "equal":
                a, b = (levels[variables[v]] if isinstance(v, str) else [v["value"]] for v in node["values"])
                return select(same(a, b), [v if isinstance(v, str) else 0 for v in node["values"]])
        return leaf(node)

    def visit(use: _Use) -> Generator[_Use, list[Tensor], list[Tensor]]:
        """Factors whose product is the node's value. They are multiplied only when they must be."""
        position, bound = use
        node = nodes[position]
        over = node.get("over", ())
        args = []
        for arg in node.get("args", ()):
            args.append((yield arg, (bound & free[arg]).difference(over)))  # noqa: PERF401
        match node["op"]:
            case "product":
                return [factor for factors in args for factor in factors]
            case "sum":
                unused = [symbol for symbol in over if symbol not in free[node["args"][0]]]
                counts = [Tensor((), np.array(len(levels[variables[symbol]]))) for symbol in unused]
                return eliminate(args[0], over) + counts
            case "ratio":
                return [divide(*map(contract, args))]
            case "add":
                return [add([contract(factors) for factors in args])]
        found = table(_substitute(node, {symbol: fixed[symbol] for symbol in bound}) if bound else node)
        return [found] if isinstance(found, Tensor) else found

    return contract(fold((plain["root"], free[plain["root"]].intersection(fixed)), visit))


def distribution(of: Sequence[str], do: Sequence[str] = ()) -> Plain:
    """P(of | do(do)) in the plain form, with each variable's name for its symbol."""
    node = {"op": "p", "of": {name: name for name in of}, "given": {}, "do": {name: name for name in do}}
    return {"root": 0, "symbols": {name: name for name in (*of, *do)}, "nodes": [node]}


def free_symbols(plain: Plain) -> list[str]:
    """The symbols that no sum binds, in the order of the formula's `symbols`."""
    free = _free(plain)[plain["root"]]
    return [symbol for symbol in plain["symbols"] if symbol in free]


def index(variable: str, item: str | Plain, levels: Levels) -> str | int:
    """What `select` takes for a value in a formula: a symbol's name, or a constant's place among the levels."""
    if isinstance(item, str):
        return item
    if item["value"] not in levels[variable]:
        raise CausalError(f"{variable} never takes the value {item['value']!r}.")
    return levels[variable].index(item["value"])


def amounts(variable: str, labels: Sequence[Label]) -> Array:
    """A variable's levels as numbers."""
    for label in labels:
        if isinstance(label, str):
            raise CausalError(f"A mean needs numbers, and {variable} takes the value {label!r}.")
    return np.array(labels)


def same(rows: Sequence[Label], columns: Sequence[Label]) -> Array:
    return np.array([[int(a == b) for b in columns] for a in rows])


def subjects_of(node: Plain) -> frozenset[str]:
    """The variables whose distribution or mean a p or mean node gives. Other nodes have none."""
    return frozenset(node["of"] if node["op"] == "p" else [node["variable"]] if node["op"] == "mean" else ())


def mentions(node: Plain) -> Iterator[tuple[str | None, str | Plain | None]]:
    """The variables and values that a node names, as pairs. Either is None where the node gives only the other."""
    pending: list[tuple[str | None, Any]] = [(None, item) for item in node.get("values", ())]
    if node["op"] == "value":
        pending.append((None, node["of"]))
    else:
        for key in ("of", "given", "do"):
            part = node.get(key, {})
            if isinstance(part, dict):
                pending += part.items()
            else:
                pending += ((term["variable"], item) for term, value in part for item in (term, value))
    if "variable" in node or "term" in node:
        pending.append((node.get("variable"), node.get("term")))
    seen = set()
    for variable, item in pending:
        if not (isinstance(item, dict) and "world" in item):
            yield variable, item
            continue
        yield variable, None
        if id(item) not in seen:
            seen.add(id(item))
            pending += [(item["variable"], None), *item["world"].items()]


def free_of(node: Plain, earlier: Sequence[frozenset[str]]) -> frozenset[str]:
    """A node's free symbols, given those of the nodes before it."""
    own = frozenset(item for _, item in mentions(node) if isinstance(item, str))
    return own.union(*(earlier[arg] for arg in node.get("args", ()))).difference(node.get("over", ()))


def _free(plain: Plain) -> list[frozenset[str]]:
    free: list[frozenset[str]] = []
    for node in plain["nodes"]:
        free.append(free_of(node, free))
    return free


def _substitute(node: Plain, values: Mapping[str, Label]) -> Plain:
    """A leaf with constants in place of some symbols. Terms nest only as deep as a query may."""
    terms: dict[int, Plain] = {}

    def replace(item: Any) -> Any:
        if isinstance(item, str):
            return {"value": values[item]} if item in values else item
        if isinstance(item, list):
            return [replace(part) for part in item]
        if "world" in item and id(item) not in terms:
            terms[id(item)] = item | {"world": settings(item["world"])}
        return terms.get(id(item), item)

    def settings(part: Plain) -> Plain:
        return {variable: replace(item) for variable, item in part.items()}

    change = settings if node["op"] in ("p", "mean") else replace
    return node | {key: change(node[key]) for key in ("of", "given", "do", "term", "values") if key in node}
