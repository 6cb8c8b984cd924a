"""Mechanisms written as Python functions, turned into tables."""

from __future__ import annotations

from collections.abc import Callable, Container, Mapping, Sequence
from inspect import signature
from itertools import product
from math import prod
from typing import Any

import numpy as np

from causalwidgets.errors import CausalError
from causalwidgets.graph.diagram import Diagram
from causalwidgets.numeric.contraction import TooLargeError
from causalwidgets.numeric.model_parts import Parts, as_label, by_name, read_levels, read_names, read_noise
from causalwidgets.numeric.tensors import Label
from causalwidgets.syntax.tokens import clip

MAX_CALLS = 2**20  # of one function


def tabulate(functions: object, noise: object, inputs: object, levels: object) -> Parts:
    """Call each function once for every combination of its inputs' values, causes before effects."""
    rules, given, labels = by_name("functions", functions), by_name("inputs", inputs), read_levels(levels)
    if unknown := [name for name in (*given, *labels) if name not in rules]:
        raise CausalError(f"The model has no function for {unknown[0]}.")
    values: dict[str, Sequence[Any]] = {}  # as the functions take them
    weights = {}
    for name, chances in by_name("noise", noise).items():
        if name in rules:
            raise CausalError(f"{name} is both a variable and noise.")
        weights[name] = read_noise(name, list(chances.values()) if isinstance(chances, Mapping) else chances)
        values[name] = list(chances) if isinstance(chances, Mapping) else range(len(weights[name]))
        labels[name] = tuple(repr(v) if (label := as_label(v)) is None else label for v in values[name])
    known = {*rules, *weights}
    calls = {variable: _call(variable, rule, given.get(variable), known) for variable, rule in rules.items()}
    arrows = [(name, variable) for variable, (names, _) in calls.items() for name in names if name in rules]
    mechanisms = {}
    for variable in Diagram(arrows, nodes=rules).whole.names:
        names, function = calls[variable]
        shape = [len(values[name]) for name in names]
        if prod(shape) > MAX_CALLS:
            raise TooLargeError(f"The inputs of {variable} have more than the limit of {MAX_CALLS:,} combinations.")
        returned: dict[Label, Any] = {}
        results = []
        for arguments in product(*(values[name] for name in names)):
            label, value = _result(variable, function, names, arguments, labels.get(variable))
            returned.setdefault(label, value)
            results.append(label)
        own = labels.setdefault(variable, tuple(sorted(returned, key=lambda label: (isinstance(label, str), label))))
        values[variable] = [returned.get(label, label) for label in own]
        state = {label: place for place, label in enumerate(own)}
        mechanisms[variable] = {"inputs": names, "table": np.reshape([state[label] for label in results], shape)}
    return Parts({variable: len(labels[variable]) for variable in rules}, weights, mechanisms, labels)


def _call(
    variable: str, function: object, given: object, known: Container[str]
) -> tuple[tuple[str, ...], Callable[..., Any]]:
    """The inputs' names, and a function that takes their values in that order."""
    if not callable(function):
        raise CausalError(f"{variable} needs a function, such as lambda X, U: X ^ U, not {clip(repr(function))}.")
    advice = f"List the inputs in inputs={{{variable!r}: [...]}}."
    call: Callable[..., Any]
    if given is not None:
        names, call = read_names(f"inputs[{variable!r}]", given), function
    else:
        try:
            parameters = signature(function).parameters.values()
        except (TypeError, ValueError):
            raise CausalError(f"The function of {variable} does not name its parameters. {advice}") from None
        if any(p.kind in (p.VAR_POSITIONAL, p.VAR_KEYWORD) for p in parameters):
            raise CausalError(f"The function of {variable} takes any number of arguments. {advice}")
        used = [p for p in parameters if p.default is p.empty or p.name in known]
        names = tuple(p.name for p in used)
        leading = [p for p in parameters if p.kind == p.POSITIONAL_ONLY]

        def by_parameter(*arguments: Any) -> Any:
            named = dict(zip(names, arguments, strict=True))
            return function(*[named.pop(p.name, p.default) for p in leading], **named)

        call = by_parameter

    if unknown := [name for name in names if name not in known]:
        raise CausalError(f"{variable} has the input {unknown[0]}, which is neither a variable nor noise.")
    return names, call


def _result(
    variable: str,
    function: Callable[..., Any],
    names: Sequence[str],
    arguments: Sequence[Any],
    allowed: Sequence[Label] | None,
) -> tuple[Label, Any]:
    def fault(what: str) -> CausalError:
        place = ", ".join(f"{name}={clip(repr(value))}" for name, value in zip(names, arguments, strict=True))
        return CausalError(f"{f'At {place}, the' if place else 'The'} function of {variable} {what}")

    try:
        value = function(*arguments)
    except Exception as error:
        raise fault(f"raised {type(error).__name__}: {error}") from error
    label = as_label(value)
    if label is None:
        raise fault(f"returned {clip(repr(value))}. A variable's value is text or a finite number.")
    if allowed is not None and label not in allowed:
        raise fault(f"returned {clip(repr(value))}, which is not among its levels.")
    return label, value
