"""The steps that take a causal effect to c-factors."""

from __future__ import annotations

from causalwidgets.bits import union
from causalwidgets.derivation.step import Phrase, SetName
from causalwidgets.derivation.words import phrases
from causalwidgets.expr.nodes import prob, product
from causalwidgets.graph.admg import ADMG
from causalwidgets.identify.effects import Effect, relevant_part
from causalwidgets.identify.steps.calculus import Calculus
from causalwidgets.identify.steps.writer import Equate, Writer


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
        f"With the edges into {writer.names(treatments)} cut, all" if treatments else "All",
        f" that bears on {writer.names(asked)} is in ",
        *writer.defined(whole),
        f", and dividing by the probability of {writer.names(evidence)} conditions on it." if evidence else ".",
        sets={whole.label: part},
        equation=equate(effect.normalised(part, whole)),
        within=part | treatments,
        cut_into=treatments,
    )
    components = graph.districts(part)
    if len(components) > 1:
        factors = [writer.cfactor(graph, component, "D") for component in components]
        listed: list[Phrase] = []
        for item in phrases(factors):
            listed += [item] if isinstance(item, str) else writer.defined(item)
        writer.add(
            "tian-pearl/lemma-4",
            "No bidirected edge within ",
            SetName(whole.label),
            " joins ",
            *listed,
            ", so its factor is the product of theirs.",
            sets={factor.label: factor.of for factor in factors},
            equation=equate(effect.normalised(part, product(factors))),
            within=part,
        )


def margin_rule(graph: ADMG, treatments: int, whole: int, component: int) -> str:
    """The most specific of Tian and Pearl's results by which summing Q[whole], from the data, gives Q[component]."""
    dropped = whole ^ component
    if dropped & ~treatments:
        apart = component.bit_count() == 1 and not graph.parents_of(component) & graph.district(component)
        return "theorem-8" if apart else "lemma-3"
    children = union(graph.children, dropped) & ~dropped
    if children & graph.district(dropped):
        return "theorem-4" if treatments.bit_count() == 1 else "lemma-3"
    if treatments.bit_count() > 1:
        return "theorem-6"
    return "theorem-3" if union(graph.siblings, children) else "theorem-2"


def assembly_rule(graph: ADMG, effect: Effect) -> str:
    """The most specific of their results that the whole formula is a case of."""
    if graph.is_lone(effect.treatments):
        return "theorem-1"
    if effect.treatments and graph.district(effect.treatments) == effect.treatments:
        return "theorem-5"
    return "algorithm-1" if effect.treatments.bit_count() == 1 else "algorithm-2"
