"""A model small enough to check by hand, in which two formulas differ.

Each variable rolls a ten-sided die and reads its value from a row chosen by its inputs, and each hidden common
cause is a fair coin. So all of its probabilities are tenths, and none is zero.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Mapping
from typing import NamedTuple

import numpy as np

from causalwidgets.errors import CausalError
from causalwidgets.expr.plain import Plain
from causalwidgets.expr.text import constant_text
from causalwidgets.numeric.compare import Disagreement
from causalwidgets.numeric.model import Model
from causalwidgets.numeric.tensors import Label, mentions
from causalwidgets.report.blocks import Block, Table
from causalwidgets.syntax.names import shown
from causalwidgets.variables import Constant

SIDES = 10
_INPUTS = 120  # the most arrows that a model may have for the search to start
_FIRST_TRIES, _TRIES, _LAST_TRIES = 30, 4, 20
_VISIBLE = 1e-6  # a smaller gap is of no use as an example


class _Plan(NamedTuple):
    inputs: Mapping[str, tuple[str, ...]]  # each variable's parents and coins
    levels: Mapping[str, tuple[Label, ...]]
    values: Mapping[str, Label]


def simplest(found: Disagreement, left: Plain, right: Plain, seed: int) -> Disagreement | None:
    """The same disagreement in a model of dice, with as few arrows and states as still show it."""
    rng = np.random.default_rng(seed)
    model, owners = found.model, left["symbols"] | right["symbols"]
    uses = Counter(name for rule in model.mechanisms.values() for name in rule.inputs)
    causes = {v: tuple(c for c in m.inputs if c in model.sizes or uses[c] > 1) for v, m in model.mechanisms.items()}
    needed = _ancestors(causes, named(left, right))
    plan = _Plan({v: own if v in needed else () for v, own in causes.items()}, model.levels, found.values)
    if sum(map(len, plan.inputs.values())) > _INPUTS or max(model.sizes.values()) > SIDES:
        return None

    def attempt(plan: _Plan) -> Disagreement | None:
        try:
            dice = _dice(plan, rng)
            true, given = (float(dice.evaluate(side, plan.values).at({})) for side in (left, right))
        except CausalError:  # a level that a formula names is gone, or the tables are too large
            return None
        agrees = np.isnan(true) or abs(true - given) <= _VISIBLE * max(1, abs(true))
        return None if agrees else Disagreement(dice, plan.values, true, given)

    def search(plan: _Plan, tries: int) -> Disagreement | None:
        return next(filter(None, (attempt(plan) for _ in range(tries))), None)

    if (best := search(plan, _FIRST_TRIES)) is None:
        return None
    for variable in needed:
        if (fewer := _without_a_level(plan, variable, owners)) and (better := search(fewer, _TRIES)):
            plan, best = fewer, better
    arrows = [(c, v if c in model.sizes else None) for v, own in plan.inputs.items() for c in own]
    for cause, effect in dict.fromkeys(arrows):
        inputs = {v: tuple(c for c in own if c != cause or effect not in (v, None)) for v, own in plan.inputs.items()}
        if better := search(plan._replace(inputs=inputs), _TRIES):
            plan, best = plan._replace(inputs=inputs), better
    others = filter(None, (attempt(plan) for _ in range(_LAST_TRIES)))
    return max((best, *others), key=lambda each: abs(each.left - each.right))


def named(*formulas: Plain) -> list[str]:
    """The variables that the formulas are about."""
    found = [variable for plain in formulas for node in plain["nodes"] for variable, _ in mentions(node) if variable]
    return list(dict.fromkeys([*found, *(variable for plain in formulas for variable in plain["symbols"].values())]))


def tables(model: Model, variables: Collection[str], rolls: bool) -> list[Block]:
    """A model of dice, as far as it bears on the variables. With `rolls`, the value for each roll of the die."""
    causes = {variable: rule.inputs[:-1] for variable, rule in model.mechanisms.items()}
    needed = _ancestors(causes, variables)
    found: list[Block] = [
        f"{shown(coin)} is a hidden fair coin, 0 or 1."
        for coin in model.noise
        if coin in needed  # a die is no variable's cause here
    ]
    for variable in sorted((v for v in causes if v in needed), key=lambda v: len(_ancestors(causes, [v]))):
        labels, table, name = model.levels[variable], model.mechanisms[variable].table, shown(variable)
        states = range(len(labels) == 2, len(labels))
        columns = [f"{name} on rolls 1 to {SIDES}"] if rolls else [f"P({name}={spelt(labels[s])})" for s in states]
        rows = []
        for place in np.ndindex(table.shape[:-1]):
            row = table[place]
            given = [spelt(model.levels.get(c, (0, 1))[s]) for c, s in zip(causes[variable], place, strict=True)]
            cells = [" ".join(spelt(labels[s]) for s in row)] if rolls else [f"{np.mean(row == s):g}" for s in states]
            rows.append(given + cells)
        found.append(Table("", [*map(shown, causes[variable]), *columns], rows))
    return found


def spelt(label: Label) -> str:
    return constant_text(Constant(label))


def _ancestors(causes: Mapping[str, tuple[str, ...]], variables: Collection[str]) -> list[str]:
    found = list(variables)
    for variable in found:
        found += [cause for cause in causes.get(variable, ()) if cause not in found]
    return found


def _without_a_level(plan: _Plan, variable: str, owners: Mapping[str, str]) -> _Plan | None:
    """The plan with the variable's last level gone, if it can spare one. Its symbols keep different values."""
    *kept, gone = plan.levels.get(variable, (0, 1))
    own = {symbol: value for symbol, value in plan.values.items() if owners[symbol] == variable}
    unused = [label for label in kept if label not in own.values()]
    if len(kept) < 2 or not unused:
        return None
    moved = {symbol: unused[0] for symbol, value in own.items() if value == gone}
    return _Plan(plan.inputs, {**plan.levels, variable: tuple(kept)}, {**plan.values, **moved})


def _dice(plan: _Plan, rng: np.random.Generator) -> Model:
    sizes = {variable: len(labels) for variable, labels in plan.levels.items()}
    noise = {cause: [0.5, 0.5] for own in plan.inputs.values() for cause in own if cause not in sizes}
    mechanisms = {}
    for variable, size in sizes.items():
        die = f"die of {variable}"
        while die in sizes or die in noise:
            die += "'"
        noise[die] = [1 / SIDES] * SIDES
        shape = [sizes.get(cause, 2) for cause in plan.inputs[variable]]
        chances = rng.dirichlet([0.7] * size, shape)
        table = (rng.random([*shape, SIDES, 1]) > chances.cumsum(-1)[..., None, :-1]).sum(-1)
        table[..., :size] = np.arange(size)
        mechanisms[variable] = {"inputs": [*plan.inputs[variable], die], "table": rng.permuted(table, axis=-1)}
    return Model(sizes, noise, mechanisms, plan.levels)
