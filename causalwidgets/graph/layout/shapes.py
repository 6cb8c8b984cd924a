"""Nodes as pills, and edges as curves. A point is a complex number of pixels, with y growing downwards."""

from __future__ import annotations

import textwrap
import unicodedata
from dataclasses import dataclass
from typing import NamedTuple

FONT_SIZE = 16
LINE_HEIGHT = 18
DIAMETER = 40  # of a node with a short name
_LINE_WIDTH = 125  # a name wider than this wraps
_ADVANCES = {
    **dict.fromkeys(map(chr, range(128)), 8.2),
    **dict.fromkeys("ABCDEFGHKLNOPQRSTUVXYZ#&+<=>w", 11.8),
    **dict.fromkeys("MWm%@", 14.5),
    **dict.fromkeys("fijlrtIJ !\"'(),-.:;[]|", 5.6),
}


class Link(NamedTuple):
    """An edge between numbered nodes."""

    tail: int
    head: int
    bidirected: bool


@dataclass(slots=True)
class Pill:
    """A node's outline, never taller than it is wide, and the lines of its name."""

    lines: tuple[str, ...]
    width: int
    height: int
    centre: complex = 0j

    def distance(self, point: complex) -> float:
        """How far a point is outside the outline; negative inside."""
        offset = point - self.centre
        return abs(complex(max(abs(offset.real) - (self.width - self.height) / 2, 0), offset.imag)) - self.height / 2


def pill_for(name: str) -> Pill:
    """The smallest outline that holds a name in serif type, wrapped if it is long.

    >>> pill_for("X").width, pill_for("systolic blood pressure").lines
    (40, ('systolic blood', 'pressure'))
    """
    lines, width = [name], text_width(name)
    if width > _LINE_WIDTH:
        # A very long name grows both ways, so that it stays a pill.
        limit = max(_LINE_WIDTH, (3 * LINE_HEIGHT * width) ** 0.5)
        columns = max(1, round(len(name) * limit / width))
        spaced = textwrap.wrap(name.replace("_", "_\t"), columns, expand_tabs=False, replace_whitespace=False)
        lines = [line.replace("\t", "") for line in spaced] or lines
        if width < 1.4 * limit and min(map(len, lines)) < 4:
            lines = [name]
        width = max(map(text_width, lines))
    height = max(DIAMETER, LINE_HEIGHT * len(lines) + 14)
    padding = 18 if len(lines) == 1 else 0.62 * height
    return Pill(tuple(lines), max(height, round(width + padding)), height)


def text_width(text: str) -> float:
    """A slight overestimate of the pixels that text takes in the common serif faces."""
    return sum(_ADVANCES.get(character) or _advance(character) for character in text)


def _advance(character: str) -> float:
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0
    if unicodedata.east_asian_width(character) in "WF":
        return 16.5 if character.isalpha() else 20
    return 12.5 if character.isupper() else 9.5


def control_point(start: complex, end: complex, bend: float) -> complex:
    """The control point of an edge's quadratic curve. From left to right, a negative bend arches upwards."""
    return start + (end - start) * complex(0.5, bend)


def point_on(start: complex, end: complex, bend: float, t: float) -> complex:
    """The point of an edge's curve at `t`, which runs from 0 to 1."""
    return start + (end - start) * complex(t, 2 * bend * t * (1 - t))


def bounds(pills: list[Pill], links: list[Link], bends: list[float]) -> tuple[complex, complex]:
    """The top left and bottom right corners of a drawing, arcs included."""
    xs = [pill.centre.real + side * pill.width for pill in pills for side in (-0.5, 0.5)] or [0]
    ys = [pill.centre.imag + side * pill.height for pill in pills for side in (-0.5, 0.5)] or [0]
    for link, bend in zip(links, bends, strict=True):
        if bend:
            start, end = pills[link.tail].centre, pills[link.head].centre
            control = control_point(start, end, bend)
            for values, a, b, c in ((xs, start.real, control.real, end.real), (ys, start.imag, control.imag, end.imag)):
                if (b - a) * (b - c) > 0:
                    values.append((a * c - b * b) / (a - 2 * b + c))
    return complex(min(xs), min(ys)), complex(max(xs), max(ys))
