"""A model as plain data. Exact probabilities are stored as trees, so that no text is ever run as code."""

from __future__ import annotations

import re
from collections.abc import Mapping
from fractions import Fraction
from numbers import Rational, Real
from typing import TYPE_CHECKING, Any

import numpy as np

from causalwidgets.errors import CausalError
from causalwidgets.expr.plain import Plain
from causalwidgets.numeric.model_parts import Parts, by_name
from causalwidgets.syntax.tokens import clip

if TYPE_CHECKING:
    from causalwidgets.numeric.model import Model

VERSION = 1
MAX_DEPTH = 50  # of an expression
_OPERATIONS = ("Add", "Mul", "Pow", "exp", "log")
_FRACTION = re.compile(r"-?[0-9]+(/[1-9][0-9]*)?")


def write(model: Model) -> Plain:
    exact = {name: [*map(_tree, weights)] for name, weights in model.noise.items() if weights.dtype == object}
    levels = model.levels | model.noise_levels
    named = {name: list(labels) for name, labels in levels.items() if labels != tuple(range(len(labels)))}
    optional = {"levels": named, "latent": list(model.latent), "exact": exact}
    return {
        "version": VERSION,
        "sizes": dict(model.sizes),
        "noise": {name: [*map(_rounded, weights)] for name, weights in model.noise.items()},
        "mechanisms": {v: {"inputs": list(m.inputs), "table": m.table.tolist()} for v, m in model.mechanisms.items()},
    } | {key: part for key, part in optional.items() if part}


def read(plain: Plain) -> Parts:
    keys = ("sizes", "noise", "mechanisms")
    if not (isinstance(plain, Mapping) and all(isinstance(plain.get(key), Mapping) for key in keys)):
        raise CausalError("A model is a dictionary that holds three others: sizes, noise and mechanisms.")
    if plain.get("version", VERSION) != VERSION:
        raise CausalError(f"The model has version {plain['version']!r}, and only version {VERSION} can be read.")
    noise = dict(plain["noise"])
    for name, trees in by_name("exact", plain.get("exact", {})).items():
        try:
            weights = [_expression(tree, 0) for tree in trees]
            rounded, stated = np.array([[*map(_rounded, weights)], noise[name]], dtype=float)
        except (TypeError, ValueError, KeyError, OverflowError):
            raise CausalError(f"The exact probabilities of the noise {name} cannot be read.") from None
        if not np.allclose(rounded, stated, rtol=0, atol=1e-9, equal_nan=True):
            raise CausalError(f'The noise {name} has different probabilities under "noise" and under "exact".')
        noise[name] = weights
    return Parts(plain["sizes"], noise, plain["mechanisms"], plain.get("levels"))


def _rounded(weight: Any) -> float | None:
    return float(weight) if isinstance(weight, Real) or weight.is_number else None


def _tree(weight: Any, depth: int = 0) -> Any:
    if isinstance(weight, Rational):
        return str(weight)
    if isinstance(weight, Real) or weight.is_Float:
        return float(weight)
    kind = type(weight).__name__
    if kind == "Symbol":
        return {"symbol": weight.name, "assumptions": dict(sorted(weight.assumptions0.items()))}
    if kind == "Exp1":
        return {"op": "exp", "args": ["1"]}
    if kind not in _OPERATIONS or depth == MAX_DEPTH:
        raise CausalError(
            f"{clip(str(weight))} cannot be stored. A stored probability is made of numbers and symbols, "
            f"with arithmetic, exp and log, at most {MAX_DEPTH} deep."
        )
    return {"op": kind, "args": [_tree(arg, depth + 1) for arg in weight.args]}


def _expression(tree: object, depth: int) -> Any:
    if isinstance(tree, str) and _FRACTION.fullmatch(tree):
        return Fraction(tree)
    if isinstance(tree, float):
        return tree
    import sympy

    match tree:
        case {"symbol": str(name), "assumptions": dict(facts)} if all(isinstance(f, bool) for f in facts.values()):
            return sympy.Symbol(name, **facts)
        case {"op": str(op), "args": list(args)} if op in _OPERATIONS and depth < MAX_DEPTH:
            return getattr(sympy, op)(*(_expression(arg, depth + 1) for arg in args))
    raise ValueError(tree)
