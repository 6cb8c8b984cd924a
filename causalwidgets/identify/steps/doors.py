"""The derivations of the back-door and front-door formulas."""

from __future__ import annotations

from causalwidgets.bits import bits
from causalwidgets.derivation.words import agree, listed, phrases
from causalwidgets.expr.formula import Notation
from causalwidgets.expr.nodes import ONE, Node, Prob, SlotEvent, counterfactual, leaves, prob, product, sum_over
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
    unconfounded = not z and graph.is_lone(x)
    if x and not (w or z) and graph.is_lone(y) and x == graph.parents_of(y) and (parents or not unconfounded):
        sentence = (
            f"{writer.names(y)} has no bidirected edge and no parent but {writer.names(x)}, "
            f"so seeing {writer.names(x)} is as good as setting {agree(x.bit_count(), 'it', 'them')}."
        )
        writer.add("tian-pearl/theorem-7", sentence, sets={"Y": y, "X": x}, equation=equate(prob(y, x)))
    elif unconfounded:
        kin = f"{agree(parents.bit_count(), 'parent', 'parents')} {writer.names(parents)}"
        how = f", so adjusting for its {kin} gives" if parents else " and no parent, so conditioning on it gives"
        sentence = f"{writer.names(x)} has no bidirected edge{how} its effect on {writer.names(y)}."
        sets = {"X": x, "Y": y, "Pa": parents}
        writer.add("tian-pearl/theorem-1", sentence, sets=sets, equation=equate(_adjusted(y, x, 0, parents)))
        if w != parents:
            _write_back_door(
                writer, route, equate, f"there is no need to adjust for {writer.names(parents & ~w, 'or')}"
            )
    elif w:
        _write_back_door(writer, route, equate, f"adjusting for {writer.names(w)} gives the effect")
    else:
        Calculus(writer, graph).see_for_do(y, 0, x, z, equate(prob(y, x | z)))
    _write_minimal(writer, _adjusted(y, x, z, w), route.node, equate)


def _write_back_door(writer: Writer, route: Adjustment, equate: Equate, conclusion: str) -> None:
    (y, x, z), w, _ = route
    writer.add(
        "pearl/back-door",
        f"{_blocked(writer, route.effect, w)}, so {conclusion}.",
        sets={"X": x, "Y": y, "W": w, "Z": z},
        equation=equate(_adjusted(y, x, z, w)),
        within=writer.problem.graph.nodes,
        cut_out_of=x,
    )


def _blocked(writer: Writer, effect: Effect, w: int) -> str:
    """The back-door criterion, as it holds here."""
    y, x, z = effect
    path = f"back-door path from {writer.names(x)} to {writer.names(y)}"
    given = f" given {writer.names(z)}" if z else ""
    if not w:
        return f"No {path} is open{given}"
    blocks = agree(w.bit_count(), "blocks", "block")
    return f"{writer.subject(w, 'is', 'are')} not affected by {writer.names(x)} and {blocks} every {path}{given}"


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
    responses = phrases([Notation(term, writer.scope) for term, _ in events.of])
    strata: list[SlotEvent] = [(Term(writer.scope.name(slot)), slot) for slot in bits(w)]
    weights = prob(w, seen) if w else ONE

    def averaged(outcome: Node) -> Node:
        return sum_over(w, product([outcome, weights]))

    if w:
        _write_strata(writer, w, equate(averaged(counterfactual(events.of, [*events.given, *strata]))))
    held = settings | seen & ~writer.scope.select(seen, x)
    if held != seen:
        given: list[SlotEvent] = [(Term(writer.scope.name(slot)), slot) for slot in bits(held)]
        writer.add(
            "pearl/ignorability",
            f"{_blocked(writer, route.effect, w)}, so the actual value of {writer.names(x)} ",
            f"says nothing{' more' * bool(w | z)} about ",
            *responses,
            ".",
            sets=sets,
            equation=equate(averaged(counterfactual(events.of, given + strata))),
            within=writer.problem.graph.nodes,
            cut_out_of=x,
        )
    setting = Notation(tuple(bits(settings)), writer.scope)
    writer.add(
        "pearl/consistency",
        *("Among those who have ", setting, " anyway, that setting changes nothing, so "),
        *responses,
        f" {agree(y.bit_count(), 'is', 'are')} the actual {writer.names(y)}.",
        sets=sets,
        equation=equate(averaged(prob(outcomes, held | w))),
    )
    _write_minimal(writer, averaged(prob(outcomes, held | w)), route.node, equate)


def _adjusted(y: int, x: int, z: int, w: int) -> Node:
    return sum_over(w, product([prob(y, x | z | w), prob(w, z) if w else ONE]))


def _write_strata(writer: Writer, nodes: int, equation: tuple[Node, Node]) -> None:
    sentence = f"Split by the values of {writer.names(nodes)}, and weight each stratum by its probability."
    writer.add("probability/total-probability", sentence, sets={"W": nodes}, equation=equation)


def _write_minimal(writer: Writer, full: Node, formula: Node, equate: Equate) -> None:
    """The last step, where the formula has fewer conditions than the theorem gave."""
    dropped, facts = 0, []
    for before, after in zip(leaves(full), leaves(formula), strict=True):
        if isinstance(after, Prob) and (gone := before.free ^ after.free):
            dropped |= writer.scope.variables(gone)
            facts.append(writer.independence(after.of, gone, after.given))
    if dropped:
        conditions = agree(dropped.bit_count() * len(facts), "that condition drops", "those conditions drop")
        sentence = f"In the graph, {listed(facts)}, so {conditions} out."
        writer.add("do-calculus/rule-1", sentence, sets={"Z": dropped}, equation=equate(formula))
    elif not writer.ends_in(equate(formula)[1]):
        about = writer.names(writer.scope.variables(formula.free))
        sentence = f"Nothing is set, so this comes straight from the observations of {about}."
        writer.add("probability/substitution", sentence, equation=equate(formula))
