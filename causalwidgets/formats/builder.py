"""The graph that a reader collects, with the line of each part for error messages."""

from __future__ import annotations

import math
from itertools import islice

from causalwidgets.errors import LINE_BREAK, CausalError, CycleError, Span
from causalwidgets.graph.diagram import MAX_EDGES, MAX_NODES, Diagram, Edge
from causalwidgets.syntax.names import shown
from causalwidgets.syntax.tokens import ARROWS, MAX_NAME, clip


class Builder:
    """Lines of `text` count from 1, and are None where a reader does not know them.

    >>> builder = Builder()
    >>> builder.node("U", latent=True)
    >>> builder.edge("X", "<-", "U")
    >>> builder.diagram().directed
    (('U', 'X'),)
    """

    def __init__(self, text: str = "") -> None:
        self.text = text
        self.nodes: dict[str, None] = {}
        self._directed: dict[Edge, int | None] = {}
        self._bidirected: dict[Edge, None] = {}
        self._latent: dict[str, None] = {}
        self._exposures: dict[str, None] = {}
        self._outcomes: dict[str, None] = {}
        self._positions: dict[str, tuple[float, float]] = {}

    def error(self, message: str, line: int | None = None) -> CausalError:
        return CausalError(message, line_span(self.text, line))

    def node(
        self,
        name: str,
        line: int | None = None,
        *,
        latent: bool = False,
        exposure: bool = False,
        outcome: bool = False,
        position: tuple[float, float] | None = None,
    ) -> None:
        """Add a node, or add marks to one. A position has any scale, and its y grows downwards."""
        if name not in self.nodes:
            if not name.strip():
                raise self.error("A variable's name cannot be empty.", line)
            if len(name) > MAX_NAME:
                raise self.error(f"The name {shown(name)} is past the limit of {MAX_NAME:,} characters.", line)
            if len(self.nodes) == MAX_NODES:
                raise self.error(f"{shown(name)} takes the graph past the limit of {MAX_NODES:,} nodes.", line)
            self.nodes[name] = None
        if latent:
            self._latent[name] = None
        if exposure:
            self._exposures[name] = None
        if outcome:
            self._outcomes[name] = None
        if position is not None:
            if not all(map(math.isfinite, position)):
                raise self.error(f"The position of {shown(name)} must be two finite numbers.", line)
            self._positions[name] = position

    def edge(self, left: str, mark: str, right: str, line: int | None = None) -> None:
        """Add an edge and its ends. Any mark but `->`, `<-` and `<->` is refused, such as `--` and `o->`."""
        for name in (left, right):
            if name not in self.nodes:
                self.node(name, line)
        arrow = ARROWS.get(mark)
        if arrow is None or left == right:
            raise self.error(f"The edge {shown(left)} {clip(mark)} {shown(right)} {_fault(mark, left == right)}", line)
        if arrow == "<->":
            self._bidirected[left, right] = None
        else:
            self._directed.setdefault((left, right) if arrow == "->" else (right, left), line)
        if len(self._directed) + len(self._bidirected) > MAX_EDGES:
            raise self.error(f"The graph is past the limit of {MAX_EDGES:,} edges.", line)

    def diagram(self) -> Diagram:
        if not self.nodes:
            raise CausalError("The graph is empty: it has no variables.")
        try:
            return Diagram(
                self._directed,
                self._bidirected,
                self.nodes,
                self._latent,
                positions=self._positions,
                exposures=self._exposures,
                outcomes=self._outcomes,
            )
        except CycleError as error:
            edges = zip(error.cycle, error.cycle[1:] + error.cycle[:1], strict=True)
            error.span = line_span(self.text, max(self._directed[edge] or 0 for edge in edges))
            raise


def line_span(text: str, line: int | None) -> Span | None:
    """The whole of a line, without its indent."""
    if not (text and line):
        return None
    text = text.replace("\r\n", "\n")
    start = max((found.end() for found in islice(LINE_BREAK.finditer(text), line - 1)), default=0)
    content = LINE_BREAK.split(text[start:], maxsplit=1)[0]
    return Span(text, start + len(content) - len(content.lstrip()), start + len(content))


def _fault(mark: str, loop: bool) -> str:
    if loop:
        return "joins a variable to itself. An edge needs two variables."
    advice = "Make it a direct effect, or a bidirected edge for an unmeasured common cause."
    if not mark.strip("-"):
        return f"is undirected, as in a CPDAG, which stands for several diagrams. {advice}"
    if "o" in mark or "@" in mark:
        return f"has a circle mark, as in a PAG, which stands for several diagrams. {advice}"
    return f"is of an unknown kind. {advice}"
