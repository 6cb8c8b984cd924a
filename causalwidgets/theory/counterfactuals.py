"""Correa, Lee and Bareinboim's Corollary 1."""

from __future__ import annotations

from causalwidgets.api import Graph
from causalwidgets.identify.counterfactuals import CtfFactor, reduce
from causalwidgets.identify.equalities import ClashError, Equalities
from causalwidgets.identify.problem import Problem
from causalwidgets.identify.reading import describe_clash
from causalwidgets.identify.witness import response_event
from causalwidgets.query import Event, Probability, Query
from causalwidgets.questions import arguments
from causalwidgets.syntax.cell import read_sources
from causalwidgets.theory.argument import Argument, Question
from causalwidgets.theory.measured import Measured
from causalwidgets.variables import Term

_RULE = "correa/corollary-1"


def split_into_ctf_factors(graph: Graph | str, query: str, available: str = "observations") -> Argument:
    """Ask about each ctf-factor of a counterfactual probability with no evidence: Corollary 1."""
    measured = Measured(graph)
    probability = measured.probability(query)
    sources = read_sources(arguments.text("available=", available), measured.typed)
    problem = Problem(measured.typed, Query(((1, probability),)), sources)
    scope = problem.scope
    try:
        factors = reduce(problem.graph, scope, problem.events(probability), Equalities(scope)).top.factors
    except ClashError as clash:
        return Argument(_RULE, True, f"The probability is 0 and has no ctf-factor: {describe_clash(scope, clash)}.")
    reason = (
        "The probability needs each of these ctf-factors, so one that is not identifiable is enough to stop it."
        if factors
        else "The settings decide every event, so there is no ctf-factor."
    )
    questions = (Question.ask(measured.typed, _probability(problem, factor), sources) for factor in factors)
    return Argument.resting_on(_RULE, reason, questions)


def _probability(problem: Problem, factor: CtfFactor) -> Probability:
    value = problem.scope.value
    events: list[Event] = []
    for response in factor.responses:
        term, slot = response_event(problem.graph, response)
        world = tuple((name, value(to)) for name, to in term.world if isinstance(to, int))
        events.append((Term(term.variable, world), value(slot)))
    return Probability(tuple(events))
