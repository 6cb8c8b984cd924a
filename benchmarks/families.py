"""Identifiable effects of any size. A family takes a size and gives (graph text, treatments, outcome)."""

from __future__ import annotations

import random
import runpy
from collections.abc import Callable
from dataclasses import dataclass
from math import isqrt
from pathlib import Path

Problem = tuple[str, list[str], str]
Family = Callable[[int], Problem]
Edge = tuple[str, str]


def confounders(n: int) -> Problem:
    """Measured common causes of treatment and outcome, all of which need adjusting for."""
    return "; ".join(["X -> Y", *(f"Z{i} -> X; Z{i} -> Y" for i in range(n - 2))]), ["X"], "Y"


def mediators(n: int) -> Problem:
    """A front door of parallel paths, each through two mediators."""
    paths = (f"X -> A{i}; A{i} -> B{i}; B{i} -> Y" for i in range(n // 2 - 1))
    return "; ".join(["X <-> Y", *paths]), ["X"], "Y"


def grid(n: int) -> Problem:
    """A panel: each unit affects itself and its neighbour at the next time. One unit's times share causes."""
    units = isqrt(n)
    times = n // units
    edges = [f"U{u}t{t - 1} -> U{v}t{t}" for t in range(1, times) for u in range(units) for v in (u, (u + 1) % units)]
    edges += [f"U{units - 1}t{t - 1} <-> U{units - 1}t{t}" for t in range(1, times)]
    return "; ".join(edges), ["U0t0"], f"U{units - 1}t{times - 1}"


def tangled(n: int) -> Problem:
    """A chain with a second cause from anywhere earlier, and distant confounding that spares the treatment."""
    rng = random.Random(0)
    treatment = n // 3
    directed = {(cause, i) for i in range(1, n) for cause in (i - 1, rng.randrange(i))}
    others = [i for i in range(n) if i != treatment]
    pairs = {tuple(sorted(rng.sample(others, 2))) for _ in range(n // 5)}
    edges = [f"V{a} -> V{b}" for a, b in sorted(directed)] + [f"V{a} <-> V{b}" for a, b in sorted(pairs)]
    return "; ".join(edges), [f"V{treatment}"], f"V{n - 1}"


FAMILIES: list[Family] = [confounders, mediators, grid, tangled]


def read_families(path: Path) -> list[Family]:
    """The `FAMILIES` of a Python file like this one."""
    return list(runpy.run_path(str(path))["FAMILIES"])


@dataclass(frozen=True)
class Case:
    """A problem as lists of names, from which each tool builds its own graph."""

    text: str
    nodes: list[str]
    directed: list[Edge]
    bidirected: list[Edge]
    treatments: list[str]
    outcome: str

    @classmethod
    def of(cls, family: Family, size: int) -> Case:
        text, treatments, outcome = family(size)
        edges = [statement.split() for statement in text.split(";")]
        directed, bidirected = ([(a, b) for a, sign, b in edges if sign == kind] for kind in ("->", "<->"))
        nodes = list(dict.fromkeys(name for a, _, b in edges for name in (a, b)))
        return cls(text, nodes, directed, bidirected, treatments, outcome)

    @property
    def effect(self) -> str:
        return f"P({self.outcome} | do({', '.join(self.treatments)}))"

    @property
    def counterfactual(self) -> str:
        """The outcome under treatment, among those who went without the first treatment."""
        return f"P({self.outcome}[{', '.join(f'{name}=1' for name in self.treatments)}]=1 | {self.treatments[0]}=0)"
