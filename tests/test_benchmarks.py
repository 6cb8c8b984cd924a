"""The benchmarks' harness."""

import sys
import time
from functools import cache

import pytest

if sys.platform != "linux":
    pytest.skip("the benchmarks need Linux", allow_module_level=True)

from benchmarks import report
from benchmarks.harness import Limits, measure, measure_prepared

LIMITS = Limits(seconds=2, gigabytes=64)


def spin(seconds):
    end = time.process_time() + seconds
    while time.process_time() < end:
        pass


def test_a_cache_does_not_shorten_later_runs():
    assert measure(cache(spin), 0.02, limits=LIMITS).figures["seconds"] >= 0.02


def test_preparation_is_not_timed_and_figures_come_back():
    found = measure_prepared(lambda: spin(0.1) or (lambda: {"size": 7}), LIMITS)
    assert found.figures["size"] == 7
    assert found.figures["seconds"] < 0.05


def test_a_run_past_a_limit_has_no_time():
    late = measure(spin, 60, limits=Limits(0.3, 64))
    assert report.milliseconds(late) == "> 0.3 s"
    assert report.ratio(late, measure(spin, 0.01, limits=LIMITS)).startswith("> ")
    assert report.milliseconds(measure(bytes, 2**37, limits=LIMITS)) == "MemoryError"


def test_rewriting_changes_one_suite_alone(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("a\n<!-- x -->\nold\n<!-- /x -->\n<!-- y -->\nkept\n<!-- /y -->\n")
    report.rewrite(page, "x", ["one", "two"])
    assert page.read_text() == "a\n<!-- x -->\n\none\n\ntwo\n\n<!-- /x -->\n<!-- y -->\nkept\n<!-- /y -->\n"
