"""A still drawing as a PNG: its SVG, rasterised by resvg with the fonts that come with this package."""

from __future__ import annotations

from functools import cache
from pathlib import Path
from unicodedata import category

from resvg_py import svg_to_bytes

from causalwidgets.errors import CausalError
from causalwidgets.render.picture.marks import Label, Picture
from causalwidgets.render.svg import document

_ZOOM = 4  # 460 dots an inch, where names are printed in 10-point type
_MOST_PIXELS, _LONGEST = 40_000_000, 30_000
_FONTS = str(Path(__file__).with_name("fonts"))


def png(picture: Picture) -> bytes:
    for character in dict.fromkeys("".join(label.tex for label in picture.labels)):
        if not character.isascii() and category(character)[0] in "LNPS" and _alone(character) == _alone("\U0010fffd"):
            raise CausalError(
                f"No font on this computer has the character {character}, so a PNG would show a box in its place. "
                "Install a font that has it, such as Noto, or export SVG."
            )
    zoom = min(_ZOOM, (_MOST_PIXELS / picture.width / picture.height) ** 0.5, _LONGEST / max(picture[1:3]))
    if zoom < 0.5:
        raise CausalError("This graph is too large for a PNG in which its names can be read. Export SVG.")
    return _rasterise(picture, zoom)


@cache
def _alone(character: str) -> bytes:
    return _rasterise(Picture(0j, 40, 40, [], [Label(20 + 20j, "", 40, name=character)]), 1)


def _rasterise(picture: Picture, zoom: float) -> bytes:
    return svg_to_bytes(document(picture), background="#fff", zoom=zoom, font_dirs=[_FONTS])
