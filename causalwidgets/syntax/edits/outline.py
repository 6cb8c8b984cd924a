"""Where each part of a graph stands in a cell's text, and changes to that text."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from causalwidgets.syntax.attributes import Attribute, read_attributes
from causalwidgets.syntax.draft import Draft
from causalwidgets.syntax.statements import Statements
from causalwidgets.syntax.tokens import ARROWS, END, Tokens, is_name

Change = tuple[int, int, str]  # the characters from, up to, and what replaces them


class Brackets(NamedTuple):
    """A list of attributes."""

    names: tuple[str, ...]  # the nodes that it is about; none where it is about edges
    first: int
    last: int
    attributes: list[Attribute]


@dataclass
class Piece:
    """One statement about the graph, from its first token to its last."""

    first: int
    last: int
    draft: Draft  # what it says on its own
    mentions: list[int] = field(default_factory=list)  # the tokens that name a node
    brackets: list[Brackets] = field(default_factory=list)

    @property
    def is_list(self) -> bool:
        """Whether it is a list of latent variables, and not a chain."""
        return not self.draft.nodes


class Outline(Statements):
    def __init__(self, text: str) -> None:
        self.text = text
        self.pieces: list[Piece] = []
        super().__init__(Tokens(text))
        self.offsets = self.tokens.offsets()

    def statement(self) -> bool | None:
        piece = self._piece = Piece(self.at, self.at, Draft(self.tokens))
        outer, self.draft = self.draft, piece.draft
        found = super().statement()
        piece.last, self.draft = self.at - 1, outer
        if piece.is_list and piece.draft.marked["latent"]:
            piece.mentions = [at for at in range(piece.first + 1, self.at) if is_name(self.items[at])]
        if piece.mentions:
            self.pieces.append(piece)
        return found

    def operand(self, depth: int) -> Collection[str]:
        if self.items[self.at] != "{":
            self._piece.mentions.append(self.at)
        return super().operand(depth)

    def attributes(self, names: Collection[str], joined: bool) -> None:
        first = self.at
        super().attributes(names, joined)
        about = () if joined and self.items[self.at] not in ARROWS else tuple(names)
        self._piece.brackets.append(Brackets(about, first, self.at - 1, read_attributes(self.tokens, first).every))

    def typed(self, first: int, last: int) -> str:
        return self.text[self.offsets[first][0] : self.offsets[last][1]]

    def replace(self, first: int, last: int, text: str) -> Change:
        """Other text in the place of some tokens. Comments among them go before it."""
        gaps = (self.text[self.offsets[at][1] : self.offsets[at + 1][0]] for at in range(first, last))
        comments = "".join(gap.strip() + "\n" for gap in gaps if "#" in gap)
        return self.offsets[first][0], self.offsets[last][1], comments + text

    def rewrite(self, piece: Piece, statements: list[str]) -> list[Change]:
        """Other statements, or none, in the place of one."""
        changes = [self.replace(piece.first, piece.last, "; ".join(statements) or "\0")]
        # A comma between a chain and a lone node could be read in two ways.
        beside = (at for at in (piece.first - 1, piece.last + 1) if at >= 0 and self.items[at] == ",")
        return changes + [self.replace(at, at, ";") for at in beside]

    def insert(self, lines: list[str], after: Piece | None) -> Change:
        """New statements after one, on lines of their own where it ends its line."""
        if after is None:
            return 0, 0, "".join("\n" + line for line in lines)
        following = after.last + 1 + (self.items[after.last + 1] == ";")
        if self.items[following] not in ("\n", END):
            end = self.offsets[after.last][1]
            return end, end, "".join("; " + line for line in lines) + ";" * (self.items[after.last + 1] == ",")
        line = self.text[: self.offsets[after.first][0]].rpartition("\n")[2]
        indent = line[: len(line) - len(line.lstrip())]
        end = self.offsets[following][0]
        return end, end, "".join(f"\n{indent}{line}" for line in lines)

    def changed(self, changes: Iterable[Change]) -> str:
        parts: list[str] = []
        done = 0
        for start, end, text in sorted(set(changes)):
            parts += self.text[done:start], text
            done = end
        return _close_gaps("".join(parts) + self.text[done:])


def _close_gaps(text: str) -> str:
    """Take out each mark of a deleted statement, with its separator, and with its line if it had one to itself."""
    text = re.sub(r"\0(?:[ \t]*;?[ \t]*\0)+", "\0", text)
    text = re.sub(r"\n[ \t]*\0[ \t]*;?[ \t]*(?=\r?\n|\Z)", "", text)
    text = re.sub(r"\0[ \t]*;[ \t]*", "", text)
    return re.sub(r"[ \t]*;[ \t]*\0|\0[ \t]*", "", text)
