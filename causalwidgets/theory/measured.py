"""A reader's graph and names as sets of nodes, and those back as graphs and questions."""

from __future__ import annotations

from functools import cache

from causalwidgets.api import Graph
from causalwidgets.derivation.words import listed
from causalwidgets.errors import CausalError
from causalwidgets.identify.effects import Effect
from causalwidgets.query import Event, Probability
from causalwidgets.questions import arguments
from causalwidgets.questions.arguments import Names
from causalwidgets.questions.wording import braced
from causalwidgets.syntax.cell import read_query
from causalwidgets.theory.argument import Question
from causalwidgets.variables import Symbol, Term


class Measured:
    """A graph with its latent variables projected out."""

    def __init__(self, graph: Graph | str) -> None:
        self.typed = graph if isinstance(graph, Graph) else Graph.parse(graph)
        self.graph = self.typed.observed
        self.subgraph = cache(self._subgraph)

    def nodes(self, argument: str, names: Names) -> int:
        return arguments.nodes(self.typed, argument, names)

    def probability(self, query: str) -> Probability:
        """A query that is one probability with no evidence."""
        match read_query(arguments.text("The query", query), self.typed).terms:
            case ((1, Probability(given=()) as probability),):
                return probability
            case ((1, Probability()),):
                raise CausalError("This result is about probabilities with no evidence, and the query has some.")
        raise CausalError("This result is about one probability, not an expectation, a sum or a difference.")

    def effect(self, query: str) -> Effect:
        probability = self.probability(query)
        outcomes = [term.variable for term, _ in probability.events]
        treatments = [name for name, _ in probability.do]
        if not treatments or any(term.world for term, _ in probability.events):
            raise CausalError("This result is about effects. Write the query with do(), as in P(Y | do(X)).")
        if len({*outcomes, *treatments}) < len(outcomes + treatments):
            raise CausalError("This result is about effects that name each variable once, and the query repeats one.")
        return Effect(self.graph.mask(outcomes), self.graph.mask(treatments))

    def _subgraph(self, nodes: int) -> Graph:
        return Graph(*self.graph.edges(nodes), self.graph.named(nodes))

    def ask(self, outcomes: int, treatments: int, within: int = -1) -> Question:
        """Whether the subgraph on `within` identifies the effect of the treatments that are in it."""
        graph = self.subgraph(within & self.graph.nodes)
        events: list[Event] = [(Term(name), Symbol(graph.symbols[name])) for name in self.graph.named(outcomes)]
        do = tuple((name, Symbol(graph.symbols[name])) for name in self.graph.named(treatments & within))
        return Question.ask(graph, Probability(tuple(events), do=do))

    def names(self, nodes: int) -> str:
        return listed(self.graph.named(nodes))

    def braced(self, nodes: int) -> str:
        return braced(self.graph, nodes)

    def leaving_out(self, kept: int) -> str:
        """The end of a sentence that has said which nodes matter."""
        others = self.graph.nodes & ~kept
        return f", which leaves out {self.names(others)}." if others else ", and here that is the whole graph."
