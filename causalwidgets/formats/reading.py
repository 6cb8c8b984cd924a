"""Read a diagram in any format."""

from __future__ import annotations

from os import PathLike
from pathlib import Path

from causalwidgets.graph.diagram import Diagram
from causalwidgets.syntax.cell import read_diagram


def read(path: str | PathLike[str], format: str | None = None) -> Diagram:
    return parse(Path(path).read_text(encoding="utf-8-sig"), format)


def parse(text: str, format: str | None = None) -> Diagram:
    return read_diagram(text)


def split(text: str) -> tuple[Diagram, str] | None:
    return None
