"""The blocks of a report."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple


class Table(NamedTuple):
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]


class Interval(NamedTuple):
    label: str
    low: float
    high: float
    point: float | None = None


class Plot(NamedTuple):
    """Intervals along one axis, which covers `span` too. `reference` marks the value that means no effect."""

    title: str
    intervals: Sequence[Interval]
    span: tuple[float, float] | None = None
    reference: float | None = None
    captions: Sequence[str] = ()  # each interval's numbers in print, where they are not to be rounded afresh


Block = str | Table | Plot  # a string is a paragraph


class Report(NamedTuple):
    heading: str  # the finding itself, in a few words
    lead: str = ""  # goes on from the heading
    blocks: Sequence[Block] = ()
