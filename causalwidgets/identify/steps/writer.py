"""Collects the steps of one derivation, and names their sets."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cache

from causalwidgets.derivation.step import Ancestry, Phrase, Response, SetName, Step
from causalwidgets.derivation.words import agree, listed, phrases
from causalwidgets.expr.formula import Formula, Notation
from causalwidgets.expr.nodes import CFactor, Node
from causalwidgets.graph.admg import ADMG
from causalwidgets.identify.problem import Problem
from causalwidgets.simplify.algebra import Algebra

Equate = Callable[[Node], tuple[Node, Node]]  # the query, and this expression at the query's values
WRITTEN_OUT = 24  # the most terms that a step on the way spells out


def joined(clauses: Sequence[tuple[Phrase, ...]], joiner: str = " and ") -> list[Phrase]:
    """A list in a sentence, whose items have several phrases each."""
    return [phrase for item in phrases(clauses, joiner) for phrase in ([item] if isinstance(item, str) else item)]


def set_of(label: str, members: Sequence[Phrase]) -> tuple[Phrase, ...]:
    """`D = {M, Y}`."""
    if all(isinstance(member, str) for member in members):
        return SetName(label), " = {" + "".join(map(str, phrases(members, ", "))) + "}"
    return SetName(label), " = {", *phrases(members, ", "), "}"


class Writer:
    def __init__(self, problem: Problem, by_rules: bool) -> None:
        self.problem = problem
        self.by_rules = by_rules  # by the do-calculus, in place of c-factors
        self.scope = problem.scope
        self.algebra = Algebra(problem.graph, problem.scope)
        self.steps: list[Step] = []
        self._named = cache(problem.graph.named)  # steps share their large sets
        self._labels: dict[object, str] = {}
        self._used: Counter[str] = Counter()
        self._written: set[object] = set()

    def add(
        self,
        rule: str,
        *sentence: Phrase,
        sets: Mapping[str, int] | None = None,
        equation: tuple[Node, ...] = (),
        general: bool = False,
        within: int | None = None,
        cut_into: int = 0,
        cut_out_of: int = 0,
        ancestry: Ancestry | None = None,
        responses: Mapping[str, tuple[Response, ...]] | None = None,
        clash: tuple[tuple[Response, Notation], ...] = (),
        routine: bool = False,
    ) -> None:
        """Add a step. `equation` is (left, right) or (left, via, right).

        A label that is also a variable's name gets a prime, unless its set is just that variable.
        """
        named = self._named
        members = {label: named(nodes) for label, nodes in (sets or {}).items() if nodes}
        sides = [Formula(node, self.scope, general) for node in equation]
        self.steps.append(
            Step(
                rule,
                tuple(phrase for phrase in sentence if phrase != ""),
                {label if names == (label,) else self._unclaimed(label): names for label, names in members.items()},
                left=sides[0] if sides else None,
                right=sides[-1] if sides else None,
                via=sides[1] if sides[2:] else None,
                within=None if within is None else named(within),
                cut_into=named(cut_into),
                cut_out_of=named(cut_out_of),
                ancestry=ancestry,
                responses={self._unclaimed(label): group for label, group in (responses or {}).items() if group},
                clash=clash,
                routine=routine,
            )
        )

    def alike(self, a: Node, b: Node) -> bool:
        return a.terms == b.terms and Formula(a, self.scope) == Formula(b, self.scope)

    def ends_in(self, node: Node) -> bool:
        """Whether the last step's right side is this."""
        return bool(self.steps) and self.steps[-1].right == Formula(node, self.scope)

    def just_showed(self, equation: tuple[Node, Node]) -> bool:
        """Whether the last step that is not routine has these two sides."""
        last = next((step for step in reversed(self.steps) if not step.routine), None)
        return last is not None and [last.left, last.right] == [Formula(node, self.scope) for node in equation]

    def is_new(self, key: object) -> bool:
        """True the first time only, so that what two parts of a derivation share is said once."""
        return key not in self._written and not self._written.add(key)  # type: ignore[func-returns-value]

    def names(self, nodes: int, joiner: str = "and") -> str:
        return listed(self._named(nodes), joiner)

    def independence(self, of: int, other: int, given: int) -> str:
        """`Y is independent of Z given X`, for three sets of slots."""
        of, other, given = map(self.scope.variables, (of, other, given))
        condition = f" given {self.names(given)}" if given else ""
        return f"{self.subject(of, 'is', 'are')} independent of {self.names(other)}{condition}"

    def subject(self, nodes: int, one: str, several: str) -> str:
        """The names, and the verb that agrees with them."""
        return f"{self.names(nodes)} {agree(nodes.bit_count(), one, several)}"

    def source(self, source: int) -> str:
        return f"the experiment on {self.names(source)}" if source else "the observations"

    def label(self, key: object, letter: str, numbered: bool = True) -> str:
        """The name of a set or a group, which it keeps for the rest of the derivation."""
        if key not in self._labels:
            plain = not numbered and self.is_new(letter)
            self._used[letter] += not plain
            self._labels[key] = self._unclaimed(letter if plain else f"{letter}_{self._used[letter]}")
        return self._labels[key]

    def _unclaimed(self, label: str) -> str:
        """The label, primed until it reads as no variable does. D_1 and D1 are typeset alike."""
        variables = self.problem.diagram.whole.index
        while label in variables or label.replace("_", "") in variables:
            label += "'"
        return label

    def cfactor(self, graph: ADMG, nodes: int, letter: str, numbered: bool = True) -> CFactor:
        parents = graph.parents_of(nodes)
        return CFactor(nodes | parents, nodes, parents, self.label((graph, nodes), letter, numbered))

    def defined(self, factor: CFactor) -> tuple[Phrase, ...]:
        return set_of(factor.label, self._named(factor.of))
