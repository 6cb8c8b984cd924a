"""Tests of conditional independence on users' data."""

from causalwidgets.numeric.independence.battery import examine, holm
from causalwidgets.numeric.independence.outcome import Outcome

__all__ = ["Outcome", "examine", "holm"]
