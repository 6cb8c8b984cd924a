"""Covariates as matrices: plain for any learner, and expanded into splines and products for the default one."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import combinations
from math import isqrt
from typing import NamedTuple

import numpy as np

from causalwidgets.numeric.contraction import Array, TooLargeError
from causalwidgets.numeric.data.rows import Rows
from causalwidgets.numeric.tensors import Label

MAX_COLUMNS, MAX_CELLS = 1500, 100_000_000  # of the plain matrix
_FEW_LEVELS = 16  # up to so many numbers, each may have an effect of its own
_RAMPS = 14  # the most knots in a variable
_KNOTS = 100  # about how many all variables share
_FEW = 6  # up to so many variables, each pair's product has its own penalty, and may curve
_PRODUCTS, _CURVED_PRODUCTS = 300, 110  # the most columns
_BINS = 255
_ROOM = 200_000_000  # cells of the expanded matrix


class Basis(NamedTuple):
    matrix: Array  # its first column is all ones
    groups: Array  # for each column, a number that it shares with those under the same penalty


class _Feature(NamedTuple):
    values: Array  # numbers, or the codes of categories
    ordered: bool
    distinct: Array
    like: Array | slice  # for each row, the row whose value it is given

    def one_hot(self) -> Array:
        return np.asarray(self.values[:, None] == self.distinct[int(len(self.distinct) == 2) :], np.float32)


class Design:
    """The rows' features, some of them fixed at a level. The columns are the same whatever is fixed."""

    def __init__(self, rows: Rows, features: Sequence[str], at: Mapping[str, Label]) -> None:
        self.n = len(rows.weights)
        self._features = []
        for name in features:
            if name in rows.measured:
                values, ordered = rows.measured[name], True
            else:
                column = rows.coded[name]
                ordered = column.ordered
                values = np.array(column.levels, float)[column.codes] if ordered else column.codes
            like = np.full(self.n, rows.discrete(name).has(at[name]).argmax()) if name in at else slice(None)
            if len(distinct := np.unique(values)) > 1:
                self._features.append(_Feature(values, ordered, distinct, like))
        self.width = sum(1 if f.ordered or len(f.distinct) == 2 else len(f.distinct) for f in self._features)
        if self.width > MAX_COLUMNS or self.width * self.n > MAX_CELLS:
            raise TooLargeError(
                f"With a column for each category, the covariates in {rows.name} fill {self.width:,} columns of "
                f"{self.n:,} rows. The limits are {MAX_COLUMNS:,} columns and {MAX_CELLS:,} cells. "
                "Merge some categories, or take a random sample of the rows."
            )

    @cached_property
    def plain(self) -> Array:
        """Numbers as they are and categories one-hot, in the order of the variables' names."""
        return np.column_stack([(f.values if f.ordered else f.one_hot())[f.like] for f in self._features]).astype(float)

    @cached_property
    def binned(self) -> Array:
        """The plain matrix by quantile, which is all that trees use. They are slow to find weighted ones."""
        blocks = []
        for feature in self._features:
            if feature.ordered:
                edges = np.unique(np.quantile(feature.values, np.arange(1, _BINS) / _BINS, method="lower"))
                edges = feature.distinct if len(feature.distinct) <= _BINS else edges
                blocks.append(np.searchsorted(edges, feature.values).astype(np.float32)[feature.like])
            else:
                blocks.append(feature.one_hot()[feature.like])
        return np.column_stack(blocks)

    @cached_property
    def basis(self) -> Basis:
        room = _ROOM // self.n - self.width
        curved = sum(f.ordered and len(f.distinct) > _FEW_LEVELS for f in self._features)
        knots = min(max(_KNOTS // max(curved, 1), 4), _RAMPS, room // (2 * max(curved, 1)))
        lines, groups = [], []  # the straight terms share a penalty
        factors: list[tuple[Array, Array | None]] = []
        for feature in self._features:
            if len(feature.distinct) > 2 and not feature.ordered:
                block = feature.one_hot()
                groups.append(block[feature.like])
                if len(feature.distinct) <= 5:
                    factors.append((_standard(block[:, 1:])[feature.like], None))
                continue
            line, bend = _line(feature.values), None
            lines.append(line[feature.like])
            if len(feature.distinct) > _FEW_LEVELS:
                groups += [_ramps(line, knots)[feature.like]] if knots > 0 else []
                bend = _bends(line)[feature.like] if len(self._features) <= _FEW else None
            elif 2 < len(feature.distinct) <= room // len(self._features):
                groups.append(feature.one_hot()[feature.like])
            factors.append((line[feature.like], bend))
        room -= sum(block.shape[1] for block in groups)
        groups += _products(factors, min(_PRODUCTS, self.n // 4, room))
        blocks = [np.ones((self.n, 1), np.float32), *([np.hstack(lines)] if lines else []), *groups]
        return Basis(np.hstack(blocks), np.repeat(np.arange(len(blocks)), [block.shape[1] for block in blocks]))


def _standard(block: Array) -> Array:
    centred = block - block.mean(0)
    spread = centred.std(0)
    return np.asarray(centred / np.where(spread > 0, spread, 1), np.float32)


def _line(values: Array) -> Array:
    """A standardised column, with wild values pulled in so that they cannot set its scale."""
    values = values / np.abs(values).max()
    low, high = np.quantile(values, [0.01, 0.99])
    return _standard((np.clip(values, 2 * low - high, 2 * high - low) if low < high else values)[:, None])


def _ramps(line: Array, knots: int) -> Array:
    """A linear spline less its straight part, so that a penalty keeps the slope from changing."""
    shares = np.arange(1, knots + 1) / (knots + 1)
    places = (np.quantile(line, shares) + line.min() + shares * np.ptp(line)) / 2  # the tails need knots too
    block = np.abs(line - places.astype(np.float32))
    block -= block.mean(0)
    return np.asarray(block - line * (line.T @ block / len(line)))


def _bends(line: Array) -> Array:
    """Curves to multiply by another variable's: a bowl, and then ever finer and fainter waves over the ranks."""
    ranks = np.searchsorted(np.sort(line[:, 0]), line) / len(line)
    waves = np.arange(1, 5)
    return np.hstack([_standard(np.minimum(line**2, 6)) / 2, np.cos(np.pi * waves * ranks) * 1.5 / waves], dtype="f4")


def _products(factors: Sequence[tuple[Array, Array | None]], most: int) -> list[Array]:
    """The interactions of each pair of variables, as far as there is room."""
    widths = [line.shape[1] for line, _ in factors]
    count = (sum(widths) ** 2 - sum(width**2 for width in widths)) // 2
    if not 0 < count <= most:
        return []
    pairs = list(combinations(factors, 2))
    straight = [_times(a, b) for (a, _), (b, _) in pairs]
    if len(factors) > _FEW:
        return [np.hstack(straight)]
    depth = isqrt(min(most, _CURVED_PRODUCTS) // count) - 1
    if depth < 1:
        return straight
    pairs = list(combinations([(line, None if bend is None else bend[:, :depth]) for line, bend in factors], 2))
    curved = [
        [_times(u, v) for u, v in ((a, bend_b), (bend_a, b), (bend_a, bend_b)) if u is not None and v is not None]
        for (a, bend_a), (b, bend_b) in pairs
    ]
    return straight + [np.hstack(blocks) for blocks in curved if blocks]


def _times(a: Array, b: Array) -> Array:
    return np.asarray(a[:, :, None] * b[:, None, :]).reshape(len(a), -1)
