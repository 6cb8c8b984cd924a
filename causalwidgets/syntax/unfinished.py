"""What can be told of a text that is still being typed: its variables, and what may come next."""

from __future__ import annotations

from contextlib import suppress
from typing import NamedTuple

from causalwidgets.errors import CausalError
from causalwidgets.graph.diagram import Diagram
from causalwidgets.named.effects import DIRECT_EFFECT, EFFECTS
from causalwidgets.syntax.effects import LABELS
from causalwidgets.syntax.queries import EXPECTATION
from causalwidgets.syntax.questions import CLAUSES, QUESTIONS
from causalwidgets.syntax.statements import Statements
from causalwidgets.syntax.terms import DO
from causalwidgets.syntax.tokens import ARROWS, BRACKETS, END, SIGNS, Tokens, is_name

_MOST_FAULTS = 200  # each may cost a pass over the text
_HOLE = "_\u01c2_"  # a name that stands in for the word being typed
_QUERIES = ("P(", "E[", *(f"{label}(" for label in (*EFFECTS, DIRECT_EFFECT)))
_QUESTIONS = tuple(form.example[: len(name) + 1] for name, form in QUESTIONS.items())
_ATTRIBUTES = ("exposure", "outcome", "latent", "unobserved", "pos=")
_ANY_VARIABLE = ("separation", "members", "responses", "part", "hidden")
_CLAUSES = {"mediators": ("via",), "held mediators": ("via",), "paths": ("along",)}
_GOES_ON_AFTER = frozenset((*BRACKETS, *SIGNS, *ARROWS, ",", "|", "=", "via", "along", "from", "to"))
_GOES_ON = frozenset((*BRACKETS.values(), *SIGNS, ",", "|", "\n", "via", "along", "from", "to"))


class Choices(NamedTuple):
    variables: list[str]
    keywords: tuple[str, ...]


def choices(before: str, after: str, base: Diagram, *, queries: bool) -> Choices:
    """What may stand between two texts whose statements add to `base`.

    >>> choices("X -> Y; latent U; P(Y | ", "", Diagram(), queries=True)
    Choices(variables=['X', 'Y'], keywords=('do(',))
    """
    wanted, keywords = _expected(Tokens(before).items, queries)
    if not wanted:
        return Choices([], keywords)
    draft = _Lenient(_Unplaced(before + _HOLE + after)).draft
    latent = dict.fromkeys((*base.latent, *draft.marked["latent"]))
    names = (name for name in dict.fromkeys((*base.nodes, *draft.nodes, *latent)) if _HOLE not in name)
    return Choices([name for name in names if wanted == "all" or name not in latent], keywords)


class _Unplaced(Tokens):
    """Finding an error's place takes a pass over the text, and these errors are never shown."""

    def error(self, message: str, first: int, last: int | None = None) -> CausalError:
        return CausalError(message)


class _Lenient(Statements):
    """Keeps what it read of a statement up to a fault, and goes on with the next."""

    def block(self, opening: int | None) -> None:
        items, faults = self.items, 0
        self.wrapped = opening is not None
        while items[start := self.at] != END and faults < _MOST_FAULTS:
            if self.wrapped and items[start] == "}":
                return
            if not (is_name(items[start]) or items[start] in ("{", "(")):
                self.at += 1
                continue
            with suppress(CausalError):
                if items[start + 1] != "(" or self.begins_query():
                    self.statement()
                    continue
            faults += 1
            self.at = start + 1
            while items[start] != "{" and items[self.at] not in ("\n", ";", END):
                self.at += 1


class _Open(NamedTuple):
    """A bracket that is not yet closed, or the text outside all brackets."""

    kind: str  # "graph", "attributes" or "query"
    head: str  # the token before the bracket
    seen: list[str]  # the tokens of this statement inside it, but not those in deeper brackets


def _innermost(items: list[str]) -> _Open:
    opened = [_Open("graph", "", [])]
    for at, token in enumerate(items[: items.index(END)]):
        kind, head, seen = opened[-1]
        last = seen[-1] if seen else ""
        if token in BRACKETS:
            mean = last.partition("_")[0] in EXPECTATION and (len(seen) == 1 or seen[-2] in SIGNS)
            factor = len(seen) == 1 and last in ("Q", "q")
            if token == "{" and head.lower() in QUESTIONS and kind == "query" and not last.endswith("_"):
                opened.append(_Open("graph", "->", []))  # a group of names, as after an arrow
            elif kind == "query" or factor or token == "(" or (mean if token == "[" else last.endswith("_")):
                opened.append(_Open("query", last, []))
            else:
                opened.append(_Open("attributes" if token == "[" else "graph", last, []))
        elif token in BRACKETS.values() and len(opened) > 1:
            opened.pop()
            opened[-1].seen.append(token)
        elif token not in ("\n", ";"):
            seen.append(token)
        elif token == ";" or not (last in _GOES_ON_AFTER or (kind == "query" and items[at + 1] in _GOES_ON)):
            while opened[-1].kind == "query":
                opened.pop()
            opened[-1].seen.clear()
    return opened[-1]


def _expected(items: list[str], queries: bool) -> tuple[str, tuple[str, ...]]:
    """Which variables may follow these tokens ("all", "measured" or none), and which keywords."""
    kind, head, seen = _innermost(items)
    last = seen[-1] if seen else ""
    if kind == "attributes":
        return "", () if last == "=" else _ATTRIBUTES
    if kind == "query":
        if last == "=":
            return "", ()
        if label := LABELS.get(head.lower()):
            return _in_effect(label, seen)
        if form := QUESTIONS.get(head.lower()):
            return _in_question(form.rule, seen)
        if not head or head in SIGNS:
            return "measured", _QUERIES
        if is_name(last) or last in BRACKETS.values():
            return "", ()
        return "measured", ("do(",) if "|" in seen and head not in DO else ()
    if not seen:
        if head.lower() == "latent" or head in ARROWS:
            return "all", ()
        return "all", ("latent", "available", *_QUERIES, *_QUESTIONS) if queries else ("latent",)
    if seen[0].lower() == "available" and ARROWS.keys().isdisjoint(seen):
        return "", ("observations", "do(") if len(seen) == 1 or last in (",", ":", "=") else ()
    return ("", _QUERIES) if last in SIGNS else ("all", ())


def _in_question(rule: str, seen: list[str]) -> tuple[str, tuple[str, ...]]:
    """`rule` is the form of its arguments. Those about the graph alone may name unmeasured variables."""
    last = seen[-1] if seen else ""
    operand = not (is_name(last) or last in BRACKETS.values()) or (rule == "search" and last.lower() in CLAUSES)
    variables = "" if rule == "nothing" or not operand else "all" if rule in _ANY_VARIABLE else "measured"
    if rule == "part" and last in ("", ","):
        return variables, ("do(",)
    if rule == "search" and not ARROWS.keys().isdisjoint(seen) and (last == "," or not operand):
        return variables, tuple(word for word in CLAUSES if word not in seen)
    return variables, ()


def _in_effect(label: str, seen: list[str]) -> tuple[str, tuple[str, ...]]:
    clause, wants_operand = "", True
    for at, token in enumerate(seen):
        begins = token.lower() in ("via", "along", "from", "to") and (not wants_operand or seen[at - 1] == ",")
        if begins or token == "|":
            clause = token.lower()
        wants_operand = begins or not (is_name(token) or token in BRACKETS.values())
    after_comma = seen[-1:] == [","]
    variables = "all" if clause == "along" else "measured"
    if wants_operand and not after_comma:
        return "" if clause in ("from", "to") else variables, ()
    if clause == "from":
        return "", ("to",)
    if label == DIRECT_EFFECT or ARROWS.keys().isdisjoint(seen):
        return "", ()
    clauses = (word for word in _CLAUSES.get(EFFECTS[label].takes or "", ()) if word not in seen)
    return variables if after_comma else "", (*clauses, "from")
