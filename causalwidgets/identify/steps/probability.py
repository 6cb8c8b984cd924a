"""The derivation of one probability."""

from __future__ import annotations

from collections import Counter
from functools import reduce
from operator import or_

from causalwidgets.derivation.words import agree
from causalwidgets.expr.formula import Notation
from causalwidgets.expr.nodes import ZERO, Node, prob, product
from causalwidgets.graph.projection import project
from causalwidgets.identify.counterfactuals import Conditional
from causalwidgets.identify.effects import Effect, factorise, reduce_effect
from causalwidgets.identify.equalities import Equalities
from causalwidgets.identify.factorisation import Assembly, assemble, find_descents
from causalwidgets.identify.reading import describe_clash
from causalwidgets.identify.settle import minimised
from causalwidgets.identify.shortcuts import Adjustment, AdjustmentOnTheTreated, FrontDoor
from causalwidgets.identify.solution import Solution
from causalwidgets.identify.sources import Available, Stuck
from causalwidgets.identify.steps import doors
from causalwidgets.identify.steps.algebra import write_rewrites
from causalwidgets.identify.steps.cfactors import substituted, write_descent, write_hedges
from causalwidgets.identify.steps.counterfactuals import CounterfactualSteps
from causalwidgets.identify.steps.descents_by_rules import write_descent_by_rules, write_factorisation_by_rules
from causalwidgets.identify.steps.effects import assembly_rule, write_factorisation, write_reduction
from causalwidgets.identify.steps.projection import write_projection
from causalwidgets.identify.steps.writer import Equate, Writer, joined
from causalwidgets.simplify.algebra import Algebra

_NOT_NEEDED = ("is not needed for a formula", "are not needed for a formula")
_SMALL = 8  # nodes of a front door that is worth deriving by c-factors
_RAW = 100  # the most terms in a formula that is also shown before its algebra


def write_probability(writer: Writer, solution: Solution) -> None:
    asked = solution.asked.node()
    _write_settling(writer, solution, asked)
    if solution.clash or not solution.settled.of:
        return

    def equate(node: Node) -> tuple[Node, Node]:
        return asked, product([solution.indicator, writer.algebra.rename(node, solution.slots)])

    if isinstance(solution.route, AdjustmentOnTheTreated):
        doors.write_on_the_treated(writer, solution.route, solution.settled, equate)
    elif solution.conditional:
        _write_counterfactual(writer, solution, solution.conditional, equate)
    elif solution.effect:
        _write_effect(writer, solution, solution.effect, equate)
    if isinstance(solution.obstacle, Stuck):
        write_hedges(writer, writer.problem.graph, solution.obstacle)


def _write_counterfactual(writer: Writer, solution: Solution, conditional: Conditional, equate: Equate) -> None:
    route, obstacle = solution.route, solution.obstacle
    graph = route.algebra.graph if isinstance(route, Assembly) else writer.problem.graph
    write_projection(writer, writer.problem.graph, graph, _NOT_NEEDED)
    steps = CounterfactualSteps(writer, graph, conditional)
    steps.write_factorisation(equate)
    if isinstance(route, Assembly):
        steps.write_factors(route)
        _write_assembly(writer, "correa/theorem-6" if solution.settled.given else "correa/theorem-5", route, equate)
    elif isinstance(obstacle, Stuck):
        steps.write_factors(None, obstacle.component)
    elif obstacle:
        steps.write_inconsistency(obstacle)


def _write_effect(writer: Writer, solution: Solution, asked: Effect, equate: Equate) -> None:
    graph, route = writer.problem.graph, solution.route
    effect = route.effect if isinstance(route, Adjustment | FrontDoor) else reduce_effect(graph, asked).effect
    y, x, w = effect
    write_reduction(writer, graph, asked, effect, equate)
    if isinstance(route, FrontDoor) and not writer.by_rules:
        route = _by_cfactors(writer, route) or route
    if isinstance(route, Adjustment):
        (doors.write_adjustment_by_rules if writer.by_rules else doors.write_adjustment)(writer, route, equate)
    elif isinstance(route, FrontDoor):
        doors.write_front_door_by_rules(writer, route, equate)
    elif isinstance(route, Assembly) and writer.alike(route.node, prob(y, w, x)):
        sentence = f"This is measured in {writer.source(x)}, as it stands."
        writer.add("probability/substitution", sentence, sets={"X": x, "Y": y}, equation=equate(route.node), cut_into=x)
    elif isinstance(route, Assembly):
        _write_cfactors(writer, route, effect, equate)
    else:
        write_factorisation(writer, graph, effect, equate)


def _by_cfactors(writer: Writer, route: FrontDoor) -> Assembly | None:
    """Tian and Pearl's way to a front-door formula, where it ends in the very same one."""
    keep = route.effect.outcomes | route.effect.treatments | route.mediators | route.covariates
    if keep.bit_count() > _SMALL:
        return None
    graph = project(writer.problem.graph, keep)
    factorisation = factorise(graph, route.effect, reduce_effect(graph, route.effect).part)
    descents = find_descents(graph, factorisation, Available())
    assembly = None if isinstance(descents, Stuck) else assemble(Algebra(graph, writer.scope), factorisation, descents)
    return assembly if assembly and writer.alike(assembly.node, route.node) else None


def _write_cfactors(writer: Writer, assembly: Assembly, effect: Effect, equate: Equate) -> None:
    graph = assembly.algebra.graph
    write_projection(writer, writer.problem.graph, graph, _NOT_NEEDED)
    reduced = reduce_effect(graph, effect).effect
    write_reduction(writer, graph, effect, reduced, equate)
    (write_factorisation_by_rules if writer.by_rules else write_factorisation)(writer, graph, reduced, equate)
    for descent in assembly.descents.values():
        if writer.by_rules:
            write_descent_by_rules(writer, assembly.cfactors, descent)
        else:
            write_descent(writer, assembly.cfactors, descent, reduced.treatments)
    if writer.by_rules:
        _write_assembly(writer, "probability/substitution", assembly, equate)
    else:
        observed = not any(descent.source for descent in assembly.descents.values())
        rule, why = assembly_rule(writer, graph, reduced.treatments, observed)
        _write_assembly(writer, f"tian-pearl/{rule}", assembly, equate, why)


def _write_settling(writer: Writer, solution: Solution, asked: Node) -> None:
    graph, scope = writer.problem.graph, writer.scope
    events = minimised(graph, solution.asked, Equalities(scope))
    if not solution.asked.in_one_world:
        before = solution.asked.spread()
        pairs = zip(before.of + before.given, events.of + events.given, strict=True)
        changed = [(old, new) for (old, _), (new, _) in pairs if set(old.world) != set(new.world)]
        if changed:
            writer.add(
                "correa/lemma-2",
                "A setting acts only along directed paths that pass no other setting, so ",
                *joined([(Notation(old, scope), " is just ", Notation(new, scope)) for old, new in changed]),
                ".",
                sets={"Y": graph.mask(term.variable for term, _ in changed)},
                equation=(asked, events.node()),
            )
    if solution.clash:
        sentence = f"The event is impossible: {describe_clash(scope, solution.clash)}."
        sets = {"Y": graph.mask([solution.clash.term.variable])}
        writer.add("probability/effectiveness", sentence, sets=sets, equation=(asked, ZERO))
        return
    settled = solution.settled
    decided = Counter(term.variable for term, _ in events.of + events.given)
    decided -= Counter(term.variable for term, _ in settled.of + settled.given)
    if decided:
        nodes = graph.mask(decided)
        writer.add(
            "probability/effectiveness",
            f"A value of {writer.names(nodes)} is already fixed, by a setting or by another event.",
            sets={"Y": nodes},
            equation=(asked, product([solution.indicator, *([settled.node()] if settled.of else [])])),
        )


def _write_assembly(writer: Writer, rule: str, assembly: Assembly, equate: Equate, why: str = "") -> None:
    graph = assembly.algebra.graph
    sets = {writer.label((graph, component), "D"): component for component in assembly.descents}
    nodes = writer.names(reduce(or_, assembly.descents, 0))
    parts = agree(len(sets), "the result", "the results")
    rewrites, raw = assembly.algebra.log[assembly.rewrites], substituted(assembly)
    if rewrites and raw.terms <= _RAW and not writer.alike(raw, assembly.node) and not writer.just_showed(equate(raw)):
        sentence = f"Write out {parts} for {nodes}, before simplifying."
        writer.add(rule, sentence, sets=sets, equation=equate(raw), routine=True)
    write_rewrites(writer, rewrites)
    why = why or ("Every term now comes from the data" if writer.by_rules else "Every factor is now known")
    how = f"{why}, so putting in {parts} for {nodes}{' and simplifying' * bool(rewrites)} gives the formula."
    writer.add(rule, how if sets else "Every factor has cancelled.", sets=sets, equation=equate(assembly.node))
