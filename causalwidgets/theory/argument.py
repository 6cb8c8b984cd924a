"""A verdict with its reason, and the smaller questions that it rests on."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Self

from causalwidgets.api import Graph
from causalwidgets.derivation.rules import RULES
from causalwidgets.expr.formula import Formula
from causalwidgets.identify.answer import Answer
from causalwidgets.query import Probability, Query, Sources
from causalwidgets.render.plain import graph_summary

_PRINTED = 12  # the most questions in print, and the most variables in a graph that is spelt out


@dataclass(frozen=True, slots=True, repr=False)
class Question:
    """Whether a query is identifiable in a graph.

    It has no formula, since one found in a subgraph need not hold for the data of the whole graph.
    """

    graph: Graph
    query: Formula
    identifiable: bool

    @classmethod
    def ask(cls, graph: Graph, probability: Probability, sources: Sources | None = None) -> Self:
        answer = Answer(graph, Query(((1, probability),)), sources or Sources())
        return cls(graph, answer.question, answer.formula is not None)

    def __repr__(self) -> str:
        graph = graph_summary(self.graph).lower() if self.graph.nodes[_PRINTED:] else self.graph
        return f"{self.query} is {_verdict(self.identifiable)} in {graph}"


@dataclass(frozen=True, slots=True, repr=False)
class Argument:
    """One result of the papers, applied to a graph. It is true where the verdict is "identifiable"."""

    rule: str  # a key of `rules.RULES`
    identifiable: bool
    reason: str
    questions: tuple[Question, ...] = ()
    sets: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # those that the reason names by a letter

    @classmethod
    def resting_on(cls, rule: str, reason: str, questions: Iterable[Question]) -> Self:
        """Identifiable exactly when each of the questions is."""
        asked = tuple(questions)
        return cls(rule, all(question.identifiable for question in asked), reason, asked)

    def __bool__(self) -> bool:
        return self.identifiable

    def __repr__(self) -> str:
        verdict = f"{RULES[self.rule].citation}: {_verdict(self.identifiable)}."
        failures_first = sorted(self.questions, key=lambda question: question.identifiable)
        lines = [f"  {question}" for question in failures_first[:_PRINTED]]
        if rest := failures_first[_PRINTED:]:
            lines.append(f"  and {len(rest):,} more, in .questions")
        return "\n".join([verdict, self.reason, *lines])


def _verdict(identifiable: bool) -> str:
    return "identifiable" if identifiable else "not identifiable"
