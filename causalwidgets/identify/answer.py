"""The answer to one query."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from typing import Literal

from causalwidgets.derivation.step import Step
from causalwidgets.expr.formula import Formula
from causalwidgets.graph.diagram import Diagram
from causalwidgets.identify.problem import Problem
from causalwidgets.identify.reading import any_value_remark, read_aloud
from causalwidgets.identify.solution import solve
from causalwidgets.identify.steps.derive import derive
from causalwidgets.identify.witness import Hedge, hedge
from causalwidgets.query import Query

Verdict = Literal["identifiable", "not identifiable", "no formula found"]
Role = Literal["treatment", "outcome", "evidence"]


class Answer:
    """The verdict and the formula are found at once. All else is worked out when first asked for."""

    def __init__(self, diagram: Diagram, query: Query) -> None:
        self.diagram = diagram
        self.query = query
        self.problem = Problem(diagram, query)
        self.solution = solve(self.problem, self.problem.events(query))
        node = self.solution.node
        self.formula = None if node is None else Formula(node, self.problem.scope)
        self.verdict: Verdict = "not identifiable" if node is None else "identifiable"

    @cached_property
    def question(self) -> Formula:
        """The query in standard notation."""
        return Formula(self.solution.asked.node(), self.problem.scope)

    @cached_property
    def reading(self) -> str:
        return read_aloud(self.query)

    @cached_property
    def remarks(self) -> tuple[str, ...]:
        scope = self.problem.scope
        unnamed = scope.variables(self.formula.root.free & ~scope.stated) if self.formula else 0
        return (any_value_remark(self.problem.graph.named(unnamed)),) if unnamed else ()

    @cached_property
    def roles(self) -> Mapping[str, Role]:
        query = self.query
        roles: dict[str, Role] = {term.variable: "evidence" for term, _ in query.given}
        roles.update((term.variable, "outcome") for term, _ in query.events)
        roles.update((name, "treatment") for name, _ in query.do)
        return roles

    @cached_property
    def steps(self) -> tuple[Step, ...]:
        return derive(self.problem, self.solution)

    @cached_property
    def witness(self) -> Hedge | None:
        return self.solution.stuck and hedge(self.problem.graph, self.solution.stuck)
