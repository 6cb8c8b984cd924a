"""The one pass over a frame's rows: a group-by, run by the frame's own engine."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import narwhals as nw
import numpy as np

from causalwidgets.errors import CausalError
from causalwidgets.numeric.contraction import Array, TooLargeError
from causalwidgets.numeric.data.frames import Frame
from causalwidgets.numeric.data.levels import MAX_LEVELS, check_discrete, plain_value
from causalwidgets.numeric.data.outcomes import Moments, Outcomes, collected, factorized
from causalwidgets.numeric.tensors import Label
from causalwidgets.syntax.names import shown

MAX_GROUPS = 500_000  # brought back from a lazy engine
NO_LEVELS = (nw.List, nw.Array, nw.Struct, nw.Binary, nw.Date, nw.Datetime, nw.Duration, nw.Time)


@dataclass(frozen=True, eq=False)
class Column:
    values: list[Label]  # distinct
    codes: Array  # for each group, a position in `values`, or -1 where the value is missing


@dataclass(frozen=True, eq=False)
class Groups:
    columns: dict[str, Column]
    rows: Array  # how many are in each group
    counts: Array  # the sum of their weights
    moments: Moments


def group(
    frame: Frame,
    variables: Sequence[str],
    weights: str | None,
    averaged: Sequence[str] = (),
    origins: Mapping[str, float] | None = None,
) -> Groups:
    """The groups of rows that agree on the variables. Rows with missing values have groups like any other.

    Only an outcome that is huge for its spread, such as a timestamp, takes a second pass, about nearer `origins`.
    """
    keys = {f"key_{place}_": variable for place, variable in enumerate(variables)}
    amounts = {f"outcome_{place}_": variable for place, variable in enumerate(averaged)}
    chosen = keys | amounts | ({} if weights is None else {"weight": weights})
    table = frame.select(chosen) if chosen else frame.table
    schema = table.collect_schema()
    for key, variable in (keys | amounts).items():
        if isinstance(schema[key], NO_LEVELS):
            raise unusable(frame, variable, type(schema[key]).__name__)
    sums = {"n_rows": nw.len()}
    if weights is not None:
        if not schema["weight"].is_numeric():
            kind = type(schema["weight"]).__name__
            raise CausalError(f"The weights {shown(weights)} in {frame.name} must be numbers. Their type is {kind}.")
        weight = nw.col("weight")
        try:
            table = table.with_columns(weight.cast(nw.Float64))  # a sum of integers could wrap around
        except ValueError as error:  # PyArrow will not round an integer past 2^53
            raise CausalError(f"Store the weights {shown(weights)} in {frame.name} as floats. {error}") from None
        sums |= {"total": weight.sum(), "least": weight.min(), "n_weights": weight.count()}
    outcomes = Outcomes(frame, table, amounts, weights is not None, origins or {})
    table, by, sums = outcomes.table, [*keys, *outcomes.keys], sums | outcomes.sums
    try:
        grouped = table.group_by(*by).agg(**sums) if by else table.select(**sums)
        found = grouped if isinstance(grouped, nw.DataFrame) else collected(grouped, MAX_GROUPS + 1)
    except TypeError:
        # A pandas column of objects can hold lists, which its schema does not show.
        for key, variable in (keys | amounts).items():
            if schema[key] == nw.Object:
                raise unusable(frame, variable, "object") from None
        raise
    rows = found["n_rows"].to_numpy().astype(np.int64)
    if not rows.sum():
        raise CausalError(f"There are no rows in {frame.name}.")
    columns = {variable: read_column(frame, variable, found[key], rows, weights) for key, variable in keys.items()}
    if isinstance(table, nw.LazyFrame) and len(found) > MAX_GROUPS:
        raise TooLargeError(
            f"In {frame.name}, these {len(keys)} columns have more than {MAX_GROUPS:,} combinations of values, "
            "which is the limit for a lazy frame. Load the columns into memory, or merge some levels."
        )
    counts = rows.astype(float) if weights is None else _weights(frame, weights, found, rows)
    moments = outcomes.read(found, rows, counts)
    if origins is None and (nearer := outcomes.nearer_origins(moments)):
        return group(frame, variables, weights, averaged, nearer)
    return Groups(columns, rows, counts, moments)


def read_column(frame: Frame, variable: str, series: nw.Series[Any], rows: Array, weights: str | None) -> Column:
    codes, distinct = factorized(series)
    places: dict[Label, int] = {}
    merged = []
    for stored in distinct[: 5 * MAX_LEVELS]:  # enough to refuse the column by
        if (value := plain_value(stored)) is None:
            raise unusable(frame, variable, type(stored).__name__)
        merged.append(places.setdefault(value, len(places)))
    values = list(places)
    check_discrete(frame, variable, values, int(rows[codes >= 0].sum()) if weights is None else None)
    return Column(values, np.array([*merged, -1], np.int16)[codes])


def _weights(frame: Frame, name: str, found: nw.DataFrame[Any], rows: Array) -> Array:
    subject = f"The weights {shown(name)} in {frame.name}"
    totals: Array = found["total"].to_numpy().astype(float)
    if (rows != found["n_weights"].to_numpy()).any() or np.isnan(totals).any():
        raise CausalError(f"{subject} have missing values. Fill them in, or remove those rows.")
    if (least := found["least"].min()) < 0:
        raise CausalError(f"{subject} go down to {least:g}. A count cannot be negative.")
    if np.isinf(totals).any():
        raise CausalError(f"{subject} must be finite.")
    return totals


def unusable(frame: Frame, variable: str, kind: str) -> CausalError:
    return CausalError(
        f"The column {shown(variable)} in {frame.name} holds values of type {kind}. "
        "Levels must be numbers, strings or booleans, so convert it first."
    )
