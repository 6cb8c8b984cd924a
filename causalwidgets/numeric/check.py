"""Whether a formula that the user typed answers a query, and if not, why."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from math import isnan
from typing import Literal

import numpy as np

from causalwidgets.derivation.words import agree, listed
from causalwidgets.errors import CausalError
from causalwidgets.expr.plain import Plain
from causalwidgets.identify.answer import Answer
from causalwidgets.numeric.compare import Disagreement, disagreement
from causalwidgets.numeric.contraction import Array
from causalwidgets.numeric.dice import named, simplest, spelt, tables
from causalwidgets.numeric.mistakes import bad_adjustment, beyond_the_data, hidden_value
from causalwidgets.numeric.model import Model
from causalwidgets.numeric.repair import wrong_term
from causalwidgets.numeric.tensors import Label, free_symbols
from causalwidgets.report.blocks import Block, Report, Table
from causalwidgets.report.printing import Reported
from causalwidgets.syntax.formulas import EXAMPLE, OTHER_QUERY, Typed, read_formula
from causalwidgets.syntax.names import shown

MODELS = 6
_ROWS = 80  # the most lines of a model that are printed
_HEADINGS = {"right": "Right.", "wrong": "Wrong.", "no answer": "True, but not an answer."}
_NO_FORMULA = "The query is not identifiable, so no formula in the available data is right."


@dataclass(frozen=True, slots=True, repr=False)
class Check(Reported):
    """True when the formula has the query's value and needs only the available data."""

    verdict: Literal["right", "wrong", "no answer"]
    reason: str | None = None  # one sentence, where the cause can be told
    model: Model | None = None  # in which a wrong formula fails
    values: Mapping[str, Label] = field(default_factory=dict)  # of the free symbols
    truth: float | None = None  # the query's value there
    value: float | None = None  # the formula's, which is NaN where it is undefined
    _blocks: tuple[Block, ...] = ()

    def __bool__(self) -> bool:
        return self.verdict == "right"

    def report(self) -> Report:
        return Report(_HEADINGS[self.verdict], self.reason or "", self._blocks)


def check(answer: Answer, text: str, seed: int = 0) -> Check:
    """Compare a formula with the query in random models of the graph, each evaluated without sampling."""
    if not isinstance(text, str):
        raise CausalError(f'The formula must be text, such as "{EXAMPLE}", not {type(text).__name__}.')
    typed = read_formula(text, answer.diagram, answer.query)
    question = answer.question.to_dict()
    with np.errstate(over="ignore", invalid="ignore"):
        if typed.left and disagreement(answer.diagram, question, typed.left[0], seed, MODELS):
            raise typed.tokens.error(f"{OTHER_QUERY} That is {answer.question}.", 0, typed.left[1])
        if found := disagreement(answer.diagram, question, typed.plain, seed, MODELS):
            return _wrong(answer, question, typed, found, seed)
    impossible = answer.verdict == "not identifiable"
    if lack := beyond_the_data(answer, typed):
        return Check("no answer", lack, _blocks=(_NO_FORMULA,) * impossible)
    if impossible:  # the proof outweighs the models
        return Check("wrong", _NO_FORMULA)
    remarks = [f"It equals {answer.question} in {MODELS} random models of the graph."]
    if spare := [shown(symbol) for symbol in _spare(question, typed.plain)]:
        remarks.append(f"Any value of {listed(spare)} will do.")
    if answer.formula is not None and answer.formula.terms < len(typed.factors):
        counts = f"{answer.formula.terms} {agree(answer.formula.terms, 'term', 'terms')}"
        remarks.append(f"A shorter formula has {counts} to its {len(typed.factors)}: {answer.formula}")
    return Check("right", _blocks=tuple(remarks))


def _wrong(answer: Answer, question: Plain, typed: Typed, found: Disagreement, seed: int) -> Check:
    plain = typed.plain
    with_fewest_states = disagreement(answer.diagram, question, plain, seed, models=1)
    found = with_fewest_states or found
    small = simplest(found, question, plain, seed)
    lack = beyond_the_data(answer, typed)
    if answer.verdict == "not identifiable" and not lack:
        reason: str | None = _NO_FORMULA
    elif isnan(found.right):
        reason = "It divides by zero, or has a condition that cannot hold."
    elif with_fewest_states is None:
        reason = _too_few_values((small or found).model)
    else:
        reason = (
            _left_free(question, plain, found)
            or hidden_value(question, plain)
            or bad_adjustment(answer, plain)
            or lack
            or wrong_term(answer, question, plain)
            or _ignored(question, plain, found)
            or _not_a_distribution(question, plain, found)
        )
    found = small or found
    rolls = any(node["op"] in ("counterfactual", "expectation") for node in question["nodes"] + plain["nodes"])
    printed = tables(found.model, named(question, plain), rolls) if small else []
    if sum(len(table.rows) for table in printed if isinstance(table, Table)) > _ROWS:
        printed = []
    remarks = [_comparison(answer, found, "the model below" if printed else "the model kept in .model")]
    if printed:
        dice = " Each variable rolls its own ten-sided die, once for all worlds." * rolls
        remarks.append(f"A variable depends only on those in its table.{dice}")
    if len(found.model.sizes) < len(answer.diagram.nodes):
        remarks.append("The model leaves some variables out, and an arrow or a coin may stand for a path through them.")
    return Check("wrong", reason, found.model, found.values, found.left, found.right, (*remarks, *printed))


def _comparison(answer: Answer, found: Disagreement, where: str) -> str:
    values = listed([f"{shown(symbol)}={spelt(value)}" for symbol, value in found.values.items()])
    digits = next((n for n in range(4, 17) if f"{found.left:.{n}g}" != f"{found.right:.{n}g}"), 17)
    truth, value = (f"{0 if abs(number) < 1e-15 else number:.{digits}g}" for number in (found.left, found.right))
    gives = "is undefined" if isnan(found.right) else f"gives {value}"
    return f"In {where}{f', at {values}' if values else ''}, {answer.question} is {truth} but the formula {gives}."


def _spare(plain: Plain, other: Plain) -> list[str]:
    """The free symbols of the second formula that the first lacks."""
    own = set(free_symbols(plain))
    return [symbol for symbol in free_symbols(other) if symbol not in own]


def _along(plain: Plain, found: Disagreement, symbols: list[str]) -> Array:
    """A formula's values as the symbols vary, and all else stays as in the disagreement."""
    fixed = {symbol: value for symbol, value in found.values.items() if symbol not in symbols}
    return found.model.evaluate(plain, fixed).array


def _varying(plain: Plain, found: Disagreement, symbols: list[str]) -> list[str]:
    return [shown(symbol) for symbol in symbols if np.ptp(_along(plain, found, [symbol])) > 1e-9]


def _left_free(question: Plain, plain: Plain, found: Disagreement) -> str | None:
    if free := _varying(plain, found, _spare(question, plain)):
        them = agree(len(free), "it", "them")
        return f"It leaves {listed(free)} free: its value changes with {them}, and the query does not name {them}."
    return None


def _ignored(question: Plain, plain: Plain, found: Disagreement) -> str | None:
    if ignored := _varying(question, found, _spare(plain, question)):
        return f"It does not depend on {listed(ignored, 'or')}, but the query does."
    return None


def _not_a_distribution(question: Plain, plain: Plain, found: Disagreement) -> str | None:
    root = question["nodes"][question["root"]]
    outcomes = list(root["of"].values()) if root["op"] == "p" else []
    if not outcomes or not all(outcome in free_symbols(plain) for outcome in outcomes):
        return None
    if abs(_along(plain, found, outcomes).sum() - 1) <= 1e-9:
        return None
    return f"It is not a distribution: over all values of {listed([*map(shown, outcomes)])} it does not add up to 1."


def _too_few_values(model: Model) -> str | None:
    larger = [f"{shown(variable)} has {size}" for variable, size in model.sizes.items() if size > 2]
    return f"It counts on variables having few values, and fails where {listed(larger)}." if larger else None
