"""A still drawing, as a self-contained SVG document."""

from __future__ import annotations

import cmath

from causalwidgets.graph.layout import Layout
from causalwidgets.graph.layout.shapes import FONT_SIZE, LINE_HEIGHT, Link, Pill, control_point, point_on
from causalwidgets.render.figure import Figure
from causalwidgets.report.plot import xml_text

_MARGIN = 10
_HEAD = 9  # an arrowhead's length
_INK = "#222"
_ROLES = {"treatment": ' stroke-width="2.4"', "evidence": ' fill="#d9d9d9"'}
_RING = 2.6  # how far inside an outcome's outline its second ring is


def size(figure: Figure) -> tuple[int, int]:
    """The drawing's width and height in pixels."""
    low, high = figure.layout.bounds()
    return round(high.real - low.real) + 2 * _MARGIN, round(high.imag - low.imag) + 2 * _MARGIN


def draw(figure: Figure) -> str:
    """Ink on white, which is legible on a page of any colour."""
    layout = figure.layout
    corner = layout.bounds()[0] - complex(_MARGIN, _MARGIN)
    width, height = size(figure)
    solid: list[str] = []
    dashed: list[str] = []
    heads: list[str] = []
    for link, bend in zip(layout.links, layout.bends, strict=True):
        line, tips = _edge(layout, link, bend)
        (dashed if link.bidirected else solid).append(line)
        heads += tips
    named = list(zip(figure.diagram.nodes, layout.pills, strict=True))
    outlines = (_outline(pill, figure.roles.get(name), name in figure.latent) for name, pill in named)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"'
        f' viewBox="{_pair(corner)} {width} {height}">'
        f'<rect {_at(corner)} width="{width}" height="{height}" rx="6" fill="#fff"/>'
        f'<g fill="none" stroke="{_INK}" stroke-width="1.1">'
        f'<path d="{"".join(solid)}"/><path stroke-dasharray="5 4" d="{"".join(dashed)}"/>'
        f'<g fill="#fff">{"".join(outlines)}</g></g>'
        f'<g fill="{_INK}" font-family="Times New Roman,Liberation Serif,Times,serif" font-size="{FONT_SIZE}"'
        f' font-style="italic" text-anchor="middle">'
        f'<path d="{"".join(heads)}"/>{"".join(map(_label, layout.pills))}</g></svg>'
    )


def _edge(layout: Layout, link: Link, bend: float) -> tuple[str, list[str]]:
    """Path data for the part of the curve between the pills, and for its arrowheads."""
    tail, head = layout.pills[link.tail], layout.pills[link.head]
    start, end = tail.centre, head.centre
    first = _leaving(tail, end, bend, _HEAD if link.bidirected else 0)
    last = 1 - _leaving(head, start, -bend, _HEAD)
    a, b = point_on(start, end, bend, first), point_on(start, end, bend, last)
    tips = [_arrowhead(b, point_on(end, start, -bend, _leaving(head, start, -bend, 1)))]
    if link.bidirected:
        tips.append(_arrowhead(a, point_on(start, end, bend, _leaving(tail, end, bend, 1))))
    if not bend:
        return f"M{_pair(a)}L{_pair(b)}", tips
    pull = control_point(start, end, bend)
    control = (1 - first) * (1 - last) * start + (first + last - 2 * first * last) * pull + first * last * end
    return f"M{_pair(a)}Q{_pair(control)} {_pair(b)}", tips


def _leaving(pill: Pill, end: complex, bend: float, distance: float) -> float:
    """Where along a curve from a pill's centre it is this far outside the pill."""
    inside, outside = 0.0, min(1.0, 2 * (pill.width + distance) / abs(end - pill.centre))
    for _ in range(10):
        middle = (inside + outside) / 2
        if pill.distance(point_on(pill.centre, end, bend, middle)) < distance:
            inside = middle
        else:
            outside = middle
    return outside


def _arrowhead(base: complex, tip: complex) -> str:
    unit = cmath.rect(1, cmath.phase(tip - base))
    corners = (complex(-_HEAD - 1, 3.6), complex(1.5 - _HEAD, 0), complex(-_HEAD - 1, -3.6))
    return f"M{_pair(tip)} {' '.join(_pair(tip + unit * corner) for corner in corners)}z"


def _outline(pill: Pill, role: str | None, latent: bool) -> str:
    outline = _ring(pill, 0, _ROLES.get(role or "", "") + ' stroke-dasharray="3 2.5"' * latent)
    return outline + _ring(pill, _RING) if role == "outcome" else outline


def _ring(pill: Pill, inset: float, style: str = "") -> str:
    width, height = pill.width - 2 * inset, pill.height - 2 * inset
    corner = pill.centre - complex(width, height) / 2
    return f'<rect {_at(corner)} width="{width:g}" height="{height:g}" rx="{height / 2:g}"{style}/>'


def _label(pill: Pill) -> str:
    baseline = pill.centre + 1j * (0.32 * FONT_SIZE - LINE_HEIGHT * (len(pill.lines) - 1) / 2)
    return "".join(
        f"<text {_at(baseline + 1j * LINE_HEIGHT * number)}>{xml_text(line)}</text>"
        for number, line in enumerate(pill.lines)
    )


def _number(value: float) -> str:
    return f"{value:.1f}".removesuffix(".0")


def _pair(point: complex) -> str:
    return f"{_number(point.real)} {_number(point.imag)}"


def _at(point: complex) -> str:
    return f'x="{_number(point.real)}" y="{_number(point.imag)}"'
