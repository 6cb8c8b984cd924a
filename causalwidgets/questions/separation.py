"""Whether two sets of variables are separated given a third."""

from __future__ import annotations

from functools import cached_property

from causalwidgets.derivation.showing import Showing
from causalwidgets.derivation.step import Step
from causalwidgets.graph.diagram import Diagram
from causalwidgets.graph.paths import Path, open_path
from causalwidgets.graph.separation import connected
from causalwidgets.questions.arguments import Names, nodes
from causalwidgets.questions.inquiry import Inquiry
from causalwidgets.questions.roles import apart
from causalwidgets.questions.wording import labelled, path_step, roles, said, verb, why_open
from causalwidgets.syntax.names import shown

_RULE = "paths/separation"


class Separation(Inquiry):
    """True if every path is blocked."""

    def __init__(self, diagram: Diagram, x: int, y: int, given: int) -> None:
        self._diagram, self._sets = diagram, (x, y, given)
        early = (1 << (x | y | given).bit_length()) - 1  # an open path stays among the ancestors, which come earlier
        self._separated = not connected(diagram.whole, x, given, early, until=y) & y

    def __bool__(self) -> bool:
        return self._separated

    @cached_property
    def _path(self) -> Path | None:
        return None if self else open_path(self._diagram.whole, *self._sets)

    @property
    def path(self) -> tuple[str, ...] | None:
        """The variables on a shortest open path, if there is one."""
        return self._path.names if self._path else None

    def _show(self) -> Showing:
        graph, (x, y, given) = self._diagram.whole, self._sets
        marks = roles(graph, evidence=given)
        start, end = f"{said(graph, x)} {verb(x)}", said(graph, y)
        condition = f" given {said(graph, given)}" if given else ""
        if path := self._path:
            step = path_step(_RULE, why_open(path, given), path, X=x, Y=y)
            reading = f"{start} not separated from {end}{condition}: the path {path.spelt(shown)} is open."
            return Showing(self._diagram, "not separated", "no", reading, [step], marks)
        reached = connected(graph, x, given) & ~x
        extent = f"reach only {said(graph, reached)}" if reached else "reach no other variable"
        sentence = (
            f"Open paths from {said(graph, x)} {extent}. Any path to {end} is blocked, "
            f"so the two sides are independent{condition} in every model of the graph."
        )
        step = Step(_RULE, (sentence,), labelled(graph, X=x, Y=y, R=reached & ~given))
        return Showing(self._diagram, "separated", "yes", f"{start} separated from {end}{condition}.", [step], marks)


def separated(diagram: Diagram, x: Names, y: Names, given: Names = ()) -> Separation:
    """Latent variables may be named too."""
    first, second = nodes(diagram, "x", x, latent=True), nodes(diagram, "y", y, latent=True)
    held = nodes(diagram, "given", given, empty=True, latent=True)
    apart(diagram, x=first, y=second, given=held)
    return Separation(diagram, first, second, held)
