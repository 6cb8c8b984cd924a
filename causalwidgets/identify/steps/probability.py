"""The derivation of one probability."""

from __future__ import annotations

from causalwidgets.derivation.words import phrases
from causalwidgets.expr.formula import Formula, Notation
from causalwidgets.expr.nodes import ZERO, Node, product
from causalwidgets.identify.equalities import Equalities
from causalwidgets.identify.factorisation import Assembly
from causalwidgets.identify.reading import describe_clash
from causalwidgets.identify.settle import minimised
from causalwidgets.identify.solution import Solution
from causalwidgets.identify.sources import Stuck
from causalwidgets.identify.steps.cfactors import substituted, write_descent, write_hedges
from causalwidgets.identify.steps.counterfactuals import CounterfactualSteps
from causalwidgets.identify.steps.effects import Equate, write_factorisation
from causalwidgets.identify.steps.writer import Writer


def write_probability(writer: Writer, solution: Solution) -> None:
    graph, asked = writer.problem.graph, solution.asked.node()
    _write_settling(writer, solution, asked)
    if solution.clash or not solution.settled.of:
        return

    def equate(node: Node) -> tuple[Node, Node]:
        return asked, product([solution.indicator, writer.algebra.rename(node, solution.slots)])

    assembly, obstacle = solution.assembly, solution.obstacle
    rule = "tian-pearl/algorithm-2"
    if solution.conditional:
        rule = "correa/theorem-6" if solution.settled.given else "correa/theorem-5"
        steps = CounterfactualSteps(writer, graph, solution.conditional)
        steps.write_factorisation(equate)
        if isinstance(obstacle, Stuck):
            steps.write_factors(None, obstacle.component)
        elif obstacle:
            steps.write_inconsistency(obstacle)
        else:
            steps.write_factors(assembly)
    elif solution.effect:
        write_factorisation(writer, graph, solution.effect, equate)
        if assembly:
            for descent in assembly.descents.values():
                write_descent(writer, assembly.cfactors, descent)
    if isinstance(obstacle, Stuck):
        write_hedges(writer, graph, obstacle)
    elif assembly and solution.node:
        _write_assembly(writer, rule, assembly, equate, solution.node)


def _write_settling(writer: Writer, solution: Solution, asked: Node) -> None:
    graph, scope = writer.problem.graph, writer.scope
    events = minimised(graph, solution.asked, Equalities(scope))
    if not solution.asked.in_one_world:
        before = solution.asked.spread()
        pairs = zip(before.of + before.given, events.of + events.given, strict=True)
        changed = [new for (old, _), (new, _) in pairs if set(old.world) != set(new.world)]
        if changed:
            writer.add(
                "correa/lemma-2",
                "A setting with no directed path to its variable changes nothing, which leaves ",
                *phrases([Notation(term, scope) for term in changed]),
                ".",
                sets={"Y": graph.mask(term.variable for term in changed)},
                equation=(asked, events.node()),
            )
    if solution.clash:
        sentence = f"The event is impossible: {describe_clash(scope, solution.clash)}."
        sets = {"Y": graph.mask([solution.clash.term.variable])}
        writer.add("probability/effectiveness", sentence, sets=sets, equation=(asked, ZERO))
        return
    settled = solution.settled
    decided = [term.variable for term, _ in events.of + events.given]
    for term, _ in settled.of + settled.given:
        decided.remove(term.variable)
    if decided:
        nodes = graph.mask(decided)
        writer.add(
            "probability/effectiveness",
            f"A value of {writer.names(nodes)} is already fixed, by a setting or by another event.",
            sets={"Y": nodes},
            equation=(asked, product([solution.indicator, *([settled.node()] if settled.of else [])])),
        )


def _write_assembly(writer: Writer, rule: str, assembly: Assembly, equate: Equate, formula: Node) -> None:
    asked, raw = equate(substituted(assembly))
    graph = assembly.algebra.graph
    sets = {writer.cfactor(graph, component, "D").label: component for component in assembly.descents}
    rewrites = assembly.algebra.log[assembly.rewrites]
    if rewrites and Formula(raw, writer.scope) != Formula(formula, writer.scope):
        writer.add(rule, "Each factor's formula takes its place.", sets=sets, equation=(asked, raw), routine=True)
        writer.rewrites(rewrites)
    how = (
        f"Putting in the factor{'s' * (len(sets) > 1)}{' and simplifying' * bool(rewrites)}"
        if sets
        else "Nothing is left, which"
    )
    writer.add(rule, f"{how} gives the formula.", sets=sets, equation=(asked, formula))
