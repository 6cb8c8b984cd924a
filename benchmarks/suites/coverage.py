"""How often the 95% intervals hold the true effect, in seeded simulations."""

from __future__ import annotations

from collections.abc import Iterator

from benchmarks import report
from benchmarks.options import Options
from benchmarks.scenarios import SCENARIOS, Scenario, simulate

_REPLICATES = 1000


def _row(name: str, scenario: Scenario) -> list[str]:
    found = simulate(scenario, _REPLICATES)
    figures = f"{found.coverage:.1%}", f"{found.bias:+.4f}", f"{found.spread:.4f}", f"{found.width:.3f}"
    return [name, f"{scenario.rows:,}", f"{scenario.truth:.3f}", *figures]


def tables(options: Options) -> Iterator[str]:
    yield report.setting("causalwidgets", "numpy", "scikit-learn")
    header = ["Study", "Rows", "Truth", "Coverage", "Bias", "Standard deviation", "Mean width"]
    yield report.table(f"95% intervals in {_REPLICATES:,} replicates", header, (_row(*s) for s in SCENARIOS.items()))
