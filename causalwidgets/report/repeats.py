"""A report may give its estimates both as a plot and as a table, since plain text has no plots. A page needs one."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from causalwidgets.report.blocks import Block, Plot, Table


def plotted(blocks: Sequence[Block]) -> list[Block]:
    """Without the tables that repeat a plot. Their numbers, as they were rounded, become its captions."""
    kept = list(blocks)
    for place, plot, table in reversed(_pairs(blocks)):
        captions = [f"{value} [{ends.replace(' to ', ', ')}]" for *_, value, ends in table.rows]
        kept[place : place + 2] = [plot._replace(title=table.title, captions=captions)]
    return kept


def tabulated(blocks: Sequence[Block]) -> list[Block]:
    """Without the plots that repeat a table."""
    repeated = {place for place, _, _ in _pairs(blocks)}
    return [block for place, block in enumerate(blocks) if place not in repeated]


def _pairs(blocks: Sequence[Block]) -> list[tuple[int, Plot, Table]]:
    return [
        (place, plot, table)
        for place, (plot, table) in enumerate(pairwise(blocks))
        if isinstance(plot, Plot) and isinstance(table, Table)
        if list(table.header[-2:-1]) == ["estimate"] and len(table.rows) == len(plot.intervals)
    ]
