"""A report as JSON data, inside a versioned output."""

from __future__ import annotations

from typing import Any

from causalwidgets.report.blocks import Block, Interval, Plot, Report, Table
from causalwidgets.report.plot import axis, captions, finite

Data = dict[str, Any]


def report_data(report: Report) -> Data:
    return {"heading": report.heading, "lead": report.lead, "blocks": [_data(block) for block in report.blocks]}


def read_report(data: Data) -> Report:
    return Report(str(data["heading"]), str(data["lead"]), [_read(block) for block in data["blocks"]])


def _data(block: Block) -> str | Data:
    if isinstance(block, str):
        return block
    if isinstance(block, Table):
        return {"title": block.title, "header": list(block.header), "rows": [list(row) for row in block.rows]}
    scale = axis(block)
    # JSON has no infinity, so the ends are text. `at` has their places along the axis, from 0 to 1.
    intervals = [
        {
            "label": each.label,
            "values": [repr(float(value)) for value in each[1:] if value is not None],
            "caption": caption,
            "at": [scale.place(value) for value in finite(each, scale)],
        }
        for each, caption in zip(block.intervals, captions(block), strict=True)
    ]
    return {
        "title": block.title,
        "intervals": intervals,
        "span": block.span and [repr(float(end)) for end in block.span],
        "reference": None if block.reference is None else [float(block.reference), scale.place(block.reference)],
        "ticks": [{"label": label, "at": at} for label, at in scale.ticks],
    }


def _read(data: str | Data) -> Block:
    if isinstance(data, str):
        return data
    if "rows" in data:
        header = list(map(str, data["header"]))
        rows = [[str(cell) for cell, _ in zip(row, header, strict=True)] for row in data["rows"]]
        return Table(str(data["title"]), header, rows)
    intervals = [Interval(str(each["label"]), *map(float, each["values"])) for each in data["intervals"]]
    span = data["span"] and (float(data["span"][0]), float(data["span"][1]))
    return Plot(str(data["title"]), intervals, span, data["reference"] and float(data["reference"][0]))
