"""A query in plain words."""

from __future__ import annotations

from causalwidgets.derivation.words import agree, listed
from causalwidgets.expr.scope import Scope
from causalwidgets.expr.text import constant_text
from causalwidgets.identify.equalities import ClashError
from causalwidgets.query import Query
from causalwidgets.variables import Symbol, Value


def read_aloud(query: Query) -> str:
    """One sentence that says what the query asks."""
    events, given = (listed([f"{t.variable} is {_value(v)}" for t, v in side]) for side in (query.events, query.given))
    sentence = f"The probability that {events}"
    if query.do:
        settings = listed([f"{name} is set to {_value(value)}" for name, value in query.do])
        sentence += f" when {settings}"
    return sentence + (f", among those for whom {given}." if given else ".")


def describe_clash(scope: Scope, clash: ClashError) -> str:
    first, second = (_value(scope.value(slot)) for slot in clash.slots)
    return f"{clash.term.variable} cannot be both {first} and {second}"


def any_value_remark(names: tuple[str, ...]) -> str:
    return (
        agree(len(names), "Any value of {} gives", "Any values of {} give").format(listed(names)) + " the same number."
    )


def _value(value: Value) -> str:
    return value.name if isinstance(value, Symbol) else constant_text(value)
