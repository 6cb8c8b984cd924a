"""Read a diagram in any format, from a file, a string or a paste into a cell."""

from __future__ import annotations

import re
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import Protocol, cast

from causalwidgets.errors import CausalError
from causalwidgets.formats import pastes, spreadsheets, typed
from causalwidgets.formats.lines import lines_of
from causalwidgets.graph.diagram import Diagram
from causalwidgets.syntax.cell import read_diagram
from causalwidgets.syntax.tokens import MAX_CHARACTERS, clip

# Each format's module, in the order in which they are tried.
FORMATS = {
    "graphml": "graphml",
    "gml": "gml",
    "dot": "dot",
    "tetrad": "tetrad",
    "fusion": "fusion",
    "bnlearn": "bnlearn",
    "dagitty": "dagitty",
    "dagitty-old": "dagitty_old",
    "csv": "spreadsheets",
}
_FENCE = re.compile(r"\s*```\w*\s*")


class _Reader(Protocol):
    def recognises(self, text: str) -> bool: ...
    def read(self, text: str) -> Diagram: ...


def read(path: str | PathLike[str], format: str | None = None) -> Diagram:  # noqa: A002
    """Read a file of UTF-8 text."""
    if not isinstance(path, str | PathLike):
        raise CausalError(f"The path must be a string or a Path, not {type(path).__name__}.")
    name = clip(repr(str(path)), 200)
    try:
        with Path(path).expanduser().open(encoding="utf-8-sig") as file:
            text = file.read(MAX_CHARACTERS + 1)
    except UnicodeDecodeError:
        raise CausalError(f'{name} is not UTF-8 text. Save it as UTF-8 (in Excel, as "CSV UTF-8").') from None
    except (OSError, ValueError, RuntimeError) as error:
        advice = " For a graph's text, use Graph.parse." if re.search(r"->|\n", str(path)) else ""
        raise CausalError(f"Cannot open {name}: {getattr(error, 'strerror', None) or error}.{advice}") from None
    return parse(text, format)


def parse(text: str, format: str | None = None) -> Diagram:  # noqa: A002
    """Read a graph in one of `FORMATS`, which is told from the content unless it is named.

    >>> parse("[X][Y|X]").directed == parse("from,to\\nX,Y").directed == parse("X -> Y").directed
    True
    """
    if format is not None and not (isinstance(format, str) and format.lower() in FORMATS):
        raise CausalError(f"Unknown format {clip(repr(format))}. The formats are {', '.join(sorted(FORMATS))}.")
    if format is None and len(text) <= MAX_CHARACTERS and typed.starts_typed(text):
        return _reader("dagitty").read(text)
    text = _checked(text)
    if format is None and (draft := typed.drafted(text)):
        if pasted := typed.table_above(text, draft):
            return read_diagram(pasted[1], spreadsheets.read(pasted[0]))
        format = "dagitty"  # noqa: A001
    return _reader(format.lower() if format else _format(text) or "dagitty").read(text)


def split(text: str) -> tuple[Diagram, str] | None:
    """A graph pasted into a cell, and the cell with the graph's lines blank. None for the cell's own language.

    >>> diagram, rest = split("[X][Y|X]\\nP(Y | do(X))")
    >>> diagram.directed, rest
    ((('X', 'Y'),), '\\nP(Y | do(X))')
    """
    if typed.starts_typed(text):
        return None
    text = _checked(text)
    if draft := typed.drafted(text):
        pasted = typed.table_above(text, draft)
        return pasted and (spreadsheets.read(pasted[0]), pasted[1])
    graph, rest = pastes.without_statements(text)
    kind = _format(graph) or "csv"
    if kind == "csv" and not spreadsheets.is_evident(pastes.before_edges(graph)):
        return None
    graph, rest = pastes.divide(text, graph, rest, kind)
    return _reader(kind).read(graph), rest


def _checked(text: str) -> str:
    """The text with plain line ends, and without the fences of a Markdown block."""
    if len(text) > MAX_CHARACTERS:
        raise CausalError(f"The text is past the limit of {MAX_CHARACTERS:,} characters.")
    if "\0" in text:
        raise CausalError("This is not UTF-8 text: it has null characters. Save it as UTF-8.")
    return "\n".join("" if _FENCE.fullmatch(line) else line for line in lines_of(text.removeprefix("\ufeff")))


def _format(text: str) -> str | None:
    return next((kind for kind in FORMATS if _reader(kind).recognises(text)), None)


def _reader(kind: str) -> _Reader:
    return cast("_Reader", import_module(f"causalwidgets.formats.{FORMATS[kind]}"))
