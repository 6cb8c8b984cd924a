"""Read a whole cell, a graph alone, or a query alone."""

from __future__ import annotations

from dataclasses import dataclass, field

from causalwidgets.errors import CausalError, Span
from causalwidgets.expr.text import name_text
from causalwidgets.graph.diagram import Diagram
from causalwidgets.query import Query, Question, Sources
from causalwidgets.syntax.names import shown
from causalwidgets.syntax.queries import parse_query
from causalwidgets.syntax.questions import begins_question, parse_question, parse_terms
from causalwidgets.syntax.sources import parse_sources
from causalwidgets.syntax.statements import Statements
from causalwidgets.syntax.terms import EXAMPLE
from causalwidgets.syntax.tokens import END, Tokens
from causalwidgets.variables import Term, Value

MAX_QUERIES = 200

_OBSERVATIONS = Sources()


@dataclass(frozen=True)
class Cell:
    diagram: Diagram
    queries: tuple[Query | Question, ...]
    sources: Sources
    _statements: Statements = field(repr=False, compare=False)

    def span(self, query: int) -> Span | None:
        """Where the query of this index was typed. A default one was not."""
        places = self._statements.queries
        return self._statements.tokens.span(*places[query]) if places else None


def read_cell(text: str, base: Diagram | None = None) -> Cell:
    """Read graph statements and queries, in any order. The statements add to `base`.

    >>> cell = read_cell("P(Y | do(X)); X -> M -> Y")
    >>> cell.diagram.directed, len(cell.queries)
    ((('X', 'M'), ('M', 'Y')), 1)
    """
    tokens = Tokens(text)
    statements = Statements(tokens)
    diagram = statements.draft.diagram(base)
    places = statements.queries
    if not diagram.nodes:
        if not places:
            raise CausalError(f"The cell is empty. Type a graph and a query, such as X -> Y; {EXAMPLE}")
        message = "This query has no graph. Add edges, such as X -> Y, or name a graph with --graph."
        raise tokens.error(message, *places[0])
    if len(places) > MAX_QUERIES:
        raise tokens.error(f"This query is past the limit of {MAX_QUERIES} in a cell.", *places[MAX_QUERIES])
    parts = (tokens.part(first, last + 1) for first, last in places)
    queries = tuple((parse_question if begins_question(p.items, 0) else parse_query)(p, diagram) for p in parts)
    queries = queries or (default_query(diagram),)
    sources = parse_sources((tokens.part(first, last + 1) for first, last in statements.sources), diagram)
    return Cell(diagram, queries, sources, statements)


def default_query(diagram: Diagram) -> Query:
    """The effect of the variables that are marked as exposures on those marked as outcomes."""
    if not (diagram.exposures and diagram.outcomes):
        raise CausalError(f"There is no query. Add one, such as {_example(diagram)}")
    outcomes, exposures = (", ".join(map(name_text, names)) for names in (diagram.outcomes, diagram.exposures))
    try:
        return read_query(f"P({outcomes} | do({exposures}))", diagram)
    except CausalError as error:
        raise CausalError(f"The marked exposure and outcome make no query. {error.message}") from None


def read_diagram(text: str, base: Diagram | None = None, *, empty: bool = False) -> Diagram:
    """Read graph statements alone. With `empty`, there may be none."""
    statements = Statements(Tokens(text))
    if statements.queries:
        message = "A graph cannot hold a query. Ask it with %%identify or cw.identify."
        raise statements.tokens.error(message, *statements.queries[0])
    if statements.sources:
        message = "A graph cannot list what is available. Put the list beside the query, or in available=."
        raise statements.tokens.error(message, *statements.sources[0])
    diagram = statements.draft.diagram(base)
    if not (diagram.nodes or empty):
        raise CausalError("The graph is empty. Type its edges, such as X -> Y.")
    return diagram


def read_query(text: str, diagram: Diagram) -> Query:
    """Read one query about a graph."""
    tokens = _one_line(text)
    if tokens.items[0] == END:
        raise CausalError(f"The query is empty. Ask one such as {_example(diagram)}")
    return parse_query(tokens, diagram)


def read_terms(text: str, diagram: Diagram) -> tuple[Term[Value], ...]:
    """Read counterfactual terms, such as `Y[X=1], M`."""
    return parse_terms(_one_line(text), diagram)


def read_sources(text: str, diagram: Diagram) -> Sources:
    """Read a list of the distributions at hand.

    >>> read_sources("observations, do(Z)", read_diagram("Z -> X")).experiments
    ((), ('Z',))
    """
    return _OBSERVATIONS if text == "observations" else parse_sources([_one_line(text)], diagram)


def _one_line(text: str) -> Tokens:
    tokens = Tokens(text)
    return tokens.part(0, len(tokens.items) - 1) if "\n" in tokens.items else tokens


def _example(diagram: Diagram) -> str:
    """A query about this graph: from its marked exposure or first cause, to its marked outcome or last effect."""
    latent = set(diagram.latent)
    edges = [edge for edge in diagram.directed if latent.isdisjoint(edge)]
    if not edges:
        return EXAMPLE
    treatment, outcome = (*diagram.exposures, edges[0][0])[0], (*diagram.outcomes, edges[-1][1])[0]
    return f"P({shown(outcome)} | do({shown(treatment)}))"
