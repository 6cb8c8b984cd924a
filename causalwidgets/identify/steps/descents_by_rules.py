"""Identify in the terms of the do-calculus. A c-factor Q[S] is P(s | do(the other parents of S))."""

from __future__ import annotations

from causalwidgets.bits import union
from causalwidgets.derivation.words import agree
from causalwidgets.expr.nodes import Prob, prob, product, sum_over
from causalwidgets.graph.admg import ADMG
from causalwidgets.identify.cfactors import CFactors, Descent, runs
from causalwidgets.identify.effects import Effect, relevant_part
from causalwidgets.identify.steps.algebra import write_rewrites
from causalwidgets.identify.steps.calculus import Calculus
from causalwidgets.identify.steps.writer import WRITTEN_OUT, Equate, Writer


def write_factorisation_by_rules(writer: Writer, graph: ADMG, effect: Effect, equate: Equate) -> None:
    part = relevant_part(graph, effect)
    whole = _factor(graph, part)
    if part != effect.outcomes:
        writer.add(
            "probability/total-probability",
            f"Bring in {writer.names(part ^ effect.outcomes)}, so that every cause that is not set has a value.",
            sets={"D": part},
            equation=equate(effect.normalised(part, whole)),
        )
    components = graph.districts(part)
    if len(components) > 1:
        pieces = sorted((run for component in components for run in runs(component, part)), reverse=True)
        chain = product(prob(through ^ before, before, whole.do) for through, before in pieces)
        sentence = f"Take {writer.names(part)} from causes to effects, in runs that belong to one c-component."
        sets = {writer.label((graph, component), "D"): component for component in components}
        writer.add("probability/chain-rule", sentence, sets=sets, equation=(whole, chain), general=True)
        for component in components:
            _write_exchange(writer, graph, component, part, whole.do)
        factors = product(_factor(graph, component) for component in components)
        sentence = f"Among {writer.names(part)}, the terms of each c-component now have the same settings, and join."
        writer.add("probability/chain-rule", sentence, sets=sets, equation=equate(effect.normalised(part, factors)))


def write_descent_by_rules(writer: Writer, cfactors: CFactors, descent: Descent) -> None:
    graph, source = cfactors.algebra.graph, descent.source
    whole = 0
    for position, nodes in enumerate(descent.sets):
        node, rewrites = cfactors.known[nodes, source]
        factor, sets = _factor(graph, nodes), {"S": nodes}
        if writer.is_new((graph, nodes, source)):
            if position % 2:
                Calculus(writer, graph).add_action(nodes, factor.do, graph.parents_of(whole) ^ factor.do, 0)
                rule, known = "probability/sum-out", sum_over(whole ^ nodes, _factor(graph, whole))
                sentence = (
                    f"Summing {writer.names(whole ^ nodes)} out of the distribution of {writer.names(whole)}, "
                    f"under the same settings, leaves that of {writer.names(nodes)}."
                )
            else:
                within = whole or union(graph.lineages(source), nodes)
                settings = graph.parents_of(whole) if whole else source
                _write_exchange(writer, graph, nodes, within, settings)
                known = product(prob(through ^ before, before, settings) for through, before in runs(nodes, within))
                rule = "probability/conditioning" if whole and known.terms == 1 else "probability/chain-rule"
                origin = f"the distribution of {writer.names(whole)} found above" if whole else writer.source(source)
                form = agree(known.terms, "a conditional probability", "a product of conditional probabilities")
                setting = f" with {writer.names(factor.do)} set" if factor.do else ""
                sentence = f"So the distribution of {writer.names(nodes)}{setting} is {form} from {origin}."
            sides = (
                (factor, known, node)
                if node.terms <= WRITTEN_OUT and not writer.alike(known, node)
                else (factor, known)
            )
            if not writer.alike(factor, sides[-1]):
                writer.add(rule, sentence, sets=sets, equation=sides, general=True)
            write_rewrites(writer, cfactors.algebra.log[rewrites])
        whole = nodes


def _factor(graph: ADMG, nodes: int) -> Prob:
    return prob(nodes, 0, graph.parents_of(nodes))


def _write_exchange(writer: Writer, graph: ADMG, part: int, whole: int, settings: int) -> None:
    """Take each run of a c-component from its place in P(whole | do(settings)) to its place in Q[part]."""
    calculus = Calculus(writer, graph)
    parents = graph.parents_of(part)
    for through, before in runs(part, whole):
        run, later, others = through ^ before, parents & whole & ~through, before & ~part
        calculus.add_action(run, settings, later, before)
        calculus.do_for_see(run, settings | later, others, before & part)
        calculus.drop_action(run, parents, (settings | others) & ~parents, before & part)
