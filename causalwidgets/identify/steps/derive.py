"""A whole derivation: the query's definition, its terms one by one, and their sum."""

from __future__ import annotations

from causalwidgets.derivation.step import Phrase, Step
from causalwidgets.derivation.words import agree, phrases
from causalwidgets.expr.formula import Formula
from causalwidgets.expr.nodes import Node, add, amount, product, sum_over
from causalwidgets.identify.problem import Problem
from causalwidgets.identify.steps.probability import write_probability
from causalwidgets.identify.steps.projection import write_projection
from causalwidgets.identify.steps.writer import Writer
from causalwidgets.identify.summands import Summand
from causalwidgets.query import Query


def derive(
    problem: Problem, query: Query, summands: list[Summand], question: Node, formula: Node | None, by_rules: bool
) -> tuple[Step, ...]:
    writer = Writer(problem, by_rules)
    if query.name:
        asked = problem.graph.mask(summand.solution.asked.of[0][0].variable for summand in summands)
        sets = {"X": problem.scope.treated, "Y": asked}
        reading = query.name.reading
        pause = "" if reading.startswith("The ") else ","  # as before "among those with"
        sentence = f"By definition, {query.name.label} is{pause} {reading[0].lower()}{reading[1:]}"
        writer.add(query.name.rule, sentence, sets=sets, equation=(question, question.args[0]))
    write_projection(writer, problem.diagram.whole, problem.graph, ("is not measured", "are not measured"))
    remaining = []
    for summand in summands:
        if summand.cancelled_by is None:
            remaining.append(summand)
        elif summand.sign > 0:
            left, right = summand.asked, summand.cancelled_by.asked
            writer.add(
                "correa/theorem-1",
                Formula(left, problem.scope),
                " and ",
                Formula(right, problem.scope),
                " come to the same responses once each parent has its value, so they cancel.",
                equation=(left, right),
            )
    unsolved = [summand for summand in remaining if summand.node is None]
    for summand in unsolved[:1] or remaining:
        _write_summand(writer, summand)
    if formula is not None and (query.name or len(summands) > 1 or summands[0].sign < 0):
        parts = add([(summand.sign, summand.node) for summand in remaining if summand.node])
        terms = phrases([Formula(summand.asked, problem.scope) for summand in remaining])
        put: list[Phrase] = [f"Putting in the {agree(len(remaining), 'result', 'results')} for ", *terms]
        closing = [*put, " gives the formula."] if remaining else ["Every term has cancelled, which leaves 0."]
        middle = [parts] if parts.terms != formula.terms else []
        writer.add("probability/linearity", *closing, equation=(question, *middle, formula))
    return tuple(writer.steps)


def _write_summand(writer: Writer, summand: Summand) -> None:
    asked = summand.solution.asked
    if summand.node and not asked.do and asked.in_one_world and writer.alike(summand.asked, summand.node):
        nodes = writer.scope.variables(asked.node().free)
        sentence = " sets nothing, so it comes straight from the observations."
        equation = summand.asked, summand.node
        writer.add(
            "probability/substitution",
            Formula(summand.asked, writer.scope),
            sentence,
            sets={"V": nodes},
            equation=equation,
        )
        return
    if summand.mean_of is None:
        write_probability(writer, summand.solution)
        return
    name = writer.scope.name(summand.mean_of)
    sets = {"Y": writer.scope.variables(1 << summand.mean_of)}
    weighted = sum_over(1 << summand.mean_of, product([amount(summand.mean_of), summand.solution.asked.node()]))
    sentence = f"The mean of {name} follows from its distribution, so that is what to identify."
    writer.add("probability/expectation", sentence, sets=sets, equation=(summand.asked, weighted), routine=True)
    write_probability(writer, summand.solution)
    if summand.node is not None:
        sentence = f"Weighting each value of {name} by this probability gives its mean."
        writer.add("probability/expectation", sentence, sets=sets, equation=(summand.asked, summand.node), routine=True)
