"""A still drawing as a TikZ picture."""

from __future__ import annotations

from causalwidgets.graph.layout.shapes import FONT_SIZE
from causalwidgets.render.exports.tex import MACROS, portable
from causalwidgets.render.picture.marks import Box, Label, Path, Picture, Style, decimal

MAX_NODES = 300  # past this, TeX may run out of memory
_POINTS = 10 / FONT_SIZE  # to a pixel, which sets names in 10-point type
_WIDEST, _TALLEST = 2000, 480  # points; the width is then fitted to the line


def tikz(picture: Picture) -> str:
    return f"% Needs the packages tikz and amsmath, and fontenc with T1.\n{MACROS}\n{environment(picture)}\n"


def environment(picture: Picture) -> str:
    unit = min(_POINTS, _WIDEST / picture.width, _TALLEST / picture.height)
    writer = _Writer(picture.corner, unit)
    body = [writer.shape(*each) for each in picture.shapes] + [writer.label(each) for each in picture.labels]
    return "\n".join(
        [
            r"\cwfit{\linewidth}{\begin{tikzpicture}[x=1pt, y=-1pt, inner sep=0pt, font=\fontsize{10}{12}\selectfont]",
            *(rf"\definecolor{{{name}}}{{HTML}}{{{colour.upper()}}}" for colour, name in writer.colours.items()),
            rf"\useasboundingbox (0,0) rectangle {writer.point(picture.corner + complex(*picture[1:3]))};",
            *body,
            r"\end{tikzpicture}}",
        ]
    )


class _Writer:
    def __init__(self, origin: complex, unit: float) -> None:
        self.origin = origin
        self.unit = unit
        self.colours: dict[str, str] = {}

    def colour(self, colour: str) -> str:
        return self.colours.setdefault(colour, f"cw{len(self.colours)}")

    def length(self, pixels: float) -> str:
        return f"{decimal(pixels * self.unit, 2)}pt"

    def point(self, point: complex) -> str:
        point = (point - self.origin) * self.unit
        return f"({decimal(point.real, 2)},{decimal(point.imag, 2)})"

    def shape(self, style: Style, shape: Path | Box) -> str:
        look = [f"fill={self.colour(style.fill)}"] if style.fill else []
        if style.stroke:
            look += [f"draw={self.colour(style.stroke)}", f"line width={self.length(style.width)}"]
        if style.dashes:
            look.append("dash pattern=on {} off {}".format(*map(self.length, style.dashes)))
        look += ["line cap=round", "line join=round"] * style.rounded
        if isinstance(shape, Box):
            look.append(f"rounded corners={self.length(shape.radius - 0.05)}")
            route = " rectangle ".join(map(self.point, shape.corners))
        elif shape.closed or len(shape.points) == 2:
            route = " -- ".join([*map(self.point, shape.points), *["cycle"] * shape.closed])
        else:
            a, pull, b = shape.points
            cubic = a, (a + 2 * pull) / 3, (b + 2 * pull) / 3, b
            route = "{} .. controls {} and {} .. {}".format(*map(self.point, cubic))
        return rf"\path[{', '.join(look)}] {route};"

    def label(self, label: Label) -> str:
        scale = label.size * self.unit / 10
        look = [f"anchor=base{' west' * label.flush}", f"text={self.colour(label.colour)}"]
        look += [f"scale={decimal(scale, 3)}"] * (scale != 1)
        text = rf"\cwfit{{{self.length(label.room / scale)}}}{{${portable(label.tex)}$}}"
        return rf"\node[{', '.join(look)}] at {self.point(label.baseline)} {{{text}}};"
