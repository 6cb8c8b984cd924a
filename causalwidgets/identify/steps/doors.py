"""The derivations of the back-door and front-door formulas."""

from __future__ import annotations

from causalwidgets.bits import bits
from causalwidgets.expr.nodes import ONE, Node, counterfactual, leaves, prob, product, sum_over
from causalwidgets.identify.effects import Effect
from causalwidgets.identify.problem import Events
from causalwidgets.identify.shortcuts import Adjustment, AdjustmentOnTheTreated, FrontDoor
from causalwidgets.identify.steps.calculus import Calculus
from causalwidgets.identify.steps.writer import Equate, Writer
from causalwidgets.variables import Term


def write_adjustment(writer: Writer, route: Adjustment, equate: Equate) -> None:
    """By the most specific theorem that applies."""
    graph = writer.problem.graph
    (y, x, z), w, _ = route
    parents = graph.parents_of(x)
    if x and not (w or z) and graph.is_lone(y) and x == graph.parents_of(y):
        sentence = f"{writer.names(y)} has no bidirected edge, and all its parents are set, so seeing them will do."
        writer.add("tian-pearl/theorem-7", sentence, sets={"Y": y, "X": x}, equation=equate(prob(y, x)))
    elif not z and graph.is_lone(x):
        adjusted = (
            f"adjusting for its parents, {writer.names(parents)}, gives"
            if parents
            else "with no parent, its association is"
        )
        sentence = f"{writer.names(x)} has no bidirected edge, so {adjusted} its effect."
        sets = {"X": x, "Y": y, "Pa": parents}
        writer.add("tian-pearl/theorem-1", sentence, sets=sets, equation=equate(_adjusted(y, x, 0, parents)))
        if w != parents:
            _write_back_door(writer, route, equate, f", so there is no need for {writer.names(parents ^ w)}.")
    elif w:
        _write_back_door(writer, route, equate, ", so averaging over its strata gives the effect.")
    else:
        Calculus(writer, graph).see_for_do(y, 0, x, z, equate(prob(y, x | z)))
    _write_minimal(writer, _adjusted(y, x, z, w), route.node, equate)


def _write_back_door(writer: Writer, route: Adjustment, equate: Equate, conclusion: str) -> None:
    (y, x, z), w, _ = route
    paths = f"back-door path from {writer.names(x)} to {writer.names(y)}"
    blocks = (*writer.set_of("W", w), f" holds no effect of {writer.names(x)} and blocks every {paths}")
    writer.add(
        "pearl/back-door",
        *(blocks if w else [f"No {paths} is open"]),
        f" given {writer.names(z)}" if z else "",
        conclusion,
        sets={"X": x, "Y": y, "W": w, "Z": z},
        equation=equate(_adjusted(y, x, z, w)),
        within=writer.problem.graph.nodes,
        cut_out_of=x,
    )


def write_adjustment_by_rules(writer: Writer, route: Adjustment, equate: Equate) -> None:
    calculus = Calculus(writer, writer.problem.graph)
    (y, x, z), w, _ = route
    _write_covariates(writer, route.effect, w, equate)
    calculus.see_for_do(y, 0, x, z | w, equate(_adjusted(y, x, z, w)))
    _write_minimal(writer, _adjusted(y, x, z, w), route.node, equate)


def write_front_door_by_rules(writer: Writer, route: FrontDoor, equate: Equate) -> None:
    calculus = Calculus(writer, writer.problem.graph)
    (y, x, _), m, w, _ = route
    _write_covariates(writer, Effect(y, x), w, equate)

    def through(outcome: Node, mediator: Node | None = None) -> Node:
        return sum_over(m | w, product([mediator or prob(m, x | w), prob(w) if w else ONE, outcome]))

    def averaged(outcome: Node, treatment: Node) -> Node:
        return through(sum_over(x, product([outcome, treatment])))

    _write_strata(writer, m, equate(through(prob(y, m | w, x), prob(m, w, x))))
    calculus.see_for_do(m, 0, x, w, equate(through(prob(y, m | w, x))))
    calculus.do_for_see(y, x, m, w, equate(through(prob(y, w, x | m))))
    calculus.drop_action(y, m, x, w, equate(through(prob(y, w, m))))
    _write_strata(writer, x, equate(averaged(prob(y, x | w, m), prob(x, w, m))))
    calculus.see_for_do(y, 0, m, x | w, equate(averaged(prob(y, x | m | w), prob(x, w, m))))
    full = averaged(prob(y, x | m | w), prob(x, w))
    calculus.drop_action(x, 0, m, w, equate(full))
    _write_minimal(writer, full, route.node, equate)


def _write_covariates(writer: Writer, effect: Effect, w: int, equate: Equate) -> None:
    """P(y | do(x), z) = Σ_w P(y | do(x), z, w) P(w | z)."""
    y, x, z = effect
    if w:
        _write_strata(writer, w, equate(sum_over(w, product([prob(y, z | w, x), prob(w, z, x)]))))
        shown = equate(sum_over(w, product([prob(y, z | w, x), prob(w, z)])))
        Calculus(writer, writer.problem.graph).drop_action(w, 0, x, z, shown)


def write_on_the_treated(writer: Writer, route: AdjustmentOnTheTreated, events: Events, equate: Equate) -> None:
    (y, x, z), w = route.effect, route.covariates
    outcomes, seen, settings = route.slots
    sets = {"X": x, "Y": y, "W": w, "Z": z}
    strata = [(Term(writer.scope.name(slot)), slot) for slot in bits(w)]
    weights = prob(w, seen) if w else ONE

    def averaged(outcome: Node) -> Node:
        return sum_over(w, product([outcome, weights]))

    if w:
        _write_strata(writer, w, equate(averaged(counterfactual(events.of, [*events.given, *strata]))))
    held = settings | seen & ~writer.scope.select(seen, x)
    if held != seen:
        given = [(Term(writer.scope.name(slot)), slot) for slot in bits(held)]
        writer.add(
            "pearl/ignorability",
            *((*writer.set_of("W", w), " blocks every back-door path") if w else ["No back-door path is open"]),
            f" from {writer.names(x)} to {writer.names(y)}, so the value that {writer.names(x)} really took "
            f"says nothing{' more' * bool(w | z)} about the response.",
            sets=sets,
            equation=equate(averaged(counterfactual(events.of, given + strata))),
            within=writer.problem.graph.nodes,
            cut_out_of=x,
        )
    sentence = f"Where {writer.names(x)} took the value in the setting anyway, the response is the actual outcome."
    writer.add("pearl/consistency", sentence, sets=sets, equation=equate(averaged(prob(outcomes, held | w))))
    _write_minimal(writer, averaged(prob(outcomes, held | w)), route.node, equate)


def _adjusted(y: int, x: int, z: int, w: int) -> Node:
    return sum_over(w, product([prob(y, x | z | w), prob(w, z) if w else ONE]))


def _write_strata(writer: Writer, nodes: int, equation: tuple[Node, Node]) -> None:
    sentence = "Split by the values of ", *writer.set_of("W", nodes), ", and average."
    writer.add("probability/total-probability", *sentence, sets={"W": nodes}, equation=equation)


def _write_minimal(writer: Writer, full: Node, formula: Node, equate: Equate) -> None:
    """The last step, where the formula has fewer conditions than the theorem gave."""
    dropped = 0
    for before, after in zip(leaves(full), leaves(formula), strict=True):
        dropped |= writer.scope.variables(before.free ^ after.free)
    if dropped:
        sentence = f"The graph separates {writer.names(dropped)} from a term's variables, so it can go there."
        writer.add("do-calculus/rule-1", sentence, sets={"Z": dropped}, equation=equate(formula))
    elif not writer.ends_in(equate(formula)[1]):
        writer.add("probability/substitution", "The data give this as it stands.", equation=equate(formula))
