"""What every estimator takes and gives."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from causalwidgets.errors import CausalError
from causalwidgets.numeric.tensors import Label
from causalwidgets.report.blocks import Block

LEVEL = 0.95


@dataclass(frozen=True, slots=True)
class Options:
    weights: str | None = None  # a column of counts
    missing: str = "raise"
    seed: int = 0
    regressor: Any = None  # scikit-learn estimators, in place of the default learners
    classifier: Any = None


class Row(NamedTuple):
    at: Mapping[str, Label]  # the values of the query's symbols
    value: float
    low: float
    high: float


class Fit(NamedTuple):
    rows: Sequence[Sequence[Row]]  # for each answer that was asked for
    method: str  # a sentence that names the estimator, the interval's method and the rows used
    cautions: Sequence[str] = ()  # poor overlap, dropped rows, and all else that a reader must not miss
    details: Sequence[Block] = ()


class EmptyStratumError(CausalError):
    """The formula needs a stratum that the data lack."""

    def __init__(self, message: str, thin: bool = False) -> None:
        super().__init__(message)
        self.thin = thin  # the strata are so many that some are empty by chance, and learners can bridge them
