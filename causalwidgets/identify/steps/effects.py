"""The steps that take a causal effect to c-factors."""

from __future__ import annotations

from causalwidgets.bits import union
from causalwidgets.derivation.step import SetName
from causalwidgets.derivation.words import agree
from causalwidgets.expr.nodes import prob, product
from causalwidgets.graph.admg import ADMG
from causalwidgets.identify.effects import Effect, relevant_part
from causalwidgets.identify.steps.calculus import Calculus
from causalwidgets.identify.steps.writer import Equate, Writer, joined


def write_reduction(writer: Writer, graph: ADMG, asked: Effect, reduced: Effect, equate: Equate) -> None:
    """Evidence that the reduced effect lacks becomes a setting, and the settings that it lacks go."""
    calculus = Calculus(writer, graph)
    y, x, w = reduced
    moved = asked.evidence & ~w
    settings = asked.treatments | moved
    calculus.do_for_see(y, asked.treatments, moved, w, equate(prob(y, w, settings)))
    calculus.drop_action(y, x, settings & ~x, w, equate(prob(y, w, x)))


def write_factorisation(writer: Writer, graph: ADMG, effect: Effect, equate: Equate) -> None:
    part = relevant_part(graph, effect)
    outcomes, treatments, evidence = effect
    whole = writer.cfactor(graph, part, "D", numbered=False)
    asked = outcomes | evidence
    writer.add(
        "tian-pearl/lemma-3",
        f"With the edges into {writer.names(treatments)} cut, " if treatments else "",
        *writer.defined(whole),
        f" holds {writer.names(asked)} and all {agree(asked.bit_count(), 'its', 'their')} ancestors",
        " that are not set" if treatments else "",
        ", so every other variable sums out",
        f", and a ratio conditions on {writer.names(evidence)}." if evidence else ".",
        sets={whole.label: part},
        equation=equate(effect.normalised(part, whole)),
        within=part | treatments,
        cut_into=treatments,
    )
    components = graph.districts(part)
    if len(components) > 1:
        factors = [writer.cfactor(graph, component, "D") for component in components]
        writer.add(
            "tian-pearl/lemma-4",
            SetName(whole.label),
            " falls into ",
            *joined([writer.defined(factor) for factor in factors]),
            " with no bidirected edge between them, so its factor is the product of theirs.",
            sets={factor.label: factor.of for factor in factors},
            equation=equate(effect.normalised(part, product(factors))),
            within=part,
        )


def margin_rule(writer: Writer, graph: ADMG, treatments: int, whole: int, component: int) -> tuple[str, str] | None:
    """A special result of Tian and Pearl's by which summing Q[whole], from the data, gives Q[component], and why."""
    dropped = whole ^ component
    names = writer.names
    if dropped & ~treatments:
        parents = graph.parents_of(component)
        if component.bit_count() > 1 or parents & graph.district(component):
            return None
        return "theorem-8", f"No bidirected path joins {names(component)} to a parent ({names(parents, 'or')})"
    children = union(graph.children, dropped) & ~dropped
    if children & graph.district(dropped):
        why = f"Among the ancestors of {names(component)}, no bidirected path joins {names(dropped)} to a child"
        return ("theorem-4", why) if treatments.bit_count() == 1 else None
    kin = f"{agree(children.bit_count(), 'child', 'children')} {names(children)}"
    if treatments.bit_count() > 1:
        own = agree(dropped.bit_count(), "its", "their")
        return "theorem-6", f"No bidirected path joins {names(dropped, 'or')} to {own} {kin}"
    if union(graph.siblings, children):
        return "theorem-3", f"No bidirected path joins {names(dropped)} to its {kin}"
    return "theorem-2", f"No bidirected edge touches {names(dropped)}'s {kin}"


def assembly_rule(writer: Writer, graph: ADMG, treatments: int, observed: bool) -> tuple[str, str]:
    """The most specific of their results that the whole formula is a case of, and why, if it is a special one."""
    if observed and graph.is_lone(treatments):
        return "theorem-1", f"{writer.names(treatments)} has no bidirected edge"
    if observed and treatments and graph.district(treatments) == treatments:
        return "theorem-5", f"No bidirected edge joins {writer.names(treatments, 'or')} to a variable that is not set"
    return "algorithm-1" if treatments.bit_count() == 1 else "algorithm-2", ""
