"""Simulated studies whose true effects are known in closed form, and how often the intervals cover them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.random import Generator

import causalwidgets as cw


@dataclass(frozen=True)
class Scenario:
    graph: str
    query: str
    draw: Callable[[Generator, int], object]
    truth: float
    rows: int
    available: str = "observations"

    def identify(self) -> cw.Result:
        return cw.identify(self.graph, self.query, available=self.available)


@dataclass(frozen=True)
class Performance:
    coverage: float
    bias: float
    spread: float  # the standard deviation of the estimates
    width: float


def simulate(scenario: Scenario, replicates: int) -> Performance:
    """Each replicate has its own seed, so a short run is the start of a long one."""
    result = scenario.identify()
    seeds = range(replicates)
    found = (result.estimate(scenario.draw(np.random.default_rng([1, s]), scenario.rows), seed=s) for s in seeds)
    value, low, high = np.array([(each.value, *each.interval) for each in found]).T
    covered = (low <= scenario.truth) & (scenario.truth <= high)
    return Performance(covered.mean(), value.mean() - scenario.truth, value.std(ddof=1), (high - low).mean())


def coin(random: Generator, rows: int, chance: object = 0.5) -> np.ndarray:
    return (random.random(rows) < chance).astype(np.int64)


def _back_door(random: Generator, rows: int) -> pd.DataFrame:
    a, b = random.normal(size=(2, rows))
    c = random.uniform(-1, 1, rows)
    x = coin(random, rows, 1 / (1 + np.exp(0.4 - 0.8 * np.sin(1.5 * a) - 0.9 * np.tanh(b**2 - 0.5) - 0.5 * a * c)))
    untreated = np.sin(1.5 * a) + 0.6 * b**2 + 0.5 * a * c + np.exp(c)
    y = untreated + x * (0.8 + 0.6 * c**2 + 0.3 * a) + random.normal(size=rows) * (0.8 + 0.4 * np.abs(c))
    return pd.DataFrame({"A": a, "B": b, "C": c, "X": x, "Y": y})


def _front_door(random: Generator, rows: int) -> pd.DataFrame:
    u = coin(random, rows)
    x = coin(random, rows, 0.25 + 0.45 * u)
    m = coin(random, rows, 0.2 + 0.55 * x)
    return pd.DataFrame({"X": x, "M": m, "Y": coin(random, rows, 0.1 + 0.25 * u + m * (0.3 + 0.2 * u))})


def _napkin(random: Generator, rows: int) -> pd.DataFrame:
    u, v = coin(random, rows), coin(random, rows)
    w = coin(random, rows, 0.15 + 0.35 * u + 0.35 * v)
    z = coin(random, rows, 0.3 + 0.4 * w)
    x = coin(random, rows, 0.2 + 0.3 * z + 0.3 * u)
    return pd.DataFrame({"W": w, "Z": z, "X": x, "Y": coin(random, rows, 0.1 + 0.35 * v + x * (0.25 + 0.15 * v))})


def _mediation(random: Generator, rows: int) -> pd.DataFrame:
    c = coin(random, rows, 0.4)
    x = coin(random, rows, 0.3 + 0.4 * c)
    m = coin(random, rows, 0.2 + 0.4 * x + 0.2 * c)
    return pd.DataFrame({"C": c, "X": x, "M": m, "Y": c + 2 * m + x * (1 + 1.5 * m) + random.exponential(size=rows)})


def _two_trials(random: Generator, rows: int) -> dict[str, pd.DataFrame]:
    def trial(randomised: str, size: int) -> pd.DataFrame:
        u, v = coin(random, size), coin(random, size)
        a = coin(random, size, 0.5 if randomised == "A" else 0.2 + 0.6 * u)
        b = coin(random, size, 0.5 if randomised == "B" else 0.2 + 0.6 * v)
        m = coin(random, size, 0.1 + 0.4 * a + 0.3 * u)
        y = coin(random, size, 0.05 + 0.5 * m + 0.2 * v + 0.2 * b * m)
        return pd.DataFrame({"A": a, "B": b, "M": m, "Y": y})

    return {"do(A)": trial("A", rows // 4), "do(B)": trial("B", rows - rows // 4)}


BACK_DOOR = Scenario("{A B C} -> {X Y}; X -> Y", "ATE(X -> Y)", _back_door, 0.8 + 0.6 / 3, 1000)
SCENARIOS = {
    "back door, continuous": BACK_DOOR,
    "front door": Scenario("X -> M -> Y; X <-> Y", "ATE(X -> Y)", _front_door, 0.55 * (0.3 + 0.2 / 2), 1000),
    "napkin": Scenario("W -> Z -> X -> Y; W <-> X; W <-> Y", "ATE(X -> Y)", _napkin, 0.25 + 0.15 / 2, 1000),
    "NDE": Scenario(
        "C -> {X M Y}; X -> M -> Y; X -> Y", "NDE(X -> Y via M)", _mediation, 1 + 1.5 * (0.2 + 0.2 * 0.4), 1000
    ),
    "two sources": Scenario(
        "A -> M -> Y <- B; A <-> M; B <-> Y",
        "E[Y[A=1, B=1] - Y[A=0, B=0]]",
        _two_trials,
        0.7 * 0.65 - 0.5 * 0.25,  # M is 1 with chance 0.65 under A=1, and 0.25 under A=0
        1000,
        "do(A), do(B)",
    ),
}
