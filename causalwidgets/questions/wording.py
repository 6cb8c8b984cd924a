"""Sets and paths, in sentences and steps."""

from __future__ import annotations

from causalwidgets.bits import bits
from causalwidgets.derivation.step import Step
from causalwidgets.derivation.words import agree, listed, phrases
from causalwidgets.graph.admg import ADMG
from causalwidgets.graph.diagram import Diagram
from causalwidgets.graph.paths import Path
from causalwidgets.identify.problem import Problem
from causalwidgets.identify.steps.writer import Writer
from causalwidgets.query import Query, Sources
from causalwidgets.syntax.names import shown

STEPS = 36  # the most items of a list that get a step each
OBSERVATIONS = Sources()
_EXPLAINED = 6  # the most colliders whose descendants are named


def said(graph: ADMG, nodes: int, joiner: str = "and") -> str:
    return listed([shown(name) for name in graph.named(nodes)], joiner) or "nothing"


def braced(graph: ADMG, nodes: int) -> str:
    return "{" + "".join(phrases(graph.named(nodes), ", ")) + "}"


def counted(count: int, noun: str, whole: bool = True) -> str:
    """
    >>> counted(1, "set"), counted(8, "set", whole=False)
    ('1 set', 'at least 8 sets')
    """
    return f"{'' if whole else 'at least '}{count:,} {agree(count, noun, noun + 's')}"


def verb(nodes: int, one: str = "is", several: str = "are") -> str:
    return agree(nodes.bit_count(), one, several)


def labelled(graph: ADMG, **sets: int) -> dict[str, tuple[str, ...]]:
    return {label: graph.named(nodes) for label, nodes in sets.items() if nodes}


def roles(graph: ADMG, **sets: int) -> dict[str, str]:
    return {name: role for role, nodes in sets.items() for name in graph.named(nodes)}


def why_open(path: Path, given: int, held: str = "given") -> str:
    """Why each node on an open path lets it through. `held` is the word for what is done to `given`."""
    graph, colliders = path.graph, path.colliders
    reasons = []
    if passing := path.inner & ~colliders:
        kind = verb(passing, "is not a collider and is", "are not colliders and are")
        reasons.append(f"{said(graph, passing)} {kind} not {held}.")
    if direct := colliders & given:
        reasons.append(
            f"{said(graph, direct)} {verb(direct, 'is a collider, and is', 'are colliders, and are')} {held}."
        )
    indirect = bits(colliders & ~given)
    for node in indirect[:_EXPLAINED]:
        below = graph.descendants(1 << node, ~given)
        opener = next(other for other in bits(given) if graph.parents[other] & below)
        reasons.append(f"{said(graph, 1 << node)} is a collider whose descendant {said(graph, 1 << opener)} is {held}.")
    if indirect[_EXPLAINED:]:
        reasons.append(f"Each other collider has a descendant that is {held} too.")
    return " ".join(reasons) or "The path is a single edge, which nothing can block."


def path_step(rule: str, sentence: str, path: Path, **sets: int) -> Step:
    """A step that traces the path at fault."""
    return Step(rule, (sentence,), labelled(path.graph, **sets), path=path.edges, fails=True)


def writer_for(diagram: Diagram, sources: Sources = OBSERVATIONS) -> Writer:
    """For steps that belong to no query, in which every variable takes its own symbol."""
    return Writer(Problem(diagram, Query(()), sources), by_rules=False)
