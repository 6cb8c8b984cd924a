"""A figure, or a step on it, as a picture's file."""

from __future__ import annotations

from causalwidgets.derivation.step import Step
from causalwidgets.errors import CausalError
from causalwidgets.render import svg
from causalwidgets.render.exports import tikz
from causalwidgets.render.figure import Figure
from causalwidgets.render.picture.scene import paint


def picture_file(figure: Figure, step: Step | None, name: str) -> str | bytes:
    """`name` is "tikz", "svg" or "png"."""
    if name == "tikz" and (count := len(figure.diagram.nodes)) > tikz.MAX_NODES:
        raise CausalError(f"The graph has {count:,} nodes, and TikZ takes {tikz.MAX_NODES}. Export SVG.")
    picture = paint(figure, step)
    if name == "png":
        from causalwidgets.render.exports.png import png

        return png(picture)
    return tikz.tikz(picture) if name == "tikz" else svg.document(picture)
