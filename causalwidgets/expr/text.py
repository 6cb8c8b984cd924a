"""Formulas as plain text."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from causalwidgets.expr.nodes import Leaf, Node
from causalwidgets.expr.printer import Printer, Row
from causalwidgets.variables import Constant

if TYPE_CHECKING:
    from causalwidgets.expr.formula import Formula

_BARE = re.compile(r"(?!o-o$)\w[\w.%]*(?:-\w[\w.%]*)*")  # o-o is an edge with circle marks
_ESCAPED = re.compile(r'(["\\])|[\x00-\x1f\x85\u2028\u2029]')


def equation(*sides: Formula | None) -> str:
    """The sides joined by equals signs."""
    formulas = [side for side in sides if side is not None]
    return Text(formulas[0].scope, formulas).equation()


def name_text(name: str) -> str:
    """A name as a cell takes it: quoted where it has spaces or punctuation."""
    stem = name.rstrip("'") or name
    return name if _BARE.fullmatch(stem) else _quoted(stem) + name[len(stem) :]


def source_text(names: Sequence[str], spell: Callable[[str], str] = name_text) -> str:
    """The source that sets these variables, as a cell takes it."""
    return f"do({', '.join(map(spell, names))})" if names else "observations"


def constant_text(constant: Constant) -> str:
    return _quoted(constant.value) if isinstance(constant.value, str) else str(constant.value)


def _quoted(text: str) -> str:
    return '"' + _ESCAPED.sub(lambda sign: f"\\{sign[0]}" if sign[1] else f"\\u{ord(sign[0]):04x}", text) + '"'


class Text(Printer):
    bar = " | "
    do = "do(%s)"
    equals = "="
    space = " "
    times = "  * "
    brackets = "[%s]"
    fraction = "%s / %s"
    sum = "Σ_{%s} "
    part = "Q_%d"
    indicator = "1[%s]"
    where = "where "
    mean = "E[%s]"
    ellipsis = "..."

    def upright(self, text: str) -> str:
        return text

    def name(self, name: str) -> str:
        return name_text(name)

    def constant(self, constant: Constant) -> str:
        return constant_text(constant)

    def world(self, variable: str, settings: str) -> str:
        return f"{variable}[{settings}]"

    def side(self, node: Node, printed: str) -> str:
        return printed if isinstance(node, Leaf) or node in self.parts else self.brackets % printed

    def width(self, printed: str) -> int:
        return len(printed)

    def join(self, rows: list[Row]) -> str:
        lines = (f"{head.rstrip()} {rest}" if head else "  " * bool(i) + rest for i, (head, rest) in enumerate(rows))
        return "\n".join(lines)
