"""Why there is no formula, in words that need no theory."""

from __future__ import annotations

from collections.abc import Sequence

from causalwidgets.derivation.words import listed
from causalwidgets.identify.answer import Answer
from causalwidgets.identify.witness import Inconsistency

_NAMED = 6  # a longer list of variables is counted


def explain(answer: Answer) -> str:
    witness = answer.witness
    if witness is None:
        return ""
    subject = "The query" if len(answer.summands) == 1 else "A term of the query"
    if isinstance(witness, Inconsistency):
        return (
            f"{subject} depends on what happens to one and the same unit under two values of {witness.variable}. "
            "Any study, even an experiment, gives each unit only one of them."
        )
    inner, inside = _names(witness.inner), set(witness.inner)
    behave = "behaves" if len(inside) == 1 else "behave"
    others = [name for name in witness.outer if name not in inside]
    if not others:
        which = inner if len(inside) == 1 else "one of them"
        return f"{subject} depends on how {inner} {behave} when left alone, but every available source sets {which}."
    return (
        f"{subject} depends on how {inner} {behave} when {'its' if len(inside) == 1 else 'their'} causes are set. "
        f"But hidden causes tie {inner} to {_names(others)}, and the available data cannot tell "
        "what travels along the arrows from what the hidden causes do."
    )


def _names(names: Sequence[str]) -> str:
    return listed(names if len(names) <= _NAMED else [*names[: _NAMED - 2], f"{len(names) - _NAMED + 2:,} others"])
