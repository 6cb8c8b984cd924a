"""Counterfactual ancestors, laid out: a band for each world, and a column for each variable."""

from __future__ import annotations

from graphlib import TopologicalSorter

from causalwidgets.derivation.step import Ancestry, Response
from causalwidgets.expr.formula import Notation
from causalwidgets.graph.layout import lay_out_in_bands
from causalwidgets.graph.layout.shapes import DIAMETER, Link, Pill, text_width
from causalwidgets.render.abridge import ends, phrase_text

# Past these a drawing is a thicket, and its steps are shown on the graph instead.
MAX_RESPONSES = 150
MAX_EDGES = 450
_SETTINGS = 12  # in a world's title
_SUBSCRIPT = 0.72  # its size, against the variable's
_TITLE = 0.8  # the size of a world's name
_WIDEST = 320  # a longer term is set smaller
_GUTTER = 64, 170  # the least and the most room for the titles of worlds


def is_drawable(ancestry: Ancestry) -> bool:
    edges = len(ancestry.directed) + len(ancestry.bidirected)
    return 0 < len(ancestry.responses) <= MAX_RESPONSES and edges <= MAX_EDGES


class AncestryFigure:
    """A world is the list of its settings. The actual world, which has none, comes first."""

    def __init__(self, ancestry: Ancestry) -> None:
        self.responses = responses = ancestry.responses
        self.index = {response: number for number, response in enumerate(responses)}
        named = {str(r.world): r.world for r in sorted(responses, key=lambda r: r.world is not None)}
        self.worlds = list(map(_settings, named.values()))
        widest = max((text_width(f"do({setting or '…'})") for world in self.worlds for setting in world), default=0)
        self.gutter = min(max(_GUTTER[0], round(_TITLE * widest) + 4), _GUTTER[1])
        band = {name: number for number, name in enumerate(named)}
        column = _columns(ancestry)
        links = [Link(self.index[a], self.index[b], False) for a, b in ancestry.directed]
        links += [Link(self.index[a], self.index[b], True) for a, b in ancestry.bidirected]
        self.layout, self.bands = lay_out_in_bands(
            list(map(_pill, responses)),
            links,
            [(band[str(response.world)], column[response.variable]) for response in responses],
            self.gutter,
        )


def _settings(world: Notation | None) -> list[Notation | None]:
    """None stands for the middle of a long list."""
    if world is None or not isinstance(world.subject, tuple):
        return []
    settings: list[Notation | None] = [Notation((slot,), world.scope) for slot in world.subject]
    return settings if len(settings) <= _SETTINGS else ends(settings, None)


def _columns(ancestry: Ancestry) -> dict[str, int]:
    """Each variable stands just before its first effect, so that arrows are short and run from left to right."""
    effects: dict[str, list[str]] = {response.variable: [] for response in ancestry.responses}
    for cause, effect in ancestry.directed:
        effects[cause.variable].append(effect.variable)
    columns: dict[str, int] = {}
    for variable in TopologicalSorter(effects).static_order():
        columns[variable] = min((columns[effect] for effect in effects[variable]), default=1) - 1
    return columns


def _pill(response: Response) -> Pill:
    name, term = text_width(response.variable), phrase_text(response.term)
    width = name + _SUBSCRIPT * max(0, text_width(term) - name - text_width("[]"))
    return Pill((term,), min(_WIDEST, max(DIAMETER, round(width) + 22)), DIAMETER)
