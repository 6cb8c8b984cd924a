"""Read a whole cell, a graph alone, or a query alone."""

from __future__ import annotations

from dataclasses import dataclass, field

from causalwidgets.errors import CausalError, Span
from causalwidgets.graph.diagram import Diagram
from causalwidgets.query import Query
from causalwidgets.syntax.names import shown
from causalwidgets.syntax.queries import EXAMPLE, parse_query
from causalwidgets.syntax.statements import Statements
from causalwidgets.syntax.tokens import END, Tokens

MAX_QUERIES = 200


@dataclass(frozen=True)
class Cell:
    diagram: Diagram
    queries: tuple[Query, ...]
    _statements: Statements = field(repr=False, compare=False)

    def span(self, query: int) -> Span:
        """Where the query of this index was typed."""
        return self._statements.tokens.span(*self._statements.queries[query])


def read_cell(text: str, base: Diagram | None = None) -> Cell:
    """Read graph statements and at least one query, in any order. The statements add to `base`.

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
    if not places:
        raise CausalError(f"There is no query. Add one, such as {_example(diagram)}")
    if len(places) > MAX_QUERIES:
        raise tokens.error(f"This query is past the limit of {MAX_QUERIES} in a cell.", *places[MAX_QUERIES])
    queries = tuple(parse_query(tokens.part(first, last + 1), diagram) for first, last in places)
    return Cell(diagram, queries, statements)


def read_diagram(text: str) -> Diagram:
    """Read graph statements alone."""
    statements = Statements(Tokens(text))
    if statements.queries:
        message = "A graph cannot hold a query. Ask it with %%identify or cw.identify."
        raise statements.tokens.error(message, *statements.queries[0])
    diagram = statements.draft.diagram(None)
    if not diagram.nodes:
        raise CausalError("The graph is empty. Type its edges, such as X -> Y.")
    return diagram


def read_query(text: str, diagram: Diagram) -> Query:
    """Read one query about a graph."""
    tokens = Tokens(text)
    if "\n" in tokens.items:
        tokens = tokens.part(0, len(tokens.items) - 1)
    if tokens.items[0] == END:
        raise CausalError(f"The query is empty. Ask one such as {_example(diagram)}")
    return parse_query(tokens, diagram)


def _example(diagram: Diagram) -> str:
    """A query about this graph: from its marked exposure or first cause, to its marked outcome or last effect."""
    latent = set(diagram.latent)
    edges = [edge for edge in diagram.directed if latent.isdisjoint(edge)]
    if not edges:
        return EXAMPLE
    treatment, outcome = (*diagram.exposures, edges[0][0])[0], (*diagram.outcomes, edges[-1][1])[0]
    return f"P({shown(outcome)} | do({shown(treatment)}))"
