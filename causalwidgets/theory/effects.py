"""Tian and Pearl's lemmas that move the question of an effect to another graph."""

from __future__ import annotations

from causalwidgets.api import Graph
from causalwidgets.derivation.words import agree, listed
from causalwidgets.errors import CausalError
from causalwidgets.identify.effects import relevant_part
from causalwidgets.questions.arguments import Names
from causalwidgets.theory.argument import Argument
from causalwidgets.theory.measured import Measured


def keep_ancestors(graph: Graph | str, query: str) -> Argument:
    """Ask about an effect among its outcomes' ancestors: Lemma 2, or Lemma 10 for several treatments."""
    measured = Measured(graph)
    outcomes, treatments, _ = measured.effect(query)
    kept = measured.graph.ancestors(outcomes)
    reason = f"Only {measured.names(outcomes)} and {agree(outcomes.bit_count(), 'its', 'their')} ancestors matter"
    return Argument.resting_on(
        agree(treatments.bit_count(), "tian-pearl/lemma-2", "tian-pearl/lemma-10"),
        reason + measured.leaving_out(kept),
        [measured.ask(outcomes, treatments, kept)],
    )


def split_effect(graph: Graph | str, query: str) -> Argument:
    """Ask about an effect in each treatment's c-component alone: Lemma 6, or Lemma 9 for several treatments."""
    measured = Measured(graph)
    effect = measured.effect(query)
    needed = relevant_part(measured.graph, effect)
    components = [component for component in _components(measured, effect.treatments) if component & needed]
    reason = f"The effect needs the factor of {measured.braced(needed)}"
    reason += (
        ", and only its part in the c-component of a treatment is in doubt."
        if components
        else ", and no member is in the c-component of a treatment."
    )
    return Argument.resting_on(
        agree(effect.treatments.bit_count(), "tian-pearl/lemma-6", "tian-pearl/lemma-9"),
        reason,
        (measured.ask(needed & component, effect.treatments, component) for component in components),
    )


def split_treatments(graph: Graph | str, treatments: Names) -> Argument:
    """Ask about the treatments' effect on all other variables, one c-component's treatments at a time: Lemma 7."""
    measured = Measured(graph)
    treated = _treatments(measured, treatments)
    groups = [component & treated for component in _components(measured, treated)]
    reason = (
        f"No bidirected path joins the groups {listed([measured.braced(group) for group in groups])}, "
        "so each can be set on its own."
        if groups[1:]
        else f"One c-component holds {measured.names(treated)}, so there is nothing to split."
    )
    questions = (measured.ask(measured.graph.nodes ^ group, group) for group in groups)
    return Argument.resting_on("tian-pearl/lemma-7", reason, questions)


def keep_component(graph: Graph | str, treatments: Names) -> Argument:
    """Ask about the treatments' effect on all other variables, within the c-component that holds them: Lemma 8."""
    measured = Measured(graph)
    treated = _treatments(measured, treatments)
    component, *others = _components(measured, treated)
    if others:
        raise CausalError(
            "Lemma 8 needs the treatments in one c-component, but no bidirected path joins "
            f"{measured.names(treated & component)} to {measured.names(treated & others[0])}. "
            "split_treatments takes them apart."
        )
    if component == treated:
        reason = f"The c-component of {measured.names(treated)} has no other member, so nothing is left to ask."
        return Argument("tian-pearl/lemma-8", True, reason)
    reason = f"Only the c-component of {measured.names(treated)} matters{measured.leaving_out(component)}"
    return Argument.resting_on("tian-pearl/lemma-8", reason, [measured.ask(component ^ treated, treated, component)])


def c_factor_from(graph: Graph | str, part: Names, whole: Names) -> Argument:
    """Whether Q[part] can be computed from Q[whole], asked in the subgraph on `whole`: Lemma 5."""
    measured = Measured(graph)
    inner, outer = measured.nodes("part", part), measured.nodes("whole", whole)
    if inner & ~outer:
        raise CausalError(f"Lemma 5 needs part= inside whole=, but whole= lacks {measured.names(inner & ~outer)}.")
    reason = f"To get Q[{measured.braced(inner)}] from Q[{measured.braced(outer)}], only the second set matters"
    question = measured.ask(inner, measured.graph.parents_of(inner), outer)
    return Argument.resting_on("tian-pearl/lemma-5", reason + measured.leaving_out(outer), [question])


def carry_verdict(graph: Graph | str, query: str, other: Graph | str) -> Argument:
    """The verdict on an effect in `other`, from that in `graph`, which has more edges or fewer: Lemma 13."""
    measured, changed = Measured(graph), Measured(other)
    outcomes, treatments, _ = measured.effect(query)
    ours, theirs = (set(one.graph.named(one.graph.nodes)) for one in (measured, changed))
    if ours != theirs:
        odd = listed(sorted(ours ^ theirs))
        raise CausalError(f"Lemma 13 needs two graphs on the same measured variables, but only one has {odd}.")
    before, after = _edges(measured), _edges(changed)
    added, removed = (listed(sorted(" ".join(edge) for edge in edges)) for edges in (after - before, before - after))
    question = measured.ask(outcomes, treatments)
    if question.identifiable and added:
        raise CausalError(f"Lemma 13 carries a formula only to a graph with fewer edges, but other= adds {added}.")
    if not question.identifiable and removed:
        raise CausalError(
            f"Lemma 13 carries the lack of a formula only to a graph with more edges, but other= lacks {removed}."
        )
    if removed:
        reason = f"Removing {removed} only rules models out, so the same formula holds."
    elif added:
        reason = f"Adding {added} rules no model out, so the two that disagree on the effect remain."
    else:
        reason = "The two graphs have the same edges among their measured variables."
    return Argument.resting_on("tian-pearl/lemma-13", reason, [question])


def _treatments(measured: Measured, names: Names) -> int:
    treated = measured.nodes("treatments", names)
    if treated == measured.graph.nodes:
        raise CausalError("treatments= has every measured variable, so no outcome is left.")
    return treated


def _components(measured: Measured, nodes: int) -> list[int]:
    """The c-components of the whole graph that hold any of the nodes."""
    return measured.graph.districts(measured.graph.district(nodes))


def _edges(measured: Measured) -> set[tuple[str, str, str]]:
    graph = measured.subgraph(measured.graph.nodes)
    return {(a, "→", b) for a, b in graph.directed} | {(min(pair), "↔", max(pair)) for pair in graph.bidirected}
