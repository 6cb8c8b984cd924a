"""What a still drawing is made of. A point is a complex number of pixels, with y growing downwards."""

from __future__ import annotations

from typing import NamedTuple

from causalwidgets.graph.layout.shapes import FONT_SIZE, Pill

INK, PAPER = "222222", "ffffff"


class Style(NamedTuple):
    stroke: str | None = None
    fill: str | None = None
    width: float = 1.1
    dashes: tuple[float, ...] = ()
    rounded: bool = False  # at ends and corners


class Path(NamedTuple):
    """A straight line through two points, a quadratic curve by three, or a `closed` polygon."""

    points: tuple[complex, ...]
    closed: bool = False


class Box(NamedTuple):
    centre: complex
    width: float
    height: float
    radius: float

    @classmethod
    def around(cls, pill: Pill, grow: float = 0) -> Box:
        return cls(pill.centre, pill.width + 2 * grow, pill.height + 2 * grow, pill.height / 2 + grow)

    @property
    def corners(self) -> tuple[complex, complex]:
        half = complex(self.width, self.height) / 2
        return self.centre - half, self.centre + half


class Label(NamedTuple):
    """One line of mathematics, which is set smaller if it is wider than its `room`."""

    at: complex  # the middle of the line, or its start if it is set `flush` left
    tex: str
    room: float
    colour: str = INK
    size: float = FONT_SIZE
    flush: bool = False
    name: str | None = None  # the same as plain text, where it is a variable's name

    @property
    def baseline(self) -> complex:
        return self.at + 0.32j * self.size


class Picture(NamedTuple):
    """The shapes in the order of painting, and the labels over them."""

    corner: complex
    width: int
    height: int
    shapes: list[tuple[Style, Path | Box]]
    labels: list[Label]


def decimal(value: float, places: int = 1) -> str:
    return f"{value:z.{places}f}".rstrip("0").removesuffix(".")
