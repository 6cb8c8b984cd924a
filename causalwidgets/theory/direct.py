"""Tian and Pearl's results on the direct effect: the distribution of one variable when all its parents are set."""

from __future__ import annotations

from causalwidgets.api import Graph
from causalwidgets.identify.cfactors import descend
from causalwidgets.questions import arguments
from causalwidgets.theory.argument import Argument
from causalwidgets.theory.measured import Measured


def direct_effect_among_ancestors(graph: Graph | str, outcome: str) -> Argument:
    """Ask about the direct effect on a variable among its ancestors: Lemma 11."""
    measured, node = _read(graph, outcome)
    reason = f"Only {outcome} and its ancestors matter"
    return _within("tian-pearl/lemma-11", reason, measured, node, measured.graph.ancestors(node))


def direct_effect_in_component(graph: Graph | str, outcome: str) -> Argument:
    """Ask about the direct effect on a variable within its c-component: Lemma 12."""
    measured, node = _read(graph, outcome)
    reason = f"Only the c-component of {outcome} matters"
    return _within("tian-pearl/lemma-12", reason, measured, node, measured.graph.district(node))


def direct_effect_criterion(graph: Graph | str, outcome: str) -> Argument:
    """Decide the direct effect on a variable by Theorem 9. `sets["S"]` is the largest set in the way, if any is."""
    measured, node = _read(graph, outcome)
    descent = descend(measured.graph, node)
    if descent.arrives:
        reason = f"No set larger than {{{outcome}}} is one c-component of ancestors of {outcome} in its own subgraph."
        return Argument("tian-pearl/theorem-9", True, reason)
    found = descent.sets[-1]
    reason = f"In its own subgraph, S = {measured.braced(found)} is one c-component of ancestors of {outcome}."
    return Argument("tian-pearl/theorem-9", False, reason, sets={"S": measured.graph.named(found)})


def _read(graph: Graph | str, outcome: str) -> tuple[Measured, int]:
    measured = Measured(graph)
    return measured, measured.nodes("outcome", arguments.text("outcome=", outcome))


def _within(rule: str, reason: str, measured: Measured, node: int, kept: int) -> Argument:
    question = measured.ask(node, measured.graph.parents_of(node), kept)
    return Argument.resting_on(rule, reason + measured.leaving_out(kept), [question])
