"""Measurements as Markdown."""

from __future__ import annotations

import os
import platform
import sys
from collections.abc import Iterable, Sequence
from importlib.metadata import version
from pathlib import Path

from benchmarks.harness import Measurement


def table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """A table with its first column on the left and the rest on the right. Rows show on stderr as they are made."""
    lines = [_row(header), "|---|" + "--:|" * (len(header) - 1)]
    for row in rows:
        lines.append(_row(row))
        if sys.stderr.isatty():
            print(lines[-1], file=sys.stderr)
    return "\n".join([f"**{title}**", "", *lines])


def _row(cells: Sequence[str]) -> str:
    return f"| {' | '.join(cells)} |"


def number(value: float) -> str:
    """
    >>> number(0.0123), number(2.345), number(12345.6)
    ('0.01', '2.3', '12,346')
    """
    return f"{value:,.{2 if value < 1 else 1 if value < 10 else 0}f}"


def milliseconds(found: Measurement) -> str:
    return found.failure or number(1000 * found.figures["seconds"])


def figure(found: Measurement, name: str, unit: float = 1) -> str:
    """One of the figures, in multiples of `unit`."""
    if found.failure:
        return "–"
    return f"{found.figures[name]:,.0f}" if unit == 1 else number(found.figures[name] / unit)


def ratio(top: Measurement, bottom: Measurement) -> str:
    """How many times as long the first took as the second."""
    if bottom.failure or (top.failure and not top.exceeded):
        return "–"
    return (
        "> " * bool(top.exceeded) + number((top.exceeded or top.figures["seconds"]) / bottom.figures["seconds"]) + "×"
    )


def setting(*packages: str) -> str:
    """The machine, and the versions that were measured."""
    machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}"
    return f"Measured on {', '.join([machine, *(f'{name} {version(name)}' for name in packages)])}."


def markers(suite: str) -> tuple[str, str]:
    return f"<!-- {suite} -->", f"<!-- /{suite} -->"


def rewrite(page: Path, suite: str, tables: Sequence[str]) -> None:
    """Replace what stands between a suite's markers."""
    start, end = markers(suite)
    before, rest = page.read_text(encoding="utf-8").split(start)
    page.write_text("\n\n".join([before + start, *tables, end + rest.split(end)[1]]), encoding="utf-8")
