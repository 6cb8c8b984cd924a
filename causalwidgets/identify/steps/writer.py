"""Collects the steps of one derivation, and names their sets."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping

from causalwidgets.derivation.step import Ancestry, Phrase, Response, SetName, Step
from causalwidgets.derivation.words import agree, listed, phrases
from causalwidgets.expr.formula import Formula, Notation
from causalwidgets.expr.nodes import CFactor, Node, product, ratio, sum_over
from causalwidgets.graph.admg import ADMG
from causalwidgets.identify.problem import Problem
from causalwidgets.simplify.algebra import Algebra, Rewrite

Equate = Callable[[Node], tuple[Node, Node]]  # the query, and this expression at the query's values
WRITTEN_OUT = 24  # the most terms that a step on the way spells out

_REWRITES = {
    "probability/sum-out": "These terms are one distribution, so summing over {} leaves its margin.",
    "probability/cancel": "The factors above and below the line that are the same cancel.",
    "probability/chain-rule": "The chain rule joins the terms for {}; the graph makes any added condition irrelevant.",
    "probability/conditioning": "Dividing by the probability of {} conditions on it.",
}


class Writer:
    def __init__(self, problem: Problem, by_rules: bool) -> None:
        self.problem = problem
        self.by_rules = by_rules  # by the do-calculus, in place of c-factors
        self.scope = problem.scope
        self.algebra = Algebra(problem.graph, problem.scope)
        self.steps: list[Step] = []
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
        """Add a step. `equation` is (left, right) or (left, via, right)."""
        named = self.problem.graph.named
        sides = [Formula(node, self.scope, general) for node in equation]
        self.steps.append(
            Step(
                rule,
                tuple(phrase for phrase in sentence if phrase != ""),
                {label: named(nodes) for label, nodes in (sets or {}).items() if nodes},
                left=sides[0] if sides else None,
                right=sides[-1] if sides else None,
                via=sides[1] if sides[2:] else None,
                within=None if within is None else named(within),
                cut_into=named(cut_into),
                cut_out_of=named(cut_out_of),
                ancestry=ancestry,
                responses={label: group for label, group in (responses or {}).items() if group},
                clash=clash,
                routine=routine,
            )
        )

    def alike(self, a: Node, b: Node) -> bool:
        return a.terms == b.terms and Formula(a, self.scope) == Formula(b, self.scope)

    def ends_in(self, node: Node) -> bool:
        """Whether the last step's right side is this."""
        return bool(self.steps) and self.steps[-1].right == Formula(node, self.scope)

    def is_new(self, key: object) -> bool:
        """True the first time only, so that what two parts of a derivation share is said once."""
        return key not in self._written and not self._written.add(key)  # type: ignore[func-returns-value]

    def rewrites(self, log: Iterable[Rewrite]) -> None:
        """Add the algebra as routine steps."""
        for rule, over, top, bottom, result in log:
            left = sum_over(over, ratio(product(top), product(bottom)))
            if left.terms <= WRITTEN_OUT and self.is_new((over, *top, None, *bottom)):
                terms = bottom or top
                about = self.scope.variables(over or sum({getattr(term, "of", 0) for term in terms}))
                sets = {"W": about if rule != "probability/cancel" else 0}
                sentence = _REWRITES[rule].format(self.names(about))
                self.add(rule, sentence, sets=sets, equation=(left, product(result)), general=True, routine=True)

    def names(self, nodes: int, joiner: str = "and") -> str:
        return listed(self.problem.graph.named(nodes), joiner)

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
            self._labels[key] = letter if plain else f"{letter}_{self._used[letter]}"
        return self._labels[key]

    def cfactor(self, graph: ADMG, nodes: int, letter: str, numbered: bool = True) -> CFactor:
        parents = graph.parents_of(nodes)
        return CFactor(nodes | parents, nodes, parents, self.label((graph, nodes), letter, numbered))

    def set_of(self, label: str, nodes: int) -> tuple[Phrase, ...]:
        """`D = {M, Y}`."""
        return SetName(label), " = {" + "".join(phrases(self.problem.graph.named(nodes), ", ")) + "}"

    def defined(self, factor: CFactor) -> tuple[Phrase, ...]:
        return self.set_of(factor.label, factor.of)
