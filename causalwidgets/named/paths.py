"""The outcome when a change of treatment travels along some paths only."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from math import prod

from causalwidgets.bits import bits
from causalwidgets.errors import CausalError
from causalwidgets.graph.diagram import Diagram
from causalwidgets.query import MAX_NESTING
from causalwidgets.variables import Term, Value

Path = tuple[str, ...]


def path_text(path: Path) -> str:
    return " → ".join(path)


def along(diagram: Diagram, paths: Sequence[Path], old: Value, new: Value) -> Term[Value]:
    """The paths' last variable, when their first is `new` along them and `old` along every other path.

    A variable gets one term for each way on from it, so paths that share an edge are still told apart.
    """
    graph = diagram.observed
    chosen = _measured(diagram, paths)
    treatment = chosen[0][0]
    affected = graph.descendants(graph.mask([treatment]))
    shared: dict[Term[Value], Term[Value]] = {}

    def share(term: Term[Value]) -> Term[Value]:
        return shared.setdefault(term, term)

    def under(variable: str, level: Value) -> Value | Term[Value]:
        return level if variable == treatment else share(Term(variable, ((treatment, level),)))

    terms: dict[Path, Term[Value]] = {}
    passed: dict[Path, Value | Term[Value]] = dict.fromkeys(chosen, new)
    tails = dict.fromkeys(path[start:] for path in chosen for start in range(1, len(path)))
    for tail in sorted(tails, key=len, reverse=True):
        parents = graph.named(graph.parents_of(graph.mask(tail[:1])) & affected)
        world = tuple((parent, passed.get((parent, *tail)) or under(parent, old)) for parent in parents)
        if all(to == under(parent, new) for parent, to in world):
            world = ((treatment, new),)
        passed[tail] = terms[tail] = share(Term(tail[0], world))
    return terms[chosen[0][-1:]]


def _measured(diagram: Diagram, paths: Sequence[Path]) -> list[Path]:
    """The paths without their latent variables. Paths that differ only in those must be chosen together."""
    latent = frozenset(diagram.latent)
    counts = Counter(tuple(name for name in path if name not in latent) for path in dict.fromkeys(paths))
    for path, count in counts.items():
        if len(path) - 1 > MAX_NESTING:
            raise CausalError(f"A chosen path has {len(path) - 1} edges. The limit is {MAX_NESTING}.")
        if latent and count < prod(_routes(diagram, *edge) for edge in pairwise(path)):
            raise CausalError(
                f"Several paths pass the measured variables {path_text(path)} and differ only in latent ones. "
                "No setting of measured variables separates them, so choose all of them or none."
            )
    return list(counts)


def _routes(diagram: Diagram, cause: str, effect: str) -> int:
    """How many directed paths join two variables through latent ones only."""
    graph = diagram.whole
    counts = {graph.index[cause]: 1}
    for node in bits(graph.ancestors(graph.mask([effect]), graph.mask([*diagram.latent, effect]))):
        counts[node] = sum(counts.get(parent, 0) for parent in bits(graph.parents_of(1 << node)))
    return counts[graph.index[effect]]
