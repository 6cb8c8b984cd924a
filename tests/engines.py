"""Questions that every engine must answer as pandas does. All data are simulated."""

from contextlib import contextmanager

import narwhals as nw
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import causalwidgets as cw

ROWS = 6000
BACK_DOOR = "Z -> {X Y}; X -> Y"
INSTRUMENT = "Z -> X -> Y; X <-> Y"


def _study():
    random = np.random.default_rng(0)
    z = random.integers(3, size=ROWS)
    x = random.random(ROWS) < 0.2 + 0.25 * z
    y = (random.random(ROWS) < 0.2 + 0.3 * x + 0.15 * z).astype(int)
    columns = {
        "Z": np.array(["north", "south", "east"])[z],
        "X": x,
        "Y": y,
        "income": 2 * x + z + random.normal(size=ROWS),
        "n": random.integers(0, 9, ROWS),
        "unused": random.random(ROWS),
    }
    return pa.table(columns)


def _with_gaps(table):
    """Nulls in a column of each type, and NaN beside them in the floats."""
    random = np.random.default_rng(1)
    columns = {name: table[name].to_numpy() for name in table.column_names}
    columns["income"] = np.where(random.random(ROWS) < 0.02, np.nan, columns["income"])
    gappy = ("Z", "X", "Y", "income")
    return pa.table({k: pa.array(v, mask=(random.random(ROWS) < 0.03) & (k in gappy)) for k, v in columns.items()})


STUDY = _study()
TABLES = {"study": STUDY, "gaps": _with_gaps(STUDY)}
INCOME = BACK_DOOR.replace("Y", "income"), "ATE(X -> income)"
# The table, the method, the graph, the query and the options.
QUESTIONS = {
    "effect": ("study", "estimate", BACK_DOOR, "ATE(X -> Y)", {}),
    "symbols": ("study", "estimate", BACK_DOOR, "P(Y | do(X))", {}),
    "weights": ("study", "estimate", BACK_DOOR, "ETT(X -> Y)", {"weights": "n"}),
    "missing": ("gaps", "estimate", BACK_DOOR, "ATE(X -> Y)", {"missing": "drop"}),
    "continuous": ("study", "estimate", *INCOME, {}),
    "continuous, weights, missing": ("gaps", "estimate", *INCOME, {"weights": "n", "missing": "drop"}),
    "bounds": ("study", "bounds", INSTRUMENT, "ATE(X -> Y)", {}),
    "bounds, weights, missing": ("gaps", "bounds", INSTRUMENT, "ATE(X -> Y)", {"weights": "n", "missing": "drop"}),
}


def numbers(question, data):
    _, method, graph, query, options = QUESTIONS[question]
    found = getattr(cw.identify(graph, query), method)(data, **options)
    return [found.lower, found.upper] if method == "bounds" else found.to_frame().to_numpy(float).ravel().tolist()


@contextmanager
def collected():
    """The length of each frame that a lazy engine hands over."""
    lengths, collect = [], nw.LazyFrame.collect

    def watched(*arguments, **options):
        lengths.append(len(frame := collect(*arguments, **options)))
        return frame

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(nw.LazyFrame, "collect", watched)
        yield lengths


def check_question(question, load):
    """`load` gives a table, by its name, as a frame of the engine."""
    name = QUESTIONS[question][0]
    data, expected = load(name), numbers(question, TABLES[name].to_pandas())
    with collected() as lengths:
        assert numbers(question, data) == pytest.approx(expected, rel=1e-9)
    if isinstance(data, pd.DataFrame | pl.DataFrame | pa.Table):
        assert not lengths
    else:
        *before, groups = lengths
        assert groups <= 4 * 3 * 3  # the levels of Z, X and Y, each with one for a missing value
        assert not before


def check_missing_values_are_counted(load):
    gaps = TABLES["gaps"].to_pandas().isna().sum()
    with pytest.raises(cw.CausalError, match="missing values") as caught:
        numbers("continuous", load("gaps"))
    for column in ("Z", "X", "income"):
        assert f"{gaps[column]} in {column}" in str(caught.value)


def check_two_sources(load):
    """The engine holds one trial, and pandas the other, with X stored another way."""
    result = cw.identify("A -> X -> Y <- Z; A <-> X; Z <-> Y", 'P(Y[A=1, Z="east"]=1)', available="do(A), do(Z)")
    first = pd.DataFrame({"A": [0] * 50 + [1] * 50, "X": ["0"] * 70 + ["1"] * 30, "Y": [0, 1] * 50, "Z": "east"})
    second = STUDY.to_pandas()
    means = second[second.Z == "east"].groupby("X").Y.mean()
    found, expected = (result.estimate({"do(A)": first, "do(Z)": frame}) for frame in (load("study"), second))
    assert found.value == pytest.approx(0.4 * means[False] + 0.6 * means[True])
    assert found.interval == pytest.approx(expected.interval)


def write_parquet(root, parts):
    """A folder of files for each table."""
    for name, table in TABLES.items():
        (root / name).mkdir()
        for part in range(parts):
            pq.write_table(table.slice(part * ROWS // parts, ROWS // parts), root / name / f"{part}.parquet")
    return root
