"""A short run of the benchmarks' simulation of intervals."""

import pytest
from scipy.stats import binom

from benchmarks.scenarios import BACK_DOOR, SCENARIOS, simulate


@pytest.mark.parametrize("name", SCENARIOS)
def test_intervals_cover_the_truth_and_are_no_wider_than_needed(name):
    scenario = SCENARIOS[name]
    replicates = 20 if scenario is BACK_DOOR else 150
    found = simulate(scenario, replicates)
    fewest, most = binom.interval(0.998, replicates, 0.95)
    assert fewest <= round(found.coverage * replicates) <= most
    assert abs(found.bias) < found.spread * (0.25 + 3 / replicates**0.5)
    assert found.width / (2 * 1.96 * found.spread) == pytest.approx(1, abs=3 / replicates**0.5)
