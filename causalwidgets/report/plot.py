"""A plot of intervals: its axis, which the card shares, and its still picture."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from html import escape
from typing import NamedTuple

from causalwidgets.report.blocks import Interval, Plot

_NOT_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")
_TRACK, _ROW, _CHARACTER = 360, 28, 7  # pixels
_INK, _QUIET, _BAR = "#222", "#666", "#0069a8"


class Axis(NamedTuple):
    low: float
    high: float
    step: float

    def place(self, value: float) -> float:
        """How far along the axis a value is, from 0 to 1."""
        return round((float(value) - self.low) / (self.high - self.low), 5)

    @property
    def ticks(self) -> list[tuple[str, float]]:
        values = [self.low + i * self.step for i in range(round((self.high - self.low) / self.step) + 1)]
        return [(_number(round(value / self.step) * self.step, 10), self.place(value)) for value in values]


def axis(plot: Plot) -> Axis:
    """An axis with round ends, which covers all that the plot has."""
    given = [*(plot.span or ()), plot.reference, *(value for each in plot.intervals for value in each[1:])]
    values = [float(value) for value in given if value is not None and math.isfinite(value)] or [0.0]
    low, high = min(values), max(values)
    if high - low <= 1e-9 * max(abs(low), abs(high)):
        margin = abs(low) / 2 or 1
        low, high = low - margin, high + margin
    power = 10.0 ** math.floor(math.log10((high - low) / 5))
    step = next(power * by for by in (1, 2, 5, 10, 20) if power * by * 5.001 >= high - low)
    return Axis(math.floor(low / step + 1e-9) * step, math.ceil(high / step - 1e-9) * step, step)


def finite(interval: Interval, scale: Axis) -> list[float]:
    """The two ends and any point. An end that is infinite or unknown goes to the end of the axis."""
    low = interval.low if math.isfinite(interval.low) else scale.low
    high = interval.high if math.isfinite(interval.high) else scale.high
    return [low, high] + ([interval.point] if interval.point is not None and math.isfinite(interval.point) else [])


def caption(interval: Interval) -> str:
    """The numbers, to the place of the larger end's fourth digit, or further where the ends are that close.

    >>> caption(Interval("", -0.19462, 0.00539))
    '[−0.1946, 0.0054]'
    """
    sizes = [abs(float(end)) for end in (interval.low, interval.high) if end and math.isfinite(end)]
    width = float(interval.high - interval.low)
    places = 3 - math.floor(math.log10(max(sizes, default=1)))
    if 1e-9 * max(sizes, default=1) < width < math.inf:
        places = max(places, 1 - math.floor(math.log10(width)))
    low, high, *point = (_number(round(float(v), max(places, 0)), 12) for v in interval[1:] if v is not None)
    return low if low == high and point in ([], [low]) else " ".join([*point, f"[{low}, {high}]"])


def captions(plot: Plot) -> Sequence[str]:
    return plot.captions or [caption(each) for each in plot.intervals]


def picture(plot: Plot) -> tuple[str, int]:
    """A self-contained SVG document and its width. It is ink on white, which is legible on a page of any colour."""
    scale, texts = axis(plot), captions(plot)
    left = 28 + _CHARACTER * max((len(each.label) for each in plot.intervals), default=0)
    width = left + _TRACK + 32 + _CHARACTER * max(map(len, texts), default=0)
    title = "" if all(each.label == plot.title for each in plot.intervals) else plot.title
    width = max(width, 24 + _CHARACTER * len(title))
    top = 32 if title else 8
    base = top + _ROW * len(plot.intervals) + 4
    height = base + 28

    def x(at: float) -> float:
        return round(left + _TRACK * at, 1)

    parts = [_label(12, 21, title, "start"), f'<path d="M{left} {base}h{_TRACK}" stroke="{_QUIET}"/>']
    for label, at in scale.ticks:
        parts += [f'<path d="M{x(at)} {base}v4" stroke="{_QUIET}"/>', _label(x(at), base + 18, label, "middle")]
    if plot.reference is not None:
        line = f"M{x(scale.place(plot.reference))} {top}V{base}"
        parts.append(f'<path d="{line}" stroke="{_QUIET}" stroke-dasharray="3 3"/>')
    for row, (each, text) in enumerate(zip(plot.intervals, texts, strict=True)):
        y = top + _ROW * row + _ROW // 2
        low, high, *point = (x(scale.place(value)) for value in finite(each, scale))
        parts += [_label(left - 16, y + 4, each.label, "end"), _label(left + _TRACK + 20, y + 4, text, "start")]
        parts.append(f'<path d="M{low} {y}H{high}" stroke="{_BAR}" stroke-opacity=".4" stroke-width="8"/>')
        parts.append(f'<path d="M{low} {y - 7}v14M{high} {y - 7}v14" stroke="{_BAR}" stroke-width="2"/>')
        parts += [f'<circle cx="{at}" cy="{y}" r="4.5" fill="{_BAR}"/>' for at in point]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}"'
        f' font-family="Helvetica,Arial,sans-serif" font-size="12" fill="{_INK}">'
        f'<rect width="100%" height="100%" rx="6" fill="#fff"/>{"".join(parts)}</svg>'
    ), width


def xml_text(text: str) -> str:
    return escape(_NOT_XML.sub(" ", text))


def _label(x: float, y: float, text: str, anchor: str) -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{xml_text(text)}</text>'


def _number(value: float, digits: int) -> str:
    return re.sub("^-", "−", f"{value + 0.0:.{digits}g}")
