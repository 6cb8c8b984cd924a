"""The answer to one query."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from typing import ClassVar, Literal

from causalwidgets.derivation.step import Step
from causalwidgets.derivation.words import listed
from causalwidgets.errors import CausalError
from causalwidgets.expr.formula import Formula
from causalwidgets.expr.nodes import Named, add
from causalwidgets.graph.diagram import Diagram
from causalwidgets.identify.problem import Problem
from causalwidgets.identify.reading import any_value_remark, read_aloud
from causalwidgets.identify.steps.derive import derive
from causalwidgets.identify.summands import solve_summands
from causalwidgets.identify.witness import Inconsistency, Witness, witness
from causalwidgets.query import Probability, Query, Sources
from causalwidgets.simplify.means import combine

Verdict = Literal["identifiable", "not identifiable", "no formula found"]
Role = Literal["treatment", "outcome", "evidence"]
METHODS = ("c-factors", "do-calculus")  # how the formula is derived; it is the same formula


class Answer:
    """The formula is found at once. All else is worked out when first asked for."""

    # Whether two models prove that a sum or a mean has no formula. Models belong to a later layer: `api` sets this.
    refuted: ClassVar[Callable[[Answer], bool]]

    def __init__(self, diagram: Diagram, query: Query, sources: Sources, method: str = METHODS[0]) -> None:
        if method not in METHODS:
            raise CausalError(f"There is no method {method!r}. The methods are {listed(METHODS)}.")
        self.method = method
        self.diagram = diagram
        self.query = query
        self.sources = sources
        self.problem = Problem(diagram, query, sources)
        self.summands = solve_summands(self.problem, query)
        if method == "do-calculus" and any(summand.solution.conditional for summand in self.summands):
            raise CausalError(
                "The do-calculus derives effects, and this query spans several worlds. Leave the method out."
            )
        remaining = [summand for summand in self.summands if summand.cancelled_by is None]
        self.unsolved = [summand for summand in remaining if summand.node is None]
        self._whole = len(remaining) == 1 and remaining[0].mean_of is None  # one probability, which has a proof
        self.formula: Formula | None = None
        if not self.unsolved:
            root = combine([(summand.sign, summand.node) for summand in remaining if summand.node])
            self.formula = Formula(root, self.problem.scope)

    @cached_property
    def verdict(self) -> Verdict:
        if self.formula is not None:
            return "identifiable"
        # Terms that are not identifiable, each on its own, might still offset each other.
        return "not identifiable" if self._whole or type(self).refuted(self) else "no formula found"

    @cached_property
    def question(self) -> Formula:
        """The query in standard notation."""
        root = add([(summand.sign, summand.asked) for summand in self.summands])
        if self.query.name:
            root = Named(root.free, 0, (root,), self.query.name.label)
        return Formula(root, self.problem.scope)

    @property
    def headline(self) -> tuple[Formula, Formula | None]:
        """The question and what it equals: its formula or, for a named effect that has none, its definition."""
        if self.formula is None and self.query.name:
            return self.question, Formula(self.question.root.args[0], self.problem.scope)
        return self.question, self.formula

    @cached_property
    def reading(self) -> str:
        return read_aloud(self.query)

    @cached_property
    def remarks(self) -> tuple[str, ...]:
        scope = self.problem.scope
        if self.formula is None:
            return tuple(self._cautions())
        unnamed = scope.variables(self.formula.root.free & ~scope.stated)
        return (any_value_remark(self.problem.graph.named(unnamed)),) if unnamed else ()

    def _cautions(self) -> Iterator[str]:
        if not self._whole:
            terms = listed([str(Formula(summand.asked, self.problem.scope)) for summand in self.unsolved], "or")
            whole = "two models prove that the whole has none" if self.verdict == "not identifiable" else ""
            yield f"There is no formula for {terms}, and {whole or 'none was found for the whole'}."
        if isinstance(found := self.witness, Inconsistency) and found.variable in found.nodes:
            yield (
                f"The verdict holds where {found.variable} may take any number of values. "
                "If it has only two, the data may still fix the answer, and the bounds then meet at a point."
            )

    @cached_property
    def roles(self) -> Mapping[str, Role]:
        roles: dict[str, Role] = {}
        for _, quantity in self.query.terms:
            roles.update((term.variable, "evidence") for term, _ in quantity.given)
        for _, quantity in self.query.terms:
            terms = [term for term, _ in quantity.events] if isinstance(quantity, Probability) else [quantity.term]
            roles.update((term.variable, "outcome") for term in terms)
        return roles | dict.fromkeys(self.problem.graph.named(self.problem.scope.treated), "treatment")

    @cached_property
    def parts(self) -> tuple[Answer, ...]:
        """The answers for the effects that a decomposition splits the query into."""
        return tuple(Answer(self.diagram, part, self.sources) for part in self.query.parts)

    @cached_property
    def steps(self) -> tuple[Step, ...]:
        formula = self.formula.root if self.formula else None
        return derive(
            self.problem, self.query, self.summands, self.question.root, formula, self.method == "do-calculus"
        )

    @cached_property
    def witness(self) -> Witness | None:
        obstacle = self.unsolved[0].solution.obstacle if self.unsolved else None
        return witness(self.problem, obstacle) if obstacle else None
