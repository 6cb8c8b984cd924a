"""The part of the graph that shows why there is no formula."""

from __future__ import annotations

from dataclasses import dataclass

from causalwidgets.graph.admg import ADMG
from causalwidgets.identify.factorisation import Stuck


@dataclass(frozen=True, slots=True)
class Hedge:
    """Two c-components, one inside the other, such that every node of `outer` is an ancestor of `inner` within it.

    The query needs Q[inner], and the data cannot tell it apart from the rest of Q[outer].
    """

    inner: tuple[str, ...]
    outer: tuple[str, ...]


def hedge(graph: ADMG, stuck: Stuck) -> Hedge:
    return Hedge(graph.named(stuck.component), graph.named(stuck.descents[0].sets[-1]))
