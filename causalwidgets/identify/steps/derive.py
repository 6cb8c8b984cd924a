"""A whole derivation."""

from __future__ import annotations

from causalwidgets.derivation.step import Step
from causalwidgets.expr.formula import Formula
from causalwidgets.expr.nodes import ZERO, Node, product
from causalwidgets.identify.problem import Problem
from causalwidgets.identify.reading import describe_clash
from causalwidgets.identify.solution import Solution
from causalwidgets.identify.steps.cfactors import substituted, write_descent, write_hedge
from causalwidgets.identify.steps.effects import write_factorisation
from causalwidgets.identify.steps.writer import Writer
from causalwidgets.simplify.algebra import Algebra


def derive(problem: Problem, solution: Solution) -> tuple[Step, ...]:
    writer = Writer(problem)
    if latent := problem.diagram.whole.nodes ^ problem.graph.nodes:
        writer.add(
            "tian-pearl/definition-2",
            f"{writer.subject(latent, 'is', 'are')} not measured, so a directed path through "
            "unmeasured nodes counts as an arrow, and an unmeasured common cause as a bidirected edge.",
            sets={"U": latent},
            within=problem.diagram.whole.nodes,
        )
    _write_solution(writer, solution)
    return tuple(writer.steps)


def _write_solution(writer: Writer, solution: Solution) -> None:
    graph, scope = writer.problem.graph, writer.scope
    asked = solution.asked.node()
    if solution.clash:
        sentence = f"The event is impossible: {describe_clash(scope, solution.clash)}."
        sets = {"Y": graph.mask([solution.clash.term.variable])}
        writer.add("probability/effectiveness", sentence, sets=sets, equation=(asked, ZERO))
        return
    if solution.settled != solution.asked:
        _write_settled(writer, solution, asked)
    if solution.effect is None:
        return
    algebra = Algebra(graph, scope)

    def equate(node: Node) -> tuple[Node, Node]:
        return asked, product([solution.indicator, algebra.rename(node, solution.slots)])

    write_factorisation(writer, graph, solution.effect, equate)
    if solution.stuck:
        write_hedge(writer, graph, solution.stuck)
    elif solution.assembly and solution.node:
        assembly = solution.assembly
        for descent in assembly.descents.values():
            write_descent(writer, assembly.cfactors, descent)
        raw = equate(substituted(assembly))[1]
        factors = (writer.cfactor(graph, component, "D") for component in assembly.descents)
        sets = {factor.label: factor.of for factor in factors}
        rewrites = assembly.algebra.log[assembly.rewrites]
        if rewrites and Formula(raw, scope) != Formula(solution.node, scope):
            writer.add(
                _SUBSTITUTE, "Each factor's formula takes its place.", sets=sets, equation=(asked, raw), routine=True
            )
            writer.rewrites(rewrites)
        sentence = f"Putting in the {'factors' if len(sets) > 1 else 'factor'}{' and simplifying' * bool(rewrites)}"
        writer.add(_SUBSTITUTE, f"{sentence} gives the formula.", sets=sets, equation=(asked, solution.node))


_SUBSTITUTE = "tian-pearl/algorithm-2"


def _write_settled(writer: Writer, solution: Solution, asked: Node) -> None:
    kept = [term for term, _ in solution.settled.of + solution.settled.given]
    decided = [term for term, _ in solution.asked.of + solution.asked.given]
    for term in kept:
        decided.remove(term)
    nodes = writer.problem.graph.mask(term.variable for term in decided)
    rest = [solution.settled.node()] if solution.settled.of else []
    writer.add(
        "probability/effectiveness",
        f"The value of {writer.names(nodes)} is already fixed, by a setting or by another event.",
        sets={"X": nodes},
        equation=(asked, product([solution.indicator, *rest])),
    )
