"""The definition of each named effect, and the sentence that says what it asks."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from causalwidgets.derivation.words import agree, listed
from causalwidgets.expr.text import constant_text
from causalwidgets.graph.diagram import Diagram
from causalwidgets.named.paths import Path, along, path_text
from causalwidgets.query import Event, Expectation, Name, Probability, Quantity, Query, Setting
from causalwidgets.variables import Constant, Symbol, Term, Value


class Levels(NamedTuple):
    old: Value = Constant(0)
    new: Value = Constant(1)


@dataclass(frozen=True, slots=True)
class Contrast:
    """What stands in a named effect's brackets."""

    diagram: Diagram
    treatment: str
    outcome: str
    levels: Levels
    outcome_levels: Levels  # for the probabilities of causation
    outcome_value: Value | None  # compare the probability of this value, in place of the mean
    mediators: tuple[Setting, ...]  # only a controlled effect uses the values
    paths: tuple[Path, ...]
    given: tuple[Event, ...]

    def under(self, level: Value, *more: tuple[str, Value | Term[Value]]) -> Term[Value]:
        """The outcome with the treatment set."""
        return Term(self.outcome, ((self.treatment, level), *more))

    def crossed(self, level: Value, mediated: Value) -> Term[Value]:
        """The outcome under one level, with the mediators as they would be under another."""
        return self.under(level, *((name, Term(name, ((self.treatment, mediated),))) for name, _ in self.mediators))

    def seen(self, level: Value) -> Event:
        return Term(self.treatment), level

    def mean(self, term: Term[Value], *given: Event) -> Quantity:
        given = tuple(dict.fromkeys(given + self.given))
        if self.outcome_value is None:
            return Expectation(term, given)
        return Probability(((term, self.outcome_value),), given)

    def difference(self, first: Term[Value], second: Term[Value], *given: Event) -> Terms:
        return (1, self.mean(first, *given)), (-1, self.mean(second, *given))


Terms = tuple[tuple[int, Quantity], ...]


class Effect(NamedTuple):
    label: str
    rule: str
    terms: Callable[[Contrast], Terms]
    reading: str  # a template: see `_words`
    takes: Literal["mediators", "held mediators", "paths", "outcome levels"] | None = None
    parts: tuple[str, ...] = ()


def _total(c: Contrast, *given: Event) -> Terms:
    return c.difference(c.under(c.levels.new), c.under(c.levels.old), *given)


def _controlled(c: Contrast) -> Terms:
    return c.difference(c.under(c.levels.new, *c.mediators), c.under(c.levels.old, *c.mediators))


def _direct(c: Contrast, *given: Event) -> Terms:
    old, new = c.levels
    return c.difference(c.crossed(new, old), c.under(old), *given)


def _indirect(c: Contrast) -> Terms:
    old, new = c.levels
    return c.difference(c.under(new), c.crossed(new, old))


def _pure_indirect(c: Contrast) -> Terms:
    old, new = c.levels
    return c.difference(c.crossed(old, new), c.under(old))


def _path_specific(c: Contrast) -> Terms:
    return c.difference(along(c.diagram, c.paths, *c.levels), c.under(c.levels.old))


def _reverse_indirect(c: Contrast) -> Terms:
    old, new = c.levels
    return c.difference(c.crossed(new, old), c.under(new), c.seen(old))


def _against_seen(c: Contrast, term: Term[Value], sign: int) -> Terms:
    """The term among those at the old level, against the outcome among those at the new one."""
    terms = (sign, c.mean(term, c.seen(c.levels.old))), (-sign, c.mean(Term(c.outcome), c.seen(c.levels.new)))
    return terms[::sign]


def _necessity(c: Contrast) -> Terms:
    seen = (c.seen(c.levels.new), (Term(c.outcome), c.outcome_levels.new), *c.given)
    return ((1, Probability(((c.under(c.levels.old), c.outcome_levels.old),), seen)),)


def _sufficiency(c: Contrast) -> Terms:
    return _necessity(replace(c, levels=Levels(*c.levels[::-1]), outcome_levels=Levels(*c.outcome_levels[::-1])))


def _both(c: Contrast) -> Terms:
    events = tuple(zip(map(c.under, c.levels), c.outcome_levels, strict=True))
    return ((1, Probability(events[::-1], c.given)),)


_CHANGE = "the change in {y} when {x} is set to {new} instead of {old}"
_EFFECTS = (
    Effect("ATE", "effects/ate", _total, _CHANGE),
    Effect(
        "ETT",
        "effects/ett",
        lambda c: _total(c, c.seen(c.levels.new)),
        "among those with {x} = {new}{also}, " + _CHANGE,
    ),
    Effect("CDE", "effects/cde", _controlled, _CHANGE + "{held}", "held mediators"),
    Effect("NDE", "effects/nde", _direct, _CHANGE + "{natural}", "mediators"),
    Effect(
        "NIE",
        "effects/nie",
        _indirect,
        "the change in {y} when {x} is held at {new} and {m} from {values} under {x} = {old} to {values} under "
        "{x} = {new}",
        "mediators",
    ),
    Effect(
        "PIE",
        "effects/pie",
        _pure_indirect,
        "the change in {y} when {x} is held at {old} and {m} from {values} under {x} = {old} to {values} under "
        "{x} = {new}",
        "mediators",
    ),
    Effect(
        "PSE",
        "effects/pse",
        _path_specific,
        "the change in {y} when {x} acts as {new} along {paths}, and stays at {old} along every other path",
        "paths",
    ),
    Effect(
        "PN",
        "effects/pn",
        _necessity,
        "among those with {x} = {new} and {outcome} = {y_new}{also}, the probability that {outcome} would have been "
        "{y_old} had {x} been {old}",
        "outcome levels",
    ),
    Effect(
        "PS",
        "effects/ps",
        _sufficiency,
        "among those with {x} = {old} and {outcome} = {y_old}{also}, the probability that {outcome} would have been "
        "{y_new} had {x} been {new}",
        "outcome levels",
    ),
    Effect(
        "PNS",
        "effects/pns",
        _both,
        "the probability that {outcome} would be {y_new} if {x} were {new}, and {y_old} if {x} were {old}",
        "outcome levels",
    ),
    Effect(
        "DE",
        "effects/de",
        lambda c: _direct(c, c.seen(c.levels.old)),
        "among those with {x} = {old}{also}, " + _CHANGE + "{natural}",
        "mediators",
    ),
    Effect(
        "IE",
        "effects/ie",
        _reverse_indirect,
        "among those with {x} = {old}{also}, the change in {y} when {x} is held at {new} and {m} from {values} under "
        "{x} = {new} back to {values} under {x} = {old}",
        "mediators",
    ),
    Effect(
        "SE",
        "effects/se",
        lambda c: _against_seen(c, c.under(c.levels.new), 1),
        "with {x} set to {new} for everyone, {y} among those who had {x} = {old}, minus that among those who had "
        "{x} = {new}",
        "mediators",
    ),
    Effect(
        "TV",
        "effects/tv",
        lambda c: _against_seen(c, Term(c.outcome), -1),
        "{y} among those with {x} = {new}, minus that among those with {x} = {old}, split as DE minus IE minus SE",
        "mediators",
        ("DE", "IE", "SE"),
    ),
)
EFFECTS = {effect.label: effect for effect in _EFFECTS}
DIRECT_EFFECT = "DirectEffect"


def expand(effect: Effect, contrast: Contrast) -> Query:
    reading = effect.reading.format(**_words(contrast))
    if contrast.given and "{also}" not in effect.reading:
        reading = f"among those with {_events(contrast.given)}, {reading}"
    name = Name(effect.label, effect.rule, f"{reading[0].upper()}{reading[1:]}.")
    return Query(effect.terms(contrast), name, tuple(expand(EFFECTS[part], contrast) for part in effect.parts))


def direct_effect(diagram: Diagram, outcome: str, value: Value) -> Query:
    """The distribution of the outcome when its parents are set, once latent variables are projected out."""
    graph = diagram.observed
    do = tuple((name, Symbol(diagram.symbols[name])) for name in graph.named(graph.parents_of(graph.mask([outcome]))))
    causes = f"its measured direct {agree(len(do), 'cause is', 'causes are')} set: {_settings(do)}"
    ending = f" when {causes}" if do else ", which no measured variable affects"
    name = Name(DIRECT_EFFECT, "effects/direct", f"The probability that {outcome} = {_value(value)}{ending}.")
    return Query(((1, Probability(((Term(outcome), value),), (), do)),), name)


def all_mediators(diagram: Diagram, treatment: str, outcome: str) -> tuple[Setting, ...]:
    """The measured variables on directed paths from the treatment to the outcome, each at its own symbol."""
    graph = diagram.observed
    first, last = graph.mask([treatment]), graph.mask([outcome])
    between = graph.descendants(first) & graph.ancestors(last) & ~(first | last)
    return tuple((name, Symbol(diagram.symbols[name])) for name in graph.named(between))


def _words(c: Contrast) -> dict[str, str]:
    """What the templates of readings can refer to."""
    count, mediators = len(c.mediators), listed([name for name, _ in c.mediators])
    old, value = _value(c.levels.old), c.outcome_value
    values = agree(count, "its value", "their values")
    return {
        "x": c.treatment,
        "old": old,
        "new": _value(c.levels.new),
        "outcome": c.outcome,
        "y": f"the mean of {c.outcome}" if value is None else f"the probability that {c.outcome} = {_value(value)}",
        "y_old": _value(c.outcome_levels.old),
        "y_new": _value(c.outcome_levels.new),
        "m": f"{mediators or 'the mediators (there are none)'} {agree(count, 'moves', 'move')}",
        "values": values,
        "held": f", while holding {_settings(c.mediators)}" * bool(count),
        "natural": f", while {mediators} {agree(count, 'keeps', 'keep')} {values} under {c.treatment} = {old}"
        * bool(count),
        "paths": listed([path_text(path) for path in c.paths]),
        "also": f" and {_events(c.given)}" * bool(c.given),
    }


def _value(value: Value) -> str:
    return value.name if isinstance(value, Symbol) else constant_text(value)


def _settings(settings: tuple[Setting, ...]) -> str:
    return listed([f"{name} = {_value(value)}" for name, value in settings])


def _events(events: tuple[Event, ...]) -> str:
    return listed([f"{_term(term)} = {_value(value)}" for term, value in events])


def _term(term: Term[Value]) -> str:
    settings = ", ".join(f"{name}={_term(to) if isinstance(to, Term) else _value(to)}" for name, to in term.world)
    return f"{term.variable}[{settings}]" if settings else term.variable
