"""dagitty's first syntax: a line for each variable, a blank line, and a line for each variable's children."""

from __future__ import annotations

import re
from urllib.parse import unquote

from causalwidgets.formats.builder import Builder
from causalwidgets.formats.dagitty import note_adjusted
from causalwidgets.formats.lines import POINT, numbered, point
from causalwidgets.graph.diagram import Diagram
from causalwidgets.syntax.attributes import SELECTED
from causalwidgets.syntax.names import shown

_VARIABLE = re.compile(rf"([^\s,;]+)[ \t]+(\d+|[EOUAS]+)(?:[ \t]+@({POINT}))?")
_BEND = re.compile(f"@{POINT}")
_NOT_A_NAME = re.compile(r"->|<-|[{\[]|^(?:latent|available)$", re.IGNORECASE)


def recognises(text: str) -> bool:
    """Whether the lines up to the first gap are all variables."""
    lines = numbered(text)
    found = [_VARIABLE.fullmatch(line) for _, line in lines[: _gap(lines)]]
    if not (found and found[0]) or _NOT_A_NAME.search(found[0][1]):
        return False
    return bool(found[0][3]) or (all(found) and "\t" not in lines[0][1])


def read(text: str) -> Diagram:
    """
    >>> read("my%20X E @0,1\\nY O\\n\\nmy%20X Y").directed
    (('my X', 'Y'),)
    """
    builder = Builder(text)
    lines = numbered(text)
    gap = _gap(lines)
    for number, line in lines[:gap]:
        if not (found := _VARIABLE.fullmatch(line)):
            advice = "A blank line comes before the edges."
            raise builder.error(f'Expected a variable and its mark, such as "X E @0.5,1". {advice}', number)
        name, marks = _decoded(builder, found[1], number), found[2]
        builder.node(
            name, number, latent="U" in marks, exposure="E" in marks, outcome="O" in marks, position=point(found[3])
        )
        if "A" in marks:
            note_adjusted()
        if "S" in marks:
            raise builder.error(SELECTED, number)
    for number, line in lines[gap:]:
        names = [_decoded(builder, word, number) for word in line.split() if not _BEND.fullmatch(word)]
        for name in names:
            if name not in builder.nodes:
                raise builder.error(f"{shown(name)} is not among the variables above the first blank line.", number)
        for child in names[1:]:
            builder.edge(names[0], "->", child, number)
    return builder.diagram()


def _gap(lines: list[tuple[int, str]]) -> int:
    """How many lines are variables: those before the first gap that a known name follows."""
    names = set()
    for at, (number, line) in enumerate(lines):
        name = line.split(maxsplit=1)[0]
        if at and number > lines[at - 1][0] + 1 and (name in names or not _VARIABLE.fullmatch(line)):
            return at
        if name in names:
            return at
        names.add(name)
    return len(lines)


def _decoded(builder: Builder, word: str, line: int) -> str:
    try:
        return unquote(word, errors="strict")
    except UnicodeDecodeError:
        raise builder.error(f"The percent codes in {shown(word)} are not UTF-8.", line) from None
