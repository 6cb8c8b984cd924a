"""The steps that take a causal effect to c-factors."""

from __future__ import annotations

from collections.abc import Callable

from causalwidgets.derivation.step import SetName
from causalwidgets.derivation.words import phrases
from causalwidgets.expr.nodes import CFactor, Node, prob, product, ratio, sum_over
from causalwidgets.graph.admg import ADMG
from causalwidgets.identify.effects import Effect, relevant_part
from causalwidgets.identify.steps.writer import Writer

Equate = Callable[[Node], tuple[Node, Node]]  # the query, and this expression at the query's values


def write_factorisation(writer: Writer, graph: ADMG, effect: Effect, equate: Equate) -> None:
    part = relevant_part(graph, effect)
    effect = _write_reduction(writer, graph, effect, part, equate)
    outcomes, treatments, evidence = effect

    def normalised(body: Node) -> Node:
        top = sum_over(part & ~(outcomes | evidence), body)
        return ratio(top, sum_over(part & ~evidence, body)) if evidence else top

    whole = writer.cfactor(graph, part, "D", numbered=False)
    asked = writer.names(outcomes | evidence)
    writer.add(
        "tian-pearl/lemma-3",
        f"With the edges into {writer.names(treatments)} cut, only " if treatments else "Only ",
        *writer.defined(whole),
        f", which is {asked} with {'its' if (outcomes | evidence).bit_count() == 1 else 'their'} ancestors, matters",
        f"; dividing by the probability of {writer.names(evidence)} conditions on it." if evidence else ".",
        sets={whole.label: part},
        equation=equate(normalised(whole)),
        within=part | treatments,
        cut_into=treatments,
    )
    components = graph.districts(part)
    if len(components) > 1:
        factors: list[CFactor] = [writer.cfactor(graph, component, "D") for component in components]
        writer.add(
            "tian-pearl/lemma-4",
            "No bidirected edge within ",
            SetName(whole.label),
            " joins ",
            *(
                phrase
                for item in phrases(factors)
                for phrase in ((item,) if isinstance(item, str) else writer.defined(item))
            ),
            ", so its factor is the product of theirs.",
            sets={factor.label: factor.of for factor in factors},
            equation=equate(normalised(product(factors))),
            within=part,
        )


def _write_reduction(writer: Writer, graph: ADMG, effect: Effect, part: int, equate: Equate) -> Effect:
    """Evidence outside the relevant part becomes a setting, and settings that do not reach it go."""
    outcomes, treatments, evidence = effect
    if moved := evidence & ~part:
        kept = evidence & part
        writer.add(
            "do-calculus/rule-2",
            f"With the arrows out of {writer.names(moved)} cut, no open path leads from there to "
            f"{writer.names(outcomes)}, so seeing {writer.names(moved)} is the same as setting "
            f"{'it' if moved.bit_count() == 1 else 'them'}.",
            sets={"Y": outcomes, "Z": moved, "W": kept},
            equation=equate(prob(outcomes, kept, treatments | moved)),
            within=graph.nodes,
            cut_into=treatments,
            cut_out_of=moved,
        )
        treatments, evidence = treatments | moved, kept
    if idle := treatments & ~graph.parents_of(part):
        writer.add(
            "do-calculus/rule-3",
            f"{writer.subject(idle, 'has', 'have')} no directed path to {writer.names(outcomes | evidence, 'or')}",
            f" that avoids {writer.names(treatments ^ idle)}" if treatments ^ idle else "",
            f", so setting {'it' if idle.bit_count() == 1 else 'them'} changes nothing.",
            sets={"Y": outcomes, "Z": idle},
            equation=equate(prob(outcomes, evidence, treatments ^ idle)),
            within=graph.nodes,
            cut_into=treatments,
        )
    return Effect(outcomes, treatments ^ idle, evidence)
