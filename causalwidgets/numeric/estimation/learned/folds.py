"""Which rows are held out together."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from causalwidgets.numeric.contraction import Array
from causalwidgets.numeric.data.rows import Rows

_FOLDS, _FOLDS_IF_MANY, _MANY = 5, 3, 20_000
_DISTINCT = 0.75  # the share of different values in a column that tells individuals apart


class Folds(NamedTuple):
    rows: Rows
    of: Array  # each row's fold
    number: int
    copies: bool  # whether a weight stands for copies of one individual


def deal(rows: Rows, seed: int) -> Folds:
    """Deal the rows at random.

    Where a measurement tells individuals apart, a row's copies stay together, so that none predicts itself.
    Otherwise a row is a cell of a table, whose members are dealt one by one: holding out a whole cell would
    bias the predictions for it, as its neighbours with the other treatment or outcome stay in.
    """
    random, n = np.random.default_rng(seed), len(rows.weights)
    number = _FOLDS if n < _MANY else _FOLDS_IF_MANY
    folds = random.permutation(n) % number
    if rows.weights.max() <= 1 or any(len(np.unique(values)) > _DISTINCT * n for values in rows.measured.values()):
        return Folds(rows, folds, number, True)
    whole = np.minimum(rows.weights, 2.0**53).astype(np.int64)
    shares = random.multinomial(whole, np.full(number, 1 / number)).astype(float)
    shares[np.arange(n), folds] += rows.weights - whole
    cells, folds = np.nonzero(shares)
    dealt = replace(
        rows,
        weights=shares[cells, folds],
        coded={name: replace(column, codes=column.codes[cells]) for name, column in rows.coded.items()},
        measured={name: values[cells] for name, values in rows.measured.items()},
    )
    return Folds(dealt, folds, number, False)
