"""An answer's formula and derivation, tested in random models."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from causalwidgets.derivation.words import agree, listed
from causalwidgets.errors import CausalError
from causalwidgets.expr.formula import Formula
from causalwidgets.graph.diagram import Diagram
from causalwidgets.identify.answer import Answer
from causalwidgets.numeric.compare import Disagreement, check_options, compare
from causalwidgets.numeric.contraction import OutOfWorkError, allowance

_FORMULA = "the formula"
_WORK = 400_000_000  # cells for each model: some seconds


class Failure(NamedTuple):
    what: str  # "the formula", or a step's number and rule
    disagreement: Disagreement


class Unchecked(NamedTuple):
    what: str
    reason: str


@dataclass(frozen=True, slots=True, repr=False)
class Verification:
    """True when the formula and every equation were checked, and all of them hold."""

    models: int
    held: tuple[str, ...]
    failures: tuple[Failure, ...]
    unchecked: tuple[Unchecked, ...]
    gap: float  # the largest between the two sides of what held

    def __bool__(self) -> bool:
        return not (self.failures or self.unchecked)

    def __repr__(self) -> str:
        sentences = []
        if self.failures:
            (what, found), *others = self.failures
            values = ", ".join(f"{symbol}={value!r}" for symbol, value in list(found.values.items())[:8])
            place = f" at {values}{', …' * (len(found.values) > 8)}" if values else ""
            sentences.append(f"{what} fails{place}: it gives {found.right:.12g} in place of {found.left:.12g}.")
            if others:
                sentences.append(f"so {agree(len(others), 'does', 'do')} {listed([other.what for other in others])}.")
        if self.held:
            models = f"{self.models} random {agree(self.models, 'model', 'models')}"
            verb = agree(len(self.held), "holds", "hold")
            sentences.append(f"{_counted(self.held)} {verb} in {models} (largest gap {self.gap:.0e}).")
        if self.unchecked:
            names = [item.what for item in self.unchecked]
            steps = listed([name.partition(" (")[0] for name in names if name != _FORMULA])
            sentences.append(f"{_counted(names)} could not be checked{f' ({steps})' if steps else ''}.")
            sentences.append(self.unchecked[0].reason)
        text = " ".join(sentence[0].upper() + sentence[1:] for sentence in sentences)
        return text.replace("gap 0e+00", "gap 0") or "There is no formula and no equation to check."


def verify(answer: Answer, seed: int = 0, models: int = 3) -> Verification:
    """Check that the formula has the query's value, and that each equation of the derivation is true."""
    check_options(seed, models)
    held, failures, unchecked, gap = [], [], [], 0.0
    claims = _claims(answer)
    with allowance(_WORK * models):
        for what, left, others in claims:
            try:
                found = _check(answer.diagram, left, others, seed, models)
            except CausalError as error:
                unchecked.append(Unchecked(what, error.message))
                if isinstance(error, OutOfWorkError):
                    unchecked += [Unchecked(name, error.message) for name, _, _ in claims]
            else:
                if isinstance(found, Disagreement):
                    failures.append(Failure(what, found))
                else:
                    held.append(what)
                    gap = max(gap, found)
    return Verification(models, tuple(held), tuple(failures), tuple(unchecked), gap)


def _check(diagram: Diagram, left: Formula, others: list[Formula], seed: int, models: int) -> Disagreement | float:
    plain, gap = left.to_dict(), 0.0
    for right in others:
        found = compare(diagram, plain, right.to_dict(), seed, models)
        if isinstance(found, Disagreement):
            return found
        gap = max(gap, found)
    return gap


def _claims(answer: Answer) -> Iterator[tuple[str, Formula, list[Formula]]]:
    """What is claimed, as its name, a formula, and the others that it should equal."""
    if answer.formula is not None:
        yield _FORMULA, answer.question, [answer.formula]
    for number, step in enumerate(answer.steps, 1):
        if step.left is not None:
            yield f"step {number} ({step.rule})", step.left, [side for side in (step.right, step.via) if side]
    for part in answer.parts:
        if part.formula is not None and part.query.name:
            yield f"the part {part.query.name.label}", part.question, [part.formula]


def _counted(names: tuple[str, ...] | list[str]) -> str:
    equations = sum(name != _FORMULA for name in names)
    counted = [f"{equations} {agree(equations, 'equation', 'equations')}"] if equations else []
    return listed([_FORMULA] * (_FORMULA in names) + counted)
