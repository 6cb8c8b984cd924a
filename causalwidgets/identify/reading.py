"""A query in plain words."""

from __future__ import annotations

from collections.abc import Iterable

from causalwidgets.derivation.words import agree, listed, phrases
from causalwidgets.expr.formula import Notation
from causalwidgets.expr.scope import Scope
from causalwidgets.expr.text import constant_text
from causalwidgets.identify.equalities import ClashError
from causalwidgets.query import Event, Probability, Quantity, Query
from causalwidgets.variables import Symbol, Term, Value

_DEPTH = 2  # terms within terms that a sentence can bear


def read_aloud(query: Query) -> str:
    """One sentence that says what the query asks."""
    if query.name:
        return query.name.reading
    sentence = (
        "".join((", minus " if sign < 0 else ", plus ") + _quantity(quantity) for sign, quantity in query.terms)
        .removeprefix(", plus ")
        .removeprefix(", ")
    )
    return f"{sentence[0].upper()}{sentence[1:]}."


def describe_clash(scope: Scope, clash: ClashError) -> str:
    first, second = (_value(scope.value(slot)) for slot in clash.slots)
    return f"{Notation(clash.term, scope)} would have to be both {first} and {second}"


def any_value_remark(names: tuple[str, ...]) -> str:
    form = agree(len(names), "Any value of {} gives", "Any values of {} give")
    return f"{form.format(listed(names))} the same number."


def _quantity(quantity: Quantity) -> str:
    if not isinstance(quantity, Probability):
        term = quantity.term
        words = f"the average of {term.variable}" + (f" {_world(term)}" if term.world else "")
    elif all(not term.world and value == Symbol(term.variable.lower()) for term, value in quantity.events):
        words = f"the distribution of {listed([term.variable for term, _ in quantity.events])}"
    else:
        words = f"the probability that {_events(quantity.events)}"
    if quantity.do:
        words += " when " + listed([f"{name} is set to {_level(name, value)}" for name, value in quantity.do])
    return words + (f", among those for whom {_events(quantity.given)}" if quantity.given else "")


def _events(events: Iterable[Event]) -> str:
    def event(term: Term[Value], level: str) -> str:
        return f"{term.variable} would be {level} {_world(term)}" if term.world else f"{term.variable} is {level}"

    # An "if" would seem to cover what follows it, so facts come first, and a comma ends each "if".
    ordered = sorted(events, key=lambda pair: bool(pair[0].world))
    joiner = ", and " if any(term.world for term, _ in ordered[:-1]) else " and "
    return "".join(phrases([event(term, _level(term.variable, value)) for term, value in ordered], joiner))


def _world(term: Term[Value], depth: int = 0) -> str:
    def setting(name: str, to: Value | Term[Value]) -> str:
        if not isinstance(to, Term):
            return _level(name, to)
        if not to.world:
            return "its actual value"
        return f"what it would be {_world(to, depth + 1) if depth < _DEPTH else 'in another world'}"

    return "if " + listed([f"{name} were set to {setting(name, to)}" for name, to in term.world])


def _level(variable: str, value: Value) -> str:
    """A value in words, where "Smoking is smoking" would puzzle."""
    if len(variable) > 2 and isinstance(value, Symbol):
        own = variable.lower()
        return {own: "a given value", f"{own}'": "another value"}.get(value.name, value.name)
    return _value(value)


def _value(value: Value) -> str:
    return value.name if isinstance(value, Symbol) else constant_text(value)
