"""Counter-models, remedies and bounds, for a small witness in a growing graph."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

import causalwidgets as cw
from benchmarks import report
from benchmarks.harness import Work, measure_prepared
from benchmarks.options import Options

_ROWS = 2_000


def _graph(place: str, size: int) -> str:
    """An instrument and a bow, with a ladder of further variables before, after or beside them."""
    last = size - 4
    ladder = [f"V{i} -> V{j}" for i in range(last) for j in (i + 1, i + 2) if j <= last]
    joins = {
        "before": f"V{last} -> Z -> X -> Y; X <-> Y",
        "after": f"Z -> X -> V0; X <-> V0; V{last} -> Y",
        "beside": "Z -> X -> Y -> V0; X <-> Y",
    }
    return "; ".join([joins[place], *ladder])


def _call(name: str, text: str) -> Work:
    result = cw.identify(text, "ATE(X -> Y)")
    nodes = list(result.graph.nodes)
    data = pd.DataFrame(np.random.default_rng(0).integers(2, size=(_ROWS, len(nodes))), columns=nodes)

    def run() -> None:
        getattr(result, name)(*[data] if name == "bounds" else [])

    return run


def tables(options: Options) -> Iterator[str]:
    calls = ["counterexample", "remedies", "bounds"]

    def row(place: str, size: int) -> list[str]:
        found = (measure_prepared(partial(_call, name, _graph(place, size)), options.limits) for name in calls)
        return [place, f"{size:,}", *map(report.milliseconds, found)]

    yield report.setting("causalwidgets", "scipy")
    rows = (row(place, size) for place in ("before", "after", "beside") for size in options.sizes)
    yield report.table("Each call, in ms", ["The rest lies", "Nodes", *(f"`{name}`" for name in calls)], rows)
