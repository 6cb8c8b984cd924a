"""Changes to a cell's queries: the part that a variable plays in one, and its name."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping

from causalwidgets.errors import CausalError
from causalwidgets.expr.text import name_text
from causalwidgets.graph.diagram import Diagram
from causalwidgets.named.effects import DIRECT_EFFECT
from causalwidgets.syntax.edits.outline import Change, Outline
from causalwidgets.syntax.effects import LABELS
from causalwidgets.syntax.names import Names, shown
from causalwidgets.syntax.queries import EXPECTATION, PROBABILITY, parse_query
from causalwidgets.syntax.questions import CLAUSES, begins_question
from causalwidgets.syntax.terms import DO
from causalwidgets.syntax.tokens import ARROWS, BRACKETS, is_name, is_quoted
from causalwidgets.variables import symbol_names

Place = tuple[int, int]  # a first token and a last
_CLAUSES = ("via", "along", "from", "to", "observations", *CLAUSES)


class Wording:
    """The text of one query, or of a list of sources."""

    def __init__(self, outline: Outline, diagram: Diagram, place: Place) -> None:
        self.outline, self.diagram, self.place = outline, diagram, place
        self.items = outline.items
        self.names = Names(outline.tokens, diagram)

    def renamed(self, new: Mapping[str, str]) -> list[Change]:
        """Other names for some variables, and for their symbols."""
        symbols = symbol_names(new.get(name, name) for name in self.diagram.nodes) | (
            dict(self.diagram.symbols) if all(name in self.diagram.symbols for name in new.values()) else {}
        )

        def spelt(word: str, at: int) -> str:
            variable, mark = self.names.resolve(word, at)
            name = new.get(variable, variable)
            is_symbol = not word.startswith(variable) or bool(mark)
            return name_text((symbols[name] if is_symbol else name) + mark)

        changes = []
        for at, words in self._words():
            variables = [self.names.resolve(word, at)[0] for word in words if word]
            if any(v in new or symbols[v] != self.diagram.symbols[v] for v in variables):
                head, *subscript = (word if not word else spelt(word, at) for word in words)
                head = self.items[at].partition("_")[0] if not words[0] else head
                text = head + "".join(f"_{{{word}}}" if word else "_" for word in subscript)
                # Where a name is its own symbol, dose=dose would set it to its factual value. Alone, it is the symbol.
                blurred = (
                    self.items[at - 1] == "="
                    and words[0] != variables[0]
                    and head == name_text(new.get(variables[0], ""))
                )
                changes.append(self.outline.replace(at - 1, at, "") if blurred else self.outline.replace(at, at, text))
        return changes

    def with_role(self, name: str, role: str | None) -> Change | None:
        """The query with the variable as a treatment, an outcome, evidence, or none of them."""
        first, last = self.place
        mentions = [at for at, words in self._words() if name in (self.names.resolve(w, at)[0] for w in words if w)]
        if role is None and not mentions:
            return None
        if begins_question(self.items, first):
            raise CausalError("This cell asks a question about the graph. Change its variables in the cell's text.")
        parse_query(self.outline.tokens.part(first, last + 1), self.diagram)  # only a sound query can be taken apart
        is_direct = LABELS.get(self.items[first].lower()) == DIRECT_EFFECT
        if is_direct and role in ("treatment", "evidence"):
            raise CausalError(f"{DIRECT_EFFECT} takes the outcome alone. Change the query in the cell's text.")
        kind = self.items[first].partition("_")[0]
        opening = first + 1 if self.items[first + 1] != "{" else self.outline.tokens.closing(first + 1) + 1
        if self.items[opening] not in BRACKETS or self.outline.tokens.closing(opening) != last:
            raise CausalError("This query has several terms. Change it in the cell's text.")
        parts = self._parts(opening, single=kind not in PROBABILITY)
        if kind not in PROBABILITY and role in ("outcome", "treatment")[: 1 if kind in EXPECTATION else 2]:
            return self._replaced(name, role, parts, named=kind not in EXPECTATION and not is_direct)
        texts = {key: [self._typed(place) for place in places] for key, places in parts.items()}
        if subscript := self.items[first].partition("_")[2]:
            texts["treatment"].insert(0, subscript)
            parts["treatment"].insert(0, (first, first))
        item = name_text(name)
        for key, places in parts.items():
            for position, (start, end) in reversed(list(enumerate(places))):
                if inside := [at for at in mentions if start <= at <= end]:
                    if inside[0] != start or (key == "outcome" and kind not in PROBABILITY):
                        raise CausalError(f"The query is about {shown(name)}. Change it in the cell's text first.")
                    typed = texts[key].pop(position)
                    item = item if "[" in typed or "_" in typed.replace(name, "") else typed
        if role:
            texts[role].append(item)
        if not texts["outcome"]:
            raise CausalError(f"{shown(name)} is the query's only outcome. Mark another outcome first.")
        conditions = [f"do({', '.join(texts['treatment'])})"] * bool(texts["treatment"]) + texts["evidence"]
        inner = " | ".join(filter(None, (", ".join(texts["outcome"]), ", ".join(conditions))))
        head = kind if kind in (*PROBABILITY, *EXPECTATION) else self.items[first]
        return self.outline.replace(first, last, f"{head}{self.items[opening]}{inner}{self.items[last]}")

    def _replaced(self, name: str, role: str, parts: Mapping[str, list[Place]], named: bool) -> Change:
        """A named effect has one treatment and one outcome, and a mean one outcome, so the variable takes its place."""
        start, end = parts["outcome"][0]
        at = (
            next(at for at in range(start, end + 1) if self.items[at] in ARROWS) + 1
            if named and role == "outcome"
            else start
        )
        word = next(words[0] for place, words in self._words() if place >= at)
        old = self.names.resolve(word, at)[0]
        first, last = (self.outline.offsets[self.place[0]][0], self.outline.offsets[self.place[1]][1])
        whole = self.outline.changed(self.renamed({old: name, name: old}))
        return first, last, whole[first : len(whole) - (len(self.outline.text) - last)]

    def _parts(self, opening: int, single: bool) -> dict[str, list[Place]]:
        """What stands before the bar, in do(...) or the subscript, and else after the bar."""
        first, last = self.place
        bar = next((at for at in self._top(opening, last) if self.items[at] == "|"), last)
        parts: dict[str, list[Place]] = {
            "outcome": [(opening + 1, bar - 1)] if single else self._list(opening, bar),
            "treatment": self._list(first + 1, opening - 1) if opening > first + 1 else [],
            "evidence": [],
        }
        for start, end in self._list(bar, last) if bar < last else ():
            if self.items[start] in DO and self.items[start + 1] == "(":
                parts["treatment"] += self._list(start + 1, end)
            else:
                parts["evidence"].append((start, end))
        return parts

    def _top(self, before: int, after: int) -> Iterator[int]:
        """The tokens between two that are in no further brackets."""
        at = before + 1
        while at < after:
            yield at
            at = (self.outline.tokens.closing(at) if self.items[at] in BRACKETS else at) + 1

    def _list(self, before: int, after: int) -> list[Place]:
        cuts = [before, *(at for at in self._top(before, after) if self.items[at] == ","), after]
        filled = ([at for at in range(a + 1, b) if self.items[at] != "\n"] for a, b in itertools.pairwise(cuts))
        return [(places[0], places[-1]) for places in filled]

    def _typed(self, place: Place) -> str:
        return self.outline.typed(*place)

    def _words(self) -> Iterator[tuple[int, tuple[str, ...]]]:
        """Each token that names variables: by one word, or by a head and a subscript. The head of P_x is empty."""
        items = self.items
        for at in range(self.place[0], self.place[1] + 1):
            token = items[at]
            if not is_name(token) or self._is_label(at):
                continue
            word = self.outline.tokens.name(at)
            head, _, subscript = word.partition("_")
            if self._is_operator(at):
                if subscript and head in (*PROBABILITY, *EXPECTATION):
                    yield at, ("", subscript)
            elif word.lower() in _CLAUSES and word not in self.diagram.symbols:
                continue
            elif self.names.lookup(word, at):
                yield at, (word,)
            elif not is_quoted(token) and (pair := self.names.split(word, at)):
                yield at, pair

    def _is_operator(self, at: int) -> bool:
        """Whether the token is do, P, E or an effect's name. E[...] is a term only within other brackets."""
        token, after = self.items[at : at + 2]
        if after == "(" or (token in ("P_", "E_", "Q", "q") and at == self.place[0]):
            return True
        depth = sum((item in "[{") - (item in "]}") for item in self.items[self.place[0] : at]) if after == "[" else 1
        opened = "(" in self.items[self.place[0] : at] and self.items[at - 1] not in ("+", "-", "--")
        return token.partition("_")[0] in EXPECTATION and not depth and not opened

    def _is_label(self, at: int) -> bool:
        """Whether the token is a value in quotes or a number."""
        before, token, after = self.items[at - 1 : at + 2]
        if before != "=" and before.lower() not in ("from", "to"):
            return False
        return after != "[" and token != self.items[at - 2] and (is_quoted(token) or token[0].isdigit())
