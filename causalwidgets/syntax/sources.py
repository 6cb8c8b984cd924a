"""The list of distributions at hand, such as `observations, do(Z)`."""

from __future__ import annotations

from collections.abc import Iterable

from causalwidgets.graph.diagram import Diagram
from causalwidgets.query import Sources
from causalwidgets.syntax.names import nearest, shown
from causalwidgets.syntax.terms import DO, TermReader
from causalwidgets.syntax.tokens import END, Tokens, is_word

_OBSERVATIONS = ("observations", "observation", "observational", "obs")


def begins_source(items: list[str], at: int) -> bool:
    return items[at].lower() in _OBSERVATIONS or (items[at] in DO and items[at + 1] == "(")


def parse_sources(lists: Iterable[Tokens], diagram: Diagram) -> Sources:
    """Everything that the lists name. No list at all means observations."""
    experiments: dict[frozenset[str], tuple[str, ...]] = {}
    every = False
    for tokens in lists:
        for source in _Parser(tokens, diagram).sources():
            every |= source is None
            experiments.setdefault(frozenset(source or ()), source or ())
    return Sources(tuple(experiments.values()) or ((),), every)


class _Parser(TermReader):
    """Each method's docstring is its rule of the grammar."""

    def sources(self) -> list[tuple[str, ...] | None]:
        """sources = [ "available" ] source { ( "," | ";" ) source }"""
        self.take_word("available")
        found = [self.source()]
        while self.items[self.at] != END:
            if not (self.take(",") or self.take(";")):
                raise self.unexpected('"," between sources')
            if self.items[self.at] != END:
                found.append(self.source())
        return found

    def source(self) -> tuple[str, ...] | None:
        """source = "observations" | "do" "(" [ "*" | name { "," name } ] ")". None stands for do(*)."""
        tokens, items, start = self.tokens, self.items, self.at
        if not begins_source(items, start):
            if is_word(items[start]) and nearest(items[start], _OBSERVATIONS, 0.7):
                raise tokens.error("There is no such source. Did you mean observations?", start)
            raise tokens.expected("observations, an experiment such as do(X), or do(*)", start)
        self.at += 1
        if items[start] not in DO:
            return ()
        self.at += 1
        if self.take("*"):
            self.close(start + 1, '")"')
            return None
        variables: dict[str, None] = {}
        while items[self.at] != ")" or variables:
            at = self.at
            variable = self.names.resolve(self.name(at), at)[0]
            if variable in self.latent:
                raise tokens.error(f"{shown(variable)} is latent. An experiment can set only measured variables.", at)
            if variable in variables:
                raise tokens.error(f"{shown(variable)} is set twice in this experiment.", at)
            variables[variable] = None
            self.at += 1
            if items[self.at] == "=":
                message = f"An experiment covers every value of {shown(variable)}. Write its name alone."
                raise tokens.error(message, self.at)
            if not self.take(","):
                break
        self.close(start + 1, '"," or ")"')
        return tuple(variables)
