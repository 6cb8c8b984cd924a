"""PySpark in local mode gives the numbers that pandas does. `make test-spark` runs this, and needs Java."""

import sys

import engines
import pytest

import causalwidgets as cw


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    from pyspark.sql import SparkSession  # not at the top, since the search for doctests imports every file

    root = engines.write_parquet(tmp_path_factory.mktemp("parquet"), 2)
    settings = {"spark.ui.enabled": "false", "spark.sql.shuffle.partitions": 2, "spark.driver.host": "127.0.0.1"}
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        with SparkSession.builder.master("local[2]").config(map=settings).getOrCreate() as spark:
            yield lambda name: spark.read.parquet(str(root / name))


@pytest.mark.parametrize("question", engines.QUESTIONS)
def test_same_numbers_from_counts_alone(question, load):
    engines.check_question(question, load)


def test_missing_values_are_counted(load):
    engines.check_missing_values_are_counted(load)


def test_two_sources_on_different_engines(load):
    engines.check_two_sources(load)


def test_names_that_spark_reads_as_paths_or_in_any_case(load):
    data = load("study").withColumnsRenamed({"Z": "a.b", "unused": "x"})
    found = cw.identify('"a.b" -> {X Y}; X -> Y', "ATE(X -> Y)").estimate(data)
    assert found.value == pytest.approx(engines.numbers("effect", engines.STUDY)[0])
