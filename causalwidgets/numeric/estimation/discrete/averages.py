"""Sums over an outcome's values, done away with. What is left of the outcome are means, which need no levels."""

from __future__ import annotations

from collections.abc import Collection, Generator

from causalwidgets.expr.plain import Plain
from causalwidgets.expr.traverse import fold
from causalwidgets.graph.admg import ADMG
from causalwidgets.graph.separation import connected
from causalwidgets.numeric.estimation.discrete.draft import Draft, moved

_Use = tuple[int, bool]  # a node, and whether it is multiplied by the outcome's value


def with_means(plain: Plain, outcomes: Collection[str], graph: ADMG) -> Plain:
    """The formula with each sum over an outcome taken into the one probability of it, wherever there is only one."""
    draft = Draft()
    places: list[int] = []
    for old in plain["nodes"]:
        node = moved(old, [places[arg] for arg in old.get("args", ())])
        for symbol in old.get("over", ()):
            variable = plain["symbols"][symbol]
            if variable in outcomes and (body := _summed(draft, node["args"][0], variable, symbol, graph)) is not None:
                node = node | {"over": [other for other in node["over"] if other != symbol], "args": [body]}
        places.append(node["args"][0] if node.get("over") == [] else draft.add(node))
    return draft.finished(places[plain["root"]], plain["symbols"])


def _summed(draft: Draft, start: int, variable: str, symbol: str, graph: ADMG) -> int | None:
    """The node summed over the symbol, or None if that takes the variable's levels."""
    amount = {"op": "value", "of": symbol}

    def visit(use: _Use) -> Generator[_Use, int | None, int | None]:
        position, weighted = use
        node = draft.nodes[position]
        if node["op"] == "p" and node["of"].get(variable) == symbol:
            rest = {name: item for name, item in node["of"].items() if name != variable}
            mean = {"op": "mean", "variable": variable, "given": node["given"] | rest, "do": node["do"]}
            factors = [mean] * weighted + [node | {"of": rest}] * bool(rest)
            return draft.add({"op": "product", "args": [*map(draft.add, factors)]})
        args = list(node.get("args", ()))
        if node["op"] == "product":
            if not weighted and (amounts := [arg for arg in args if draft.nodes[arg] == amount]):
                args.remove(amounts[0])
                weighted = True
            args = _joined(draft, args, variable, symbol, graph)
        holders = [place for place, arg in enumerate(args) if symbol in draft.free[arg]]
        wanted = len(args) if node["op"] == "add" else 1
        if len(holders) != wanted or (node["op"] == "ratio" and holders[0]):
            return None
        for place in holders:
            if (found := (yield args[place], weighted)) is None:
                return None
            args[place] = found
        return draft.add(moved(node, args))

    return fold((start, False), visit)


def _joined(draft: Draft, args: list[int], variable: str, symbol: str, graph: ADMG) -> list[int]:
    """The factors with P(y | a) P(z | y, b) as P(y, z | a, b), where the graph allows the added conditions."""
    holders = [arg for arg in args if symbol in draft.free[arg]]
    pending = [draft.nodes[arg] for arg in holders]
    if len(pending) < 2 or any(node["op"] != "p" for node in pending):
        return args
    pending.sort(key=lambda node: (variable not in node["of"], min(graph.index[name] for name in node["of"])))
    first, others = pending[0], [arg for arg in args if arg not in holders]
    if joint := _chained(pending, graph):
        return [*others, draft.add(joint)]
    rest = {name: item for name, item in first["of"].items() if name != variable}
    if rest and variable in first["of"]:  # P(y, w) as P(w) P(y | w), of which only the second need join the others
        alone = first | {"of": {variable: first["of"][variable]}, "given": first["given"] | rest}
        if joint := _chained([alone, *pending[1:]], graph):
            return [*others, draft.add(first | {"of": rest}), draft.add(joint)]
    return args


def _chained(factors: list[Plain], graph: ADMG) -> Plain | None:
    """The one probability that is the product of these, if the chain rule and the graph give one."""
    joint = factors[0]
    for node in factors[1:]:
        ours, theirs = joint["given"] | joint["of"], node["given"] | node["of"]
        if node["do"] != joint["do"] or ours | theirs != theirs | ours or not ours.keys().isdisjoint(node["of"]):
            return None
        given = joint["given"] | {name: item for name, item in node["given"].items() if name not in joint["of"]}
        if not (_admits(graph, joint, given) and _admits(graph, node, given | joint["of"])):
            return None
        joint = joint | {"of": joint["of"] | node["of"], "given": given}
    return joint


def _admits(graph: ADMG, node: Plain, conditions: Collection[str]) -> bool:
    """Whether the probability stays the same when it is given all these variables."""
    of, given, do = (graph.mask(node[key]) for key in ("of", "given", "do"))
    return not connected(graph, of, given, graph.nodes & ~do) & graph.mask(conditions) & ~given
