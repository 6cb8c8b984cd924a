"""Instruments, and the sets given which they are instruments."""

from __future__ import annotations

from collections.abc import Iterator

from causalwidgets.bits import bits, union
from causalwidgets.graph.adjustment import without_arrows
from causalwidgets.graph.admg import ADMG
from causalwidgets.graph.separation import connected, nearest_separator


def find_instruments(graph: ADMG, treatment: int, outcome: int, allowed: int) -> Iterator[tuple[int, int] | None]:
    """Each instrument with a minimal set to condition on, plain ones first. None stands for a candidate that fails.

    Neither is affected by the treatment or the outcome. If any set of ancestors of the candidate and the outcome
    will do, the separator nearest the outcome does (van der Zander, Textor and Liśkiewicz 2015).
    """
    if not (union(graph.parents, treatment) or union(graph.siblings, treatment)):
        return
    earlier = ~graph.descendants(treatment | outcome)
    allowed &= earlier
    cut = without_arrows(graph, treatment)
    plain = allowed & connected(cut, treatment, 0) & ~connected(cut, outcome, 0)
    for node in reversed(bits(plain)):
        yield 1 << node, 0
    causes = cut.ancestors(outcome)
    inseparable = connected(cut, outcome, allowed, causes, opened=causes)
    linked = connected(cut, treatment, 0, earlier, opened=earlier)
    for node in reversed(bits(allowed & linked & ~(plain | inseparable))):
        candidate = 1 << node
        given = nearest_separator(cut, outcome, candidate, 0, allowed, causes | cut.ancestors(candidate, ~causes))
        yield (candidate, given) if given and connected(cut, treatment, given) & candidate else None
