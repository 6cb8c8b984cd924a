"""What a model gives its user: the values of queries, samples and exact distributions."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from math import prod
from numbers import Integral, Rational, Real
from typing import TYPE_CHECKING, Any

import numpy as np

from causalwidgets.errors import CausalError
from causalwidgets.expr.formula import Formula
from causalwidgets.expr.nodes import add
from causalwidgets.identify.problem import Problem
from causalwidgets.identify.summands import prepare_summands
from causalwidgets.numeric import tensors
from causalwidgets.numeric.contraction import Array, TooLargeError, check_size
from causalwidgets.numeric.model_parts import as_label, by_name, generator, read_names
from causalwidgets.numeric.tensors import Label
from causalwidgets.query import Sources
from causalwidgets.syntax.cell import read_query

if TYPE_CHECKING:
    import pandas as pd

    from causalwidgets.numeric.model import Model

Experiment = str | Iterable[str] | Mapping[str, Label | None] | None
MAX_SAMPLED = 2**28  # rows times variables and noise


def value(model: Model, query: object, at: object) -> Any:
    plain = _question(model, query).to_dict()
    fixed = dict(by_name("at", at))
    free = tensors.free_symbols(plain)
    for symbol, label in fixed.items():
        if symbol not in free:
            raise CausalError(f"at= has {symbol}, but the free symbols are: {', '.join(free) or 'none'}.")
        _state(model, _known(model, "The formula", plain["symbols"][symbol])[0], label)
    table = model.evaluate(plain, fixed)
    distinct = plain.get("distinct", ())
    for a, b in distinct:
        if a in fixed and b in fixed and fixed[a] == fixed[b]:
            raise CausalError(f"{a} and {b} stand for different values, and at= gives them the same.")
    symbols = [symbol for symbol in free if symbol not in fixed]
    if not symbols:
        number = table.at({})
        if number != number:
            raise CausalError("The value is undefined: a condition has probability 0 in this model.")
        return _tidy(model, number)
    frame = _grid({symbol: model.levels[plain["symbols"][symbol]] for symbol in symbols})
    kept = np.ones(len(frame), bool)
    for pair in distinct:
        a, b = (fixed[symbol] if symbol in fixed else frame[symbol].to_numpy() for symbol in pair)
        kept &= a != b
    name = "value"
    while name in symbols:
        name += "_"
    frame[name] = _tidied(model, table.along(symbols).ravel())
    return frame[kept].reset_index(drop=True)


def sample(model: Model, n: object, do: Experiment, seed: int | None) -> pd.DataFrame:
    import pandas as pd

    if isinstance(n, bool) or not isinstance(n, Integral) or int(n) < 0:
        raise CausalError(f"The number of rows must be a whole number, 0 or more, not {n!r}.")
    rows, settings, rng = int(n), _settings(model, do), generator(seed)
    if rows * (len(model.sizes) + len(model.noise)) > MAX_SAMPLED:
        raise TooLargeError(f"The rows times the variables and noise pass the limit of {MAX_SAMPLED:,}.")
    states: dict[str, Array] = {}
    for name, weights in model.noise.items():
        try:
            chances = weights.astype(float)
        except TypeError:
            raise CausalError(f"A sample needs numbers, and the noise {name} has symbols.") from None
        drawn = rng.choice(len(chances), rows, p=chances / chances.sum())
        states[name] = drawn.astype(np.min_scalar_type(len(chances)))
    for variable in model.graph.whole.names:
        inputs, table = model.mechanisms[variable]
        if variable in settings:
            found = rng.choice(settings[variable], rows)
        else:
            found = np.broadcast_to(table[tuple(states[name] for name in inputs)], rows)
        states[variable] = found.astype(np.min_scalar_type(model.sizes[variable]))
    return pd.DataFrame({v: _column(model.levels[v], states[v]) for v in _observed(model)}, copy=False)


def distribution(model: Model, variables: object, do: Experiment, weights: str, exact: bool) -> pd.DataFrame:
    settings = _settings(model, do)
    asked = _observed(model) if variables is None else _known(model, "variables", variables)
    columns = list(dict.fromkeys([*(v for v in settings if v not in asked), *asked]))
    if not isinstance(weights, str) or weights in columns:
        raise CausalError(f"weights= must be text that names no variable, not {weights!r}.")
    levels = {v: [model.levels[v][s] for s in settings.get(v, range(model.sizes[v]))] for v in columns}
    shape = [len(labels) for labels in levels.values()]
    check_size(shape)
    plain = tensors.distribution([v for v in columns if v not in settings], list(settings))
    table = model.evaluate(plain, {v: levels[v][0] for v in settings if len(levels[v]) == 1})
    arms = prod(map(len, settings.values()))
    chances = np.broadcast_to(table.along(columns), shape).ravel()
    chances = _tidied(model, chances * Fraction(1, arms) if chances.dtype == object else chances / arms)
    frame = _grid(levels)
    frame[weights] = chances if exact or not all(isinstance(c, Real) for c in chances) else chances.astype(float)
    return frame


def _question(model: Model, query: object) -> Formula:
    if isinstance(query, Formula):
        return query
    if query is None:
        raise CausalError("There is no formula to evaluate. Where a result has none, give its .query.")
    if not isinstance(query, str):
        raise CausalError(f"The query must be text or a formula, not {type(query).__name__}.")
    read = read_query(query, model.graph)
    problem = Problem(model.graph, read, Sources())
    return Formula(add([(summand.sign, summand.asked) for summand in prepare_summands(problem, read)]), problem.scope)


def _observed(model: Model) -> list[str]:
    return [variable for variable in model.sizes if variable not in model.latent]


def _known(model: Model, argument: str, names: object) -> tuple[str, ...]:
    found = read_names(argument, names)
    if unknown := [name for name in found if name not in model.sizes]:
        raise CausalError(f"The model has no variable {unknown[0]}.")
    return found


def _state(model: Model, variable: str, value: object) -> int:
    label = as_label(value)
    if label is None or label not in model.levels[variable]:
        raise CausalError(f"{variable} never takes the value {value!r}.")
    return model.levels[variable].index(label)


def _settings(model: Model, do: Experiment) -> dict[str, Sequence[int]]:
    """The states that each variable of the experiment may be given, all equally likely."""
    found: dict[str, Sequence[int]] = {}
    for variable in _known(model, "do", () if do is None else do):
        label = do[variable] if isinstance(do, Mapping) else None
        found[variable] = range(model.sizes[variable]) if label is None else [_state(model, variable, label)]
    return found


def _column(labels: Sequence[Label], states: Array) -> Any:
    import pandas as pd

    if any(isinstance(label, str) for label in labels):
        return pd.Categorical.from_codes(states, list(labels))
    return np.array(labels)[states]


def _grid(levels: Mapping[str, Sequence[Label]]) -> pd.DataFrame:
    """Every combination, with the last column changing fastest."""
    import pandas as pd

    shape = [len(labels) for labels in levels.values()]
    columns, run = {}, prod(shape)
    rows = np.arange(run)
    for name, labels in levels.items():
        run //= len(labels)
        columns[name] = _column(labels, rows // run % len(labels))
    return pd.DataFrame(columns, index=range(len(rows)))


def _tidied(model: Model, numbers: Array) -> Array:
    return numbers if numbers.dtype == float else np.array([_tidy(model, number) for number in numbers.tolist()])


def _tidy(model: Model, number: Any) -> Any:
    """A float, a fraction, or the shorter of an expression's factored and expanded forms."""
    if isinstance(number, Rational) and any(weights.dtype == object for weights in model.noise.values()):
        return Fraction(int(number.numerator), int(number.denominator))
    if isinstance(number, Real):
        return float(number)
    import sympy

    expanded = sympy.cancel(number)
    return min(sympy.factor(expanded), expanded, key=sympy.count_ops)
