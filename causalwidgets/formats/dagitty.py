"""dagitty's syntax, which is the cell's own, alone or inside a call in R."""

from __future__ import annotations

import re

from causalwidgets.formats.lines import left_out
from causalwidgets.graph.diagram import Diagram
from causalwidgets.syntax.cell import read_diagram

CALL = re.compile(
    r"""\s*(?:[\w.]+\s*(?:<-|=)\s*)?(?:dagitty::)?dagitty\s*\(\s*(["'])((?:(?!\1)[^\\]|\\.)*+)\1\s*\)""", re.DOTALL
)
ADJUSTED = re.compile(r"[\[,]\s*adjusted\s*[,\]]")


def recognises(text: str) -> bool:
    return CALL.match(text) is not None


def read(text: str) -> Diagram:
    if call := CALL.match(text):
        model = re.sub(r"""\\(["'\\])""", r"\1", call[2])
        text = "\n" * text.count("\n", 0, call.start(2)) + model + "\n" * text.count("\n", call.end(2), call.end())
        text += call.string[call.end() :]
    diagram = read_diagram(text)
    if ADJUSTED.search(text):
        note_adjusted()
    return diagram


def note_adjusted() -> None:
    left_out("which variables are adjusted for", "To check such a set, ask adjusts(X -> Y | Z).")
