"""From rows to an estimate with its interval, beside one group-by, DoWhy and pyAgrum."""

from __future__ import annotations

import json
import os
import subprocess
from collections.abc import Callable, Iterator
from functools import partial
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import causalwidgets as cw
from benchmarks import report
from benchmarks.harness import Figures, Limits, Measurement, Work, measure, measure_prepared
from benchmarks.options import Options
from benchmarks.scenarios import BACK_DOOR, coin

_QUESTION = "{A B C} -> {X Y}; X -> Y", "ATE(X -> Y)"
_ROWS = 2_000_000
_CHAIN = 50, 100_000  # variables and rows
_PATIENCE = 12  # times the usual limit, since these runs read many rows


def _study() -> pd.DataFrame:
    """The chances are additive, so that a linear regression estimates the same effect, 0.2."""
    random = np.random.default_rng(0)
    a, b, c = (random.integers(levels, size=_ROWS) for levels in (2, 3, 4))
    x = coin(random, _ROWS, 0.2 + 0.2 * a + 0.1 * b + 0.05 * c)
    y = coin(random, _ROWS, 0.1 + 0.2 * x + 0.15 * a + 0.1 * b + 0.05 * c)
    return pd.DataFrame({"A": a, "B": b, "C": c, "X": x, "Y": y})


def _estimate(graph: str, query: str, data: object) -> Figures:
    found = cw.identify(graph, query).estimate(data)
    low, high = found.interval
    return {"value": found.value, "low": low, "high": high}


def _group_by(data: pd.DataFrame) -> None:
    data.groupby(list(data.columns)).size()


def _pyagrum(data: pd.DataFrame, limits: Limits) -> Measurement:
    import pyagrum
    from pyagrum.causal_model import CausalModel, causalImpact

    def run() -> Figures:
        network = pyagrum.fastBN("A[2]->X[2]->Y[2]; B[3]->X; C[4]->X; A->Y; B->Y; C->Y")
        pyagrum.BNLearner(data, network).fitParameters(network)
        _, effect, _ = causalImpact(CausalModel(network), on="Y", doing="X")
        return {"value": effect[{"X": 1, "Y": 1}] - effect[{"X": 0, "Y": 1}]}

    return measure(run, limits=limits)


def _dowhy(data: pd.DataFrame, folder: Path, limits: Limits) -> tuple[str, Measurement]:
    if not (python := os.environ.get("DOWHY_PYTHON")):
        return "DoWhy", Measurement(failure="not run")
    np.savez(path := folder / "study.npz", **data)
    command = [python, "-m", "benchmarks.dowhy_peer", path, str(limits.seconds), str(limits.gigabytes)]
    release, found = json.loads(subprocess.check_output(command, cwd=Path(__file__).parents[2]))
    return f"DoWhy {release}", Measurement(**found)


def _value(found: Measurement) -> str:
    figures = found.figures
    interval = " ({low:.4f} to {high:.4f})" if "low" in figures else ""
    return ("{value:.4f}" + interval).format(**figures) if "value" in figures else "–"


def _back_door(data: pd.DataFrame, folder: Path, limits: Limits, peers: bool) -> str:
    unit, ours = measure(_group_by, data, limits=limits), measure(_estimate, *_QUESTION, data, limits=limits)
    tools = [("one pandas group-by", unit), ("causalwidgets", ours)]
    if peers:
        tools += [_dowhy(data, folder, limits), (f"pyAgrum {version('pyagrum')}", _pyagrum(data, limits))]
    values = {name: found.figures["value"] for name, found in tools if "value" in found.figures}
    if np.ptp(list(values.values())) > 2e-4:  # under a third of the standard error
        raise SystemExit(f"The tools give different estimates: {values}")
    rows = [[n, report.milliseconds(m), report.ratio(m, unit), report.ratio(m, ours), _value(m)] for n, m in tools]
    header = ["Tool", "ms", "Group-bys", "Against causalwidgets", "Estimate"]
    return report.table(f"A back door on {_ROWS:,} discrete rows", header, rows)


# The engines are imported in the child, since their threads would not survive a fork.
def _duckdb(paths: list[str]) -> object:
    import duckdb

    return duckdb.read_parquet(paths)


def _polars(paths: list[str]) -> object:
    import polars

    return polars.scan_parquet(paths)


def _write_parquet(data: pd.DataFrame, path: str) -> None:
    import duckdb

    duckdb.from_df(data).write_parquet(path)


def _lazy(data: pd.DataFrame, folder: Path, limits: Limits) -> str:
    measure(_write_parquet, data, path := str(folder / "study.parquet"), limits=limits)

    def row(name: str, scan: Callable[[list[str]], object], copies: int) -> list[str]:
        found = measure_prepared(lambda: partial(_estimate, *_QUESTION, scan([path] * copies)), limits)
        memory = report.figure(found, "memory", 2**20)
        return [name, f"{copies * _ROWS:,}", report.milliseconds(found), memory, _value(found)]

    engines = ("DuckDB", _duckdb), ("lazy polars", _polars)
    rows = (row(*engine, copies) for engine in engines for copies in (5, 50, 150))
    return report.table("The same question on Parquet files", ["Engine", "Rows", "ms", "MB", "Estimate"], rows)


def _chain() -> Work:
    """Treatments and states alternate, so the formula needs every column. Treated throughout, a state nears 0.8."""
    size, rows = _CHAIN
    random, state, columns = np.random.default_rng(0), 0, []
    for _ in range(size // 2):
        treatment = coin(random, rows, 0.3 + 0.4 * state)
        state = coin(random, rows, 0.1 + 0.5 * state + 0.3 * treatment)
        columns += [treatment, state]
    names = [f"V{i}" for i in range(size)]
    graph = f"{' -> '.join(names)}; {' -> '.join(names[1::2])}"
    query = f"P({names[-1]}=1 | do({', '.join(f'{name}=1' for name in names[::2])}))"
    return partial(_estimate, graph, query, pd.DataFrame(dict(zip(names, columns, strict=True))))


def _continuous(rows: int) -> Work:
    return partial(_estimate, BACK_DOOR.graph, BACK_DOOR.query, BACK_DOOR.draw(np.random.default_rng(0), rows))


def _others(limits: Limits) -> str:
    def row(name: str, rows: int, truth: float, prepare: Callable[[], Work]) -> list[str]:
        found = measure_prepared(prepare, limits)
        memory = report.figure(found, "memory", 2**20)
        return [name, f"{rows:,}", report.milliseconds(found), memory, _value(found), f"{truth:.4f}"]

    cases = [(f"a chain of {_CHAIN[0]} variables", _CHAIN[1], 0.8, _chain)]
    cases += [("continuous back door", n, BACK_DOOR.truth, partial(_continuous, n)) for n in (1000, 10_000, 100_000)]
    header = ["Study", "Rows", "ms", "MB", "Estimate", "Truth"]
    return report.table("Many variables, and continuous ones", header, (row(*case) for case in cases))


def tables(options: Options) -> Iterator[str]:
    limits = Limits(_PATIENCE * options.limits.seconds, options.limits.gigabytes)
    data = _study()
    _estimate(*_QUESTION, data.head(10_000))  # so that no child's time or memory includes these imports
    yield report.setting("causalwidgets", "pandas", "duckdb", "polars", "scikit-learn")
    with TemporaryDirectory() as folder:
        yield _back_door(data, Path(folder), limits, options.peers)
        yield _lazy(data, Path(folder), limits)
    yield _others(limits)
