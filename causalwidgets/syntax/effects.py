"""Named effects, such as `NDE(X -> Y via M)`. Each method's docstring is its rule of the grammar."""

from __future__ import annotations

from causalwidgets.errors import CausalError
from causalwidgets.named.effects import (
    DIRECT_EFFECT,
    EFFECTS,
    Contrast,
    Effect,
    Levels,
    all_mediators,
    direct_effect,
    expand,
)
from causalwidgets.named.paths import Path
from causalwidgets.query import Event, Query, Setting
from causalwidgets.syntax.names import nearest, shown
from causalwidgets.syntax.questions import QUESTIONS
from causalwidgets.syntax.terms import DO, TermReader
from causalwidgets.syntax.tokens import ARROWS, END, clip
from causalwidgets.variables import Value

LABELS = {label.lower(): label for label in (*EFFECTS, DIRECT_EFFECT)} | {"att": "ETT", "direct_effect": DIRECT_EFFECT}


class EffectReader(TermReader):
    compared: tuple[str, ...] = ()  # the treatment and the outcome of the effect being read

    def named(self) -> Query:
        """named = "DirectEffect" "(" assignment ")" | label "(" contrast ")" """
        start = self.at
        word = self.items[start]
        if (label := LABELS.get(word.lower())) is None:
            if word.lower() in QUESTIONS:
                raise self.tokens.error(f"{word} asks about the graph, so it cannot be part of a query.", start)
            meant = nearest(word, [*LABELS.values(), *(name for name in QUESTIONS if name != "q")])
            advice = f"Did you mean {meant}?" if meant else f"There are {', '.join((*EFFECTS, DIRECT_EFFECT))}."
            raise self.tokens.error(f"No effect is called {clip(word)}. {advice}", start)
        self.at += 2
        if label == DIRECT_EFFECT:
            outcome, value = self.assignment()
            if self.items[self.at] in ARROWS:
                advice = "For the direct effect of one treatment, use CDE or NDE."
                raise self.tokens.error(f"{label} takes the outcome alone. {advice}", self.at)
            self.close(start + 1, '")"')
            return direct_effect(self.diagram, outcome, value)
        contrast = self.contrast(EFFECTS[label])
        self.close(start + 1, '"via", "along", "from", "|" or ")"')
        self.outer_settings.clear()
        try:
            return expand(EFFECTS[label], contrast)
        except CausalError as error:
            raise self.tokens.error(error.message, start, self.at - 1) from None

    def contrast(self, effect: Effect) -> Contrast:
        """contrast = name "->" name [ "=" value ] { [ "," ] ( via | along | levels ) | "|" evidence }"""
        tokens, items, start = self.tokens, self.items, self.at
        treatment = self.variable()
        if items[self.at] == "=":
            raise tokens.error(f"Give the levels after the outcome: {effect.label}(X -> Y, from 0 to 1).", self.at)
        if not self.arrow():
            raise self.unexpected(f'"->", as in {effect.label}(X -> Y)')
        outcome = self.variable()
        if outcome == treatment:
            raise tokens.error("The treatment and the outcome must be different variables.", start, self.at - 1)
        self.compared = treatment, outcome
        value = None
        if self.take("="):
            if effect.takes == "outcome levels":
                advice = f'Write {effect.label}(X -> Y, Y from "no" to "yes").'
                raise tokens.error(f"{effect.label} needs two values of the outcome. {advice}", self.at)
            value = self.value(outcome)
        levels: dict[str, Levels] = {}
        mediators: tuple[Setting, ...] = ()
        paths: tuple[Path, ...] = ()
        given: tuple[Event, ...] = ()
        while True:
            self.at += items[self.at] == "," and self.begins_clause(self.at + 1)
            if not given and self.take("|"):
                given = self.evidence()
            elif not mediators and self.take_word("via"):
                mediators = self.via(effect, treatment, outcome)
            elif not paths and self.take_word("along"):
                paths = self.along(effect, treatment, outcome)
            elif "from" in map(str.lower, items[self.at : self.at + 2]):
                self.levels(effect, treatment, outcome, levels)
            else:
                break
        if effect.takes == "paths" and not paths:
            raise self.unexpected('"along" and the paths, as in PSE(X -> Y along X -> M -> Y)')
        if effect.takes in ("mediators", "held mediators"):
            mediators = mediators or all_mediators(self.diagram, treatment, outcome)
        of_treatment, of_outcome = (levels.get(name, Levels()) for name in self.compared)
        return Contrast(self.diagram, treatment, outcome, of_treatment, of_outcome, value, mediators, paths, given)

    def begins_clause(self, at: int) -> bool:
        """Whether a clause begins here, and not a variable that is spelled like its first word."""
        word, after = (*(item.lower() for item in self.items[at : at + 2]), END)[:2]
        if word in ("via", "along", "from"):
            return after not in (",", ")", "|", "=", "[") and after not in ARROWS
        return after == "from" and (self.names.lookup(self.name(at), at) or ("",))[0] in self.compared

    def more(self) -> bool:
        """Take a comma that goes on with a list."""
        return self.items[self.at] == "," and not self.begins_clause(self.at + 1) and self.take(",")

    def arrow(self) -> bool:
        found = ARROWS.get(self.items[self.at]) == "->"
        self.at += found
        return found

    def variable(self) -> str:
        at = self.at
        variable, mark = self.observed(self.name(self.at), at)
        if mark:
            raise self.tokens.error(f"Write the variable here, {shown(variable)}, and not one of its values.", at)
        self.at += 1
        return variable

    def evidence(self) -> tuple[Event, ...]:
        """evidence = event { "," event }"""
        found: list[Event] = []
        while not found or self.more():
            if self.items[self.at] in DO and self.items[self.at + 1] == "(":
                raise self.tokens.error("A named effect takes no do(...). Write it out with E[...].", self.at)
            found.append(self.event())
        return tuple(found)

    def via(self, effect: Effect, treatment: str, outcome: str) -> tuple[Setting, ...]:
        """via = "via" assignment { "," assignment }"""
        tokens = self.tokens
        if effect.takes not in ("mediators", "held mediators"):
            raise tokens.error(f'{effect.label} takes no "via". CDE, NDE, NIE, PIE and TV do.', self.at - 1)
        found: dict[str, Value] = {}
        while not found or self.more():
            start = self.at
            variable, value = self.assignment()
            if variable in (treatment, outcome):
                role = "treatment" if variable == treatment else "outcome"
                raise tokens.error(f"{shown(variable)} is the {role}, so it cannot be a mediator.", start)
            if effect.takes == "mediators" and self.at > start + 1:
                advice = "To hold one at a value, use CDE."
                raise tokens.error(
                    f"{effect.label} leaves mediators their natural values. {advice}", start, self.at - 1
                )
            self.put(found, variable, value, start)
        return tuple(found.items())

    def along(self, effect: Effect, treatment: str, outcome: str) -> tuple[Path, ...]:
        """along = "along" path { "," path };  path = name "->" name { "->" name }"""
        tokens = self.tokens
        if effect.takes != "paths":
            raise tokens.error(f'{effect.label} takes no "along". For chosen paths, use PSE.', self.at - 1)
        edges = frozenset(self.diagram.directed)
        found: dict[Path, None] = {}
        while not found or self.more():
            start = self.at
            path: list[str] = []
            while not path or self.arrow():
                path.append(self.names.resolve(self.name(self.at), self.at)[0])
                if len(path) > 1 and (path[-2], path[-1]) not in edges:
                    message = f"The graph has no edge {shown(path[-2])} -> {shown(path[-1])}."
                    raise tokens.error(message, self.at - 2, self.at)
                self.at += 1
            if (path[0], path[-1]) != (treatment, outcome):
                message = f"A path must run along arrows from {shown(treatment)} to {shown(outcome)}."
                raise tokens.error(message, start, self.at - 1)
            found[tuple(path)] = None
        return tuple(found)

    def levels(self, effect: Effect, treatment: str, outcome: str, found: dict[str, Levels]) -> None:
        """levels = [ name ] "from" value "to" value"""
        tokens, start = self.tokens, self.at
        variable = self.variable() if self.items[start + 1].lower() == "from" else treatment
        if variable != treatment and (variable != outcome or effect.takes != "outcome levels"):
            raise tokens.error(
                f"{effect.label} compares levels of {shown(treatment)}, not of {shown(variable)}.", start
            )
        self.at += 1
        old = self.value(variable)
        if not self.take_word("to"):
            raise self.unexpected('"to", as in from 0 to 1')
        new = self.value(variable)
        if old == new:
            raise tokens.error("These two levels are the same. Give different ones.", start, self.at - 1)
        if variable in found:
            raise tokens.error(f"The levels of {shown(variable)} are given twice.", start, self.at - 1)
        found[variable] = Levels(old, new)
