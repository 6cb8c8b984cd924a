"""A layout in horizontal bands, each with room for a title at its left."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from causalwidgets.graph.layout.shapes import DIAMETER, Pill

_COLUMN_GAP, _ROW_GAP, _BAND_GAP = 52, 34, 6
_PAD = 28  # between a band's border and its nodes


class Band(NamedTuple):
    top: int
    width: int
    height: int


def place_banded(pills: Sequence[Pill], cells: Sequence[tuple[int, int]], gutter: int) -> list[Band]:
    """Centre each pill in its (band, column). Those that share one are stacked. Titles run from x = 0 to `gutter`.

    >>> pills = [Pill((), 40, 40) for _ in range(3)]
    >>> place_banded(pills, [(0, 0), (1, 0), (1, 1)], 0), [pill.centre for pill in pills]
    ([Band(top=0, width=188, height=96), Band(top=102, width=188, height=96)], [(48+48j), (48+150j), (140+150j)])
    """
    widths: dict[int, int] = {}
    stacks: dict[int, dict[int, list[Pill]]] = {}
    for pill, (band, column) in zip(pills, cells, strict=True):
        widths[column] = max(widths.get(column, 0), pill.width)
        stacks.setdefault(band, {}).setdefault(column, []).append(pill)
    left, middles = gutter + _PAD, {}
    for column in sorted(widths):
        middles[column] = left + widths[column] // 2
        left += widths[column] + _COLUMN_GAP
    width = left - _COLUMN_GAP + _PAD

    bands: list[Band] = []
    top, pitch = 0, DIAMETER + _ROW_GAP
    for _, columns in sorted(stacks.items()):
        rows = max(map(len, columns.values()))
        for column, stack in columns.items():
            first = top + _PAD + (DIAMETER + (rows - len(stack)) * pitch) // 2
            for row, pill in enumerate(stack):
                pill.centre = complex(middles[column], first + row * pitch)
        bands.append(Band(top, width, rows * pitch - _ROW_GAP + 2 * _PAD))
        top += bands[-1].height + _BAND_GAP
    return bands
