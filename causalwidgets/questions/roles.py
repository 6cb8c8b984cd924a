"""The variables that a question about an effect names, checked."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

from causalwidgets.derivation.showing import Showing
from causalwidgets.derivation.step import Step
from causalwidgets.errors import CausalError
from causalwidgets.expr.formula import Formula
from causalwidgets.expr.nodes import Node, prob
from causalwidgets.expr.scope import Scope
from causalwidgets.graph.diagram import Diagram
from causalwidgets.identify.decide import first_witness
from causalwidgets.query import Sources
from causalwidgets.questions.arguments import Names, nodes
from causalwidgets.questions.wording import roles, said, verb
from causalwidgets.syntax.cell import read_query
from causalwidgets.syntax.names import shown


def apart(diagram: Diagram, **sets: int) -> None:
    for (first, these), (second, those) in combinations(sets.items(), 2):
        if both := these & those:
            raise CausalError(f"{said(diagram.whole, both)} {verb(both)} in both {first}= and {second}=.")


class Roles:
    def __init__(
        self, diagram: Diagram, treatment: Names, outcome: Names, require: Names = (), exclude: Names = ()
    ) -> None:
        self.diagram, self.graph = diagram, diagram.whole
        self.treatments = nodes(diagram, "treatment", treatment)
        self.outcomes = nodes(diagram, "outcome", outcome)
        self.required = nodes(diagram, "require", require, empty=True)
        self.excluded = nodes(diagram, "exclude", exclude, empty=True, latent=True)
        apart(diagram, treatment=self.treatments, outcome=self.outcomes, require=self.required)
        apart(diagram, require=self.required, exclude=self.excluded)
        self.latent = self.graph.mask(diagram.latent)
        self.allowed = self.graph.nodes & ~(self.latent | self.excluded | self.treatments | self.outcomes)

    @property
    def marks(self) -> dict[str, str]:
        return roles(self.graph, treatment=self.treatments, outcome=self.outcomes)

    @property
    def x(self) -> str:
        return said(self.graph, self.treatments)

    @property
    def y(self) -> str:
        return said(self.graph, self.outcomes)

    @property
    def effect(self) -> str:
        return f"the effect of {self.x} on {self.y}"

    @property
    def terms(self) -> str:
        """What the caller asked of a set, to follow the word "set"."""
        sides = (("with", self.required), ("without", self.excluded & self.graph.nodes))
        return " and".join(f" {word} {said(self.graph, names)}" for word, names in sides if names)

    @property
    def query(self) -> str:
        x, y = (", ".join(map(shown, self.graph.named(side))) for side in (self.treatments, self.outcomes))
        return f"P({y} | do({x}))"

    def solved(self, verdict: str, reading: str, ways: Sequence[tuple[Step, Node]]) -> Showing:
        """The card for some ways to the effect. The first one's formula heads it; each of several has its own too."""
        scope = Scope(self.graph.names, self.diagram.symbols, ())
        scope.treated = self.treatments
        effect = Formula(prob(self.outcomes, 0, self.treatments), scope)
        steps = [replace(step, left=effect, right=Formula(node, scope)) if ways[1:] else step for step, node in ways]
        return Showing(self.diagram, verdict, "yes", reading, steps, self.marks, [effect, Formula(ways[0][1], scope)])

    def identifiable(self) -> bool:
        return first_witness(self.diagram, read_query(self.query, self.diagram), Sources()) is None

    def otherwise(self) -> str:
        """What is left to try, where one method fails."""
        if self.identifiable():
            return f"The effect is identifiable all the same: identify {self.query} for a formula."
        return f"No other formula gives {self.query} from observations. Identify it for the proof, remedies and bounds."

    def unusable(self, candidates: int, *others: tuple[int, str]) -> str:
        """Why some nodes cannot be in a set. Each of `others` is more nodes, and what they are."""
        reasons = []
        for those, reason in ((self.latent, "latent"), (self.excluded, "ruled out"), *others):
            if these := candidates & those:
                reasons.append(f" {said(self.graph, these)} {verb(these)} {reason}.")
                candidates ^= these
        return "".join(reasons)
