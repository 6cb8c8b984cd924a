"""What the readers of line-based formats share."""

from __future__ import annotations

import re
import warnings

from causalwidgets.errors import LINE_BREAK

NUMBER = r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?"
POINT = rf"{NUMBER},{NUMBER}"
_COMMENT = re.compile(r"#|//")


def lines_of(text: str) -> list[str]:
    return LINE_BREAK.split(text.replace("\r\n", "\n"))


def numbered(text: str) -> list[tuple[int, str]]:
    """The lines that are neither blank nor comments, stripped, each with its number."""
    stripped = enumerate(map(str.strip, lines_of(text)), 1)
    return [(number, line) for number, line in stripped if line and not _COMMENT.match(line)]


def point(text: str | None) -> tuple[float, float] | None:
    """The position in a match of `POINT`."""
    if not text:
        return None
    x, y = text.split(",")
    return float(x), float(y)


def left_out(what: str, advice: str = "") -> None:
    """Tell the user of something in a file that a diagram has no place for."""
    warnings.warn(f"Not read into the graph: {what}. {advice}".rstrip(), stacklevel=2)
