"""Names that a caller gives, as sets of nodes."""

from __future__ import annotations

from collections.abc import Iterable

from causalwidgets.errors import CausalError
from causalwidgets.graph.diagram import Diagram
from causalwidgets.syntax.names import nearest, shown

Names = str | Iterable[str]  # one name, or several


def items(argument: str, given: object) -> list[object]:
    if isinstance(given, str) or not isinstance(given, Iterable):
        raise CausalError(f"{argument}= takes a list, not {given!r}. To read a graph from text, use Graph.parse.")
    return sorted(given, key=repr) if isinstance(given, set | frozenset) else list(given)


def names(argument: str, given: object) -> list[str]:
    found = []
    for name in [given] if isinstance(given, str) else items(argument, given):
        if not (isinstance(name, str) and name):
            raise CausalError(f"{argument}= has {name!r}, but a variable's name is text that is not empty.")
        found.append(name)
    return found


def nodes(diagram: Diagram, argument: str, given: object, *, empty: bool = False, latent: bool = False) -> int:
    """`empty` and `latent` say whether no name at all, and a latent variable's, will do."""
    found = names(argument, given)
    if not (found or empty):
        raise CausalError(f"{argument}= needs at least one variable.")
    hidden = frozenset(() if latent else diagram.latent)
    for name in found:
        if name not in diagram.whole.index:
            advice = f" Did you mean {shown(meant)}?" if (meant := nearest(name, diagram.nodes)) else ""
            raise CausalError(f"{argument}= has {shown(name)}, but the graph has no such variable.{advice}")
        if name in hidden:
            raise CausalError(f"{argument}= has {shown(name)}, but that variable is latent.")
    return diagram.whole.mask(found)


def text(what: str, given: object) -> str:
    if not isinstance(given, str):
        raise CausalError(f"{what} must be text, not {type(given).__name__}.")
    return given
