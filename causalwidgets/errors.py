"""The one error that input can cause."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

LINE_BREAK = re.compile("[\n\r\v\x85\u2028\u2029]")
_BEFORE, _MARKED, _AFTER = 45, 40, 25  # the most characters shown of a long line
_CYCLE = 30  # the most nodes shown of a cycle


@dataclass(frozen=True, slots=True)
class Span:
    """The characters `source[start:end]` of what the user typed."""

    source: str
    start: int
    end: int

    def underlined(self) -> str:
        """The span's first line, numbered, with carets beneath the span.

        >>> print(Span("X -> Y\\nY -- Z", 9, 11).underlined())
          line 2: Y -- Z
                    ^^
        """
        lines = LINE_BREAK.split(self.source[: self.start].replace("\r\n", "\n"))
        before, rest = lines[-1].lstrip(), LINE_BREAK.split(self.source[self.start :], maxsplit=1)[0]
        marked = rest[: min(self.end - self.start, _MARKED)]
        after = rest[len(marked) :]
        if len(before + rest) > _BEFORE + _MARKED:
            before = before if len(before) <= _BEFORE else "…" + before[-_BEFORE:]
            after = after if len(after) <= _AFTER else after[:_AFTER] + "…"
        before, marked, after = map(_visible, (f"  line {len(lines)}: {before}", marked, after))
        return f"{(before + marked + after).rstrip()}\n{' ' * _width(before)}{'^' * max(_width(marked), 1)}"


def _visible(text: str) -> str:
    """Text without tabs and control characters, which would move the carets or drive a terminal."""
    return "".join(c if c.isprintable() else " " if c.isspace() else "\ufffd" * (c < " ") for c in text)


def _width(text: str) -> int:
    return sum(0 if unicodedata.combining(c) else 1 + (unicodedata.east_asian_width(c) in "WF") for c in text)


class CausalError(ValueError):
    """Input that cannot be used. The message names the cause and, for typed text, the place."""

    def __init__(self, message: str, span: Span | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.span = span

    def __str__(self) -> str:
        return self.message if self.span is None else f"{self.message}\n{self.span.underlined()}"


class CycleError(CausalError):
    """Directed edges that lead back to where they began. `cycle` lists each node once, in order."""

    def __init__(self, cycle: Iterable[str]) -> None:
        self.cycle = tuple(cycle)
        shown = self.cycle if len(self.cycle) <= _CYCLE else (*self.cycle[: _CYCLE - 2], "…", self.cycle[-1])
        path = " -> ".join((*shown, self.cycle[0]))
        super().__init__(f"The arrows form a cycle: {path}. A variable cannot be its own cause.")
