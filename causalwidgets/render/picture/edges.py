"""The strokes of an edge: its line, its arrowheads, and the slashes that cut it."""

from __future__ import annotations

import cmath

from causalwidgets.graph.layout.shapes import Pill, control_point, point_on
from causalwidgets.render.picture.marks import Path

_HEAD = 9  # an arrowhead's length


def edge(tail: Pill, head: Pill, bend: float, bidirected: bool) -> tuple[Path, list[Path]]:
    """The part of the curve between the pills, and its arrowheads."""
    start, end = tail.centre, head.centre
    first = _leaving(tail, end, bend, _HEAD * bidirected)
    last = 1 - _leaving(head, start, -bend, _HEAD)
    line = _part(start, end, bend, first, last)
    tips = [_arrowhead(line.points[-1], _outside(head, start, -bend, 1))]
    if bidirected:
        tips.append(_arrowhead(line.points[0], _outside(tail, end, bend, 1)))
    return line, tips


def link(a: Pill, b: Pill, bend: float) -> Path:
    """The curve between two pills, with no arrowheads."""
    return _part(a.centre, b.centre, bend, _leaving(a, b.centre, bend, 3), 1 - _leaving(b, a.centre, -bend, 3))


def middle(line: Path) -> complex:
    points = line.points
    return (points[0] + points[-1]) / 2 if len(points) == 2 else (points[0] + 2 * points[1] + points[2]) / 4


def _part(start: complex, end: complex, bend: float, first: float, last: float) -> Path:
    a, b = point_on(start, end, bend, first), point_on(start, end, bend, last)
    if not bend:
        return Path((a, b))
    pull = control_point(start, end, bend)
    control = (1 - first) * (1 - last) * start + (first + last - 2 * first * last) * pull + first * last * end
    return Path((a, control, b))


def slashes(near: Pill, far: Pill, bend: float) -> list[Path]:
    """Two strokes across the curve that runs from one pill to another, close to the first."""
    reach = min(32, (near.distance(far.centre) - far.width / 2) / 2 + 4)
    at, beyond = (_outside(near, far.centre, bend, max(reach, 4) + more) for more in (0, 4))
    unit = cmath.rect(1, cmath.phase(beyond - at))
    return [Path((at + unit * (along - 2 + 6j), at + unit * (along + 2 - 6j))) for along in (-2.5, 2.5)]


def _outside(pill: Pill, end: complex, bend: float, distance: float) -> complex:
    return point_on(pill.centre, end, bend, _leaving(pill, end, bend, distance))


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


def _arrowhead(base: complex, tip: complex) -> Path:
    unit = cmath.rect(1, cmath.phase(tip - base))
    corners = (0, complex(-_HEAD - 1, 3.6), 1.5 - _HEAD, complex(-_HEAD - 1, -3.6))
    return Path(tuple(tip + unit * corner for corner in corners), closed=True)
