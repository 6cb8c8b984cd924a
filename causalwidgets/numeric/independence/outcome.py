"""What one test gives."""

from __future__ import annotations

from typing import NamedTuple


class Outcome(NamedTuple):
    test: str
    statistic: float
    effect_size: float
    p: float


UNINFORMATIVE = Outcome("none", 0.0, 0.0, 1.0)  # the two variables never both vary under one condition
