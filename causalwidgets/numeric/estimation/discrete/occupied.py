"""Sums over many variables at once, cut down to the combinations of values that occur."""

from __future__ import annotations

from collections.abc import Generator, Iterator, Mapping
from math import prod

import numpy as np

from causalwidgets.expr.plain import Plain
from causalwidgets.expr.traverse import fold
from causalwidgets.numeric.contraction import Array
from causalwidgets.numeric.data import Source, Tallies
from causalwidgets.numeric.data.counts import numbered
from causalwidgets.numeric.estimation.discrete.draft import Draft, moved
from causalwidgets.numeric.tensors import mentions

WIDE = 2**12  # combinations; a sum over fewer runs over all of them
Bundles = Mapping[str, Mapping[str, Array]]  # for an axis that stands for several variables, their codes along it
_Use = tuple[int, frozenset[tuple[str, str]]]  # a node, and the axes that stand for some of its free symbols


def bundled(plain: Plain, tallies: Tallies, sources: Mapping[frozenset[str], Source]) -> tuple[Plain, Bundles]:
    """The formula with one axis for symbols that are summed against their joint probability, which is mostly zero."""
    variables = plain["symbols"]
    if prod(len(tallies.levels.get(variable, "1")) for variable in variables.values()) <= WIDE:
        return plain, {}
    draft, old = Draft(), Draft()
    places: list[int] = []
    for node in plain["nodes"]:
        places.append(old.add(moved(node, [places[arg] for arg in node.get("args", ())])))
    numbers = {
        item
        for node in old.nodes
        if node["op"] in ("value", "equal")
        for _, item in mentions(node)
        if type(item) is str
    }
    bundles: dict[str, Mapping[str, Array]] = {}

    def axes(node: Plain) -> dict[str, str]:
        found: dict[str, str] = {}
        left = set(node["over"]) - numbers
        factors = list(_factors(old, node["args"][0], frozenset(left))) if len(left) > 1 else []
        while factors:
            source, joint = _widest(factors, left)
            names = [variable for variable, _ in joint]
            if len(joint) < 2 or prod(len(tallies.levels[name]) for name in names) <= WIDE:
                break
            counts = tallies.sources[sources[source]]
            cells = numbered([(counts.codes[name], counts.sizes[name]) for name in names], len(counts.counts))
            first = np.unique(cells, return_index=True)[1]
            axis = f"occupied {len(bundles)}"
            while axis in variables:
                axis += "'"
            bundles[axis] = {name: counts.codes[name][first] for name in names}
            found |= {symbol: axis for _, symbol in joint}
            left -= found.keys()
        return found

    def visit(use: _Use) -> Generator[_Use, int, int]:
        node, names = old.nodes[use[0]], dict(use[1])
        if node["op"] in ("p", "mean"):
            for key in node.keys() & {"of", "given", "do"}:
                node = node | {key: {v: names.get(s, s) if type(s) is str else s for v, s in node[key].items()}}
        elif node["op"] == "sum":
            names |= axes(node)
            node = node | {"over": list(dict.fromkeys(names.get(symbol, symbol) for symbol in node["over"]))}
        args = []
        for arg in node.get("args", ()):
            args.append((yield arg, frozenset(pair for pair in names.items() if pair[0] in old.free[arg])))  # noqa: PERF401
        return draft.add(moved(node, args))

    start: _Use = places[plain["root"]], frozenset()
    return draft.finished(fold(start, visit), variables), bundles


def _factors(draft: Draft, start: int, symbols: frozenset[str]) -> Iterator[Plain]:
    """The probabilities of the symbols that make the node zero wherever they are."""
    pending, seen = [start], {start}
    while pending:
        node = draft.nodes[pending.pop()]
        if node["op"] == "p":
            yield node
        elif node["op"] in ("product", "ratio", "sum") and symbols.isdisjoint(node.get("over", ())):
            args = node["args"][:1] if node["op"] == "ratio" else node["args"]
            pending += [arg for arg in args if arg not in seen and draft.free[arg] & symbols]
            seen.update(args)


def _widest(factors: list[Plain], symbols: set[str]) -> tuple[frozenset[str], list[tuple[str, str]]]:
    """The most symbols whose joint probability in one source is a factor, as P(a, b) or as P(a) P(b | a)."""

    def pairs(part: Plain) -> frozenset[tuple[str, str]]:
        return frozenset((name, item) for name, item in part.items() if type(item) is str and item in symbols)

    links = [(frozenset(node["do"]), pairs(node["given"] | node["do"]), pairs(node["of"])) for node in factors]
    reached: list[tuple[frozenset[str], frozenset[tuple[str, str]]]] = [(frozenset(), frozenset())]
    for source, given, of in sorted(links, key=lambda link: len(link[1])):
        if not given or (source, given) in reached:
            reached.append((source, given | of))
    source, joint = max(reached, key=lambda found: len(found[1]))
    return source, sorted(joint)
