"""A variable's levels: which stored values are the same one, and which one a constant of the query means."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from itertools import combinations
from math import isinf

import numpy as np

from causalwidgets.bits import bits
from causalwidgets.errors import CausalError
from causalwidgets.expr.text import constant_text
from causalwidgets.identify.answer import Answer
from causalwidgets.named.effects import EFFECTS
from causalwidgets.numeric.data.frames import Frame, some
from causalwidgets.numeric.tensors import Label
from causalwidgets.syntax.names import shown
from causalwidgets.syntax.tokens import clip
from causalwidgets.variables import Constant, Value

MAX_WHOLE = 200  # distinct whole numbers: ages in years are levels, and incomes are not
MAX_FRACTIONAL = 20  # distinct numbers, where some are not whole: doses are levels, and measurements are not
FEW = 5  # this many distinct numbers are levels, however few the rows
MAX_LEVELS = 1000  # of any kind

_NUMBER = re.compile(r"[-+]?(\d{1,30}(\.\d*)?|\.\d+)([eE][-+]?\d{1,2})?", re.ASCII)
_PADDED = re.compile(r"0\d")  # a code such as "02134", whose label stays text
_TRUTHS = {"false": 0, "true": 1}


class ContinuousError(CausalError):
    """A column of measurements, where levels are needed."""

    def __init__(self, message: str, column: str = "") -> None:
        super().__init__(message)
        self.column = column


def plain_value(stored: object) -> Label | None:
    """A stored value as a number or a string, or None if it is neither.

    >>> [plain_value(value) for value in (True, 2.0, np.float32(0.1), "1", b"1")]
    [1, 2, 0.1, '1', None]
    """
    if isinstance(stored, str):
        return str(stored)
    if isinstance(stored, int | np.integer | np.bool_) and not isinstance(stored, np.timedelta64):
        return int(stored)
    if isinstance(stored, float | np.floating | Decimal):
        number = float(str(stored))  # by its digits, so that 0.1 is one level at any precision
        return int(stored) if number.is_integer() else number
    return None


def check_discrete(frame: Frame, variable: str, values: Sequence[Label], rows: int | None) -> None:
    """Refuse a column whose distinct values are not levels. `rows` is None for a table of counts.

    Numbers are continuous if there are more than `MAX_WHOLE`. Where some are not whole, they are so too if there are
    more than `MAX_FRACTIONAL`, or more than `FEW` with under two rows to each. Strings are never continuous.
    """
    subject = f"The column {shown(variable)} in {frame.name}"
    numbers = [value for value in values if not isinstance(value, str)]
    fractions = [number for number in numbers if isinstance(number, float)]
    if any(map(isinf, fractions)):
        raise CausalError(f"{subject} has infinite values. Replace them, or remove those rows.")
    if len(numbers) > MAX_WHOLE:
        reason = f"more than {MAX_WHOLE} different numbers"
    elif fractions and len(numbers) > MAX_FRACTIONAL:
        reason = f"more than {MAX_FRACTIONAL} different numbers, not all whole"
    elif fractions and rows is not None and len(numbers) > max(FEW, rows / 2):
        reason = f"{len(numbers)} different numbers, not all whole, in {rows} rows"
    elif len(values) > MAX_LEVELS:
        raise CausalError(
            f"{subject} has more than the limit of {MAX_LEVELS:,} levels, such as {_listed(values[:3])}. "
            "Merge them into fewer, or convert the column if it holds numbers as text."
        )
    else:
        return
    message = f"{subject} is continuous: it has {reason}. This needs levels, so cut it into a few ranges first."
    raise ContinuousError(message, variable)


def unite(
    answer: Answer | None, variable: str, stored: Mapping[str, Sequence[Label]]
) -> tuple[tuple[Label, ...], dict[Label, int]]:
    """The variable's labels, and the level of each stored value. `stored` has the distinct values by frame's name.

    Values that mean the same are one level, as 1 in one frame and "1" in another. One frame's values are never merged.
    """
    _check_shared(variable, stored)
    split = {key for values in stored.values() for key, count in Counter(map(meaning, values)).items() if count > 1}
    forms: dict[Label, list[Label]] = {}
    for value in dict.fromkeys(value for values in stored.values() for value in values):
        forms.setdefault(value if meaning(value) in split else meaning(value), []).append(value)
    levels = sorted(forms, key=_order)
    numeric = not split and not any(isinstance(level, str) for level in levels)
    numeric = numeric and not any(_PADDED.match(str(forms[level][0])) for level in levels)
    labels = [level if numeric else min(forms[level], key=_order) for level in levels]
    places = {value: place for place, level in enumerate(levels) for value in forms[level]}
    if answer is None:
        return tuple(labels), places
    taken: dict[int, Label] = {}
    for constant in [value.value for value in _stated(answer, variable) if isinstance(value, Constant)]:
        place = _match(answer, variable, constant, labels)
        if taken.setdefault(place, constant) != constant:
            both = _listed([taken[place], constant])
            raise CausalError(f"The query's {both} are the same level of {shown(variable)}. Write it one way.")
    return tuple(taken.get(place, label) for place, label in enumerate(labels)), places


def meaning(value: Label) -> Label:
    """The number that a string spells, if it spells one."""
    if not isinstance(value, str):
        return value
    if _NUMBER.fullmatch(value):
        number = Decimal(value)
        return int(number) if number == int(number) else float(number)
    return _TRUTHS.get(value.lower(), value)


def _order(value: Label) -> tuple[bool, Label, bool, str]:
    """Numbers by size, and then words."""
    meant = meaning(value)
    return isinstance(meant, str), meant, isinstance(value, str), str(value)


def _check_shared(variable: str, stored: Mapping[str, Sequence[Label]]) -> None:
    """Refuse frames that code a variable in ways that cannot be paired, such as "no"/"yes" and 0/1."""
    meanings = {name: set(map(meaning, values)) for name, values in stored.items()}
    for (first, ours), (second, theirs) in combinations(meanings.items(), 2):
        words = [any(isinstance(meant, str) for meant in side) for side in (ours, theirs)]
        # An experiment may have a single arm, or doses of its own, that no other source has.
        apart = ours.isdisjoint(theirs) and any(words) and (not all(words) or min(len(ours), len(theirs)) > 1)
        unclear = len(ours) + len(theirs) < len(stored[first]) + len(stored[second])
        if apart or (unclear and set(stored[first]) != set(stored[second])):
            a, b = (_listed(sorted(stored[name], key=_order)) for name in (first, second))
            raise CausalError(f"{shown(variable)} takes {a} in {first}, but {b} in {second}. Code it one way in both.")


def _stated(answer: Answer, variable: str) -> list[Value]:
    scope = answer.problem.scope
    return [scope.values[slot] for slot in bits(scope.stated) if scope.name(slot) == variable]


def _match(answer: Answer, variable: str, constant: Label, labels: Sequence[Label]) -> int:
    found = [label for label in labels if meaning(label) == meaning(constant)]
    if constant in found and all(isinstance(label, str) for label in found):
        found = [constant]
    if len(found) == 1:
        return labels.index(found[0])
    name, value, levels = shown(variable), _listed([constant]), _listed(labels)
    if found:
        raise CausalError(f"{name}={value} could mean {_listed(found)} alike. The levels of {name} are {levels}.")
    advice = _ask_for_contrast(answer, variable, labels) if constant in (0, 1) else ""
    raise CausalError(f"{name} never takes the value {value} in the data, where it takes {levels}.{advice}")


def _ask_for_contrast(answer: Answer, variable: str, labels: Sequence[Label]) -> str:
    """How to give a named effect other levels than its default 0 and 1."""
    effect = EFFECTS.get(answer.query.name.label) if answer.query.name else None
    if effect is None or len(labels) < 2:
        return ""
    roles = answer.roles
    outcome = next(name for name in roles if roles[name] == "outcome")
    varied = [name for name in roles if name != outcome and len(_stated(answer, name)) > 1]
    treatment = min(varied, key=lambda name: roles[name] != "treatment")
    if variable != treatment and (variable != outcome or effect.takes != "outcome levels"):
        return ""
    clause = f"from {_listed(labels[:1])} to {_listed(labels[1:2])}"
    if variable == outcome:
        clause = f"{shown(outcome)} {clause}"
    rest = {"paths": " along …", "held mediators": " via …"}.get(effect.takes or "", "")
    return (
        f" Say which levels to compare, as in {effect.label}({shown(treatment)} -> {shown(outcome)}{rest}, {clause})."
    )


def _listed(values: Iterable[Label]) -> str:
    return some([clip(constant_text(Constant(value))) for value in values])
