"""Every engine gives the same numbers, from one group-by of its own. All data are simulated."""

import os

import dask.dataframe as dd
import duckdb
import engines
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from distributed import Client, LocalCluster
from engines import QUESTIONS, ROWS, STUDY, TABLES, numbers

import causalwidgets as cw

pytestmark = pytest.mark.filterwarnings("error::FutureWarning")

PARTS = 4
READERS = {
    "pandas": lambda folder: pq.read_table(folder).to_pandas(),
    "polars": lambda folder: pl.read_parquet(folder / "*.parquet"),
    "lazy polars": lambda folder: pl.scan_parquet(folder / "*.parquet"),
    "pyarrow": pq.read_table,
    "duckdb": lambda folder: duckdb.read_parquet(str(folder / "*.parquet")),
    "dask": dd.read_parquet,
}


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    return engines.write_parquet(tmp_path_factory.mktemp("parquet"), PARTS)


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    # Without a dashboard Dask still serves its health checks, so they too get a free port on loopback.
    options = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": tmp_path_factory.mktemp("dask")}
    scheduler = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=2, threads_per_worker=1, scheduler_kwargs=scheduler, **options) as local, Client(local):
        yield local


@pytest.fixture(params=READERS)
def load(request, files):
    if request.param == "dask":
        request.getfixturevalue("cluster")
    return lambda name: READERS[request.param](files / name)


@pytest.mark.parametrize("question", QUESTIONS)
def test_same_numbers_from_counts_alone(question, load):
    engines.check_question(question, load)


def test_missing_values_are_counted(load):
    engines.check_missing_values_are_counted(load)


def test_two_sources_on_different_engines(load):
    engines.check_two_sources(load)


@pytest.mark.parametrize(("question", "outcome"), [("effect", "Y"), ("continuous", "income")])
def test_the_shared_number_is_the_adjustment_formula(question, outcome):
    data = STUDY.to_pandas()
    means = data.groupby(["X", "Z"])[outcome].mean()
    expected = ((means[True] - means[False]) * data.Z.value_counts(normalize=True)).sum()
    assert numbers(question, data)[0] == pytest.approx(expected)


@pytest.mark.parametrize("question", QUESTIONS)
def test_polars_reads_each_row_once(question):
    seen = []
    data = pl.from_arrow(TABLES[QUESTIONS[question][0]]).lazy()
    numbers(question, data.map_batches(lambda rows: seen.append(len(rows)) or rows))
    assert sum(seen) == ROWS


@pytest.mark.parametrize("question", QUESTIONS)
def test_duckdb_needs_only_a_stream_that_cannot_be_read_twice(question):
    table = TABLES[QUESTIONS[question][0]]
    assert numbers(question, duckdb.from_arrow(table.to_reader(500))) == pytest.approx(numbers(question, table))


@pytest.mark.parametrize("question", QUESTIONS)
@pytest.mark.usefixtures("cluster")
def test_dask_reads_each_part_once_in_its_workers(question, files, tmp_path):
    log = tmp_path / "reads"

    def read(path):
        with log.open("a") as file:
            print(os.getpid(), file=file)
        return pq.read_table(path).to_pandas(types_mapper=pd.ArrowDtype)

    parts = sorted((files / QUESTIONS[question][0]).iterdir())
    numbers(question, dd.from_map(read, parts, meta=STUDY.slice(0, 0).to_pandas(types_mapper=pd.ArrowDtype)))
    readers = log.read_text().split()
    assert len(readers) == PARTS
    assert str(os.getpid()) not in readers


@pytest.mark.usefixtures("cluster")
def test_dask_counts_the_missing_values_of_an_arrow_dictionary():
    table = pa.table({"X": pa.array(["1", None, "1", "0", "0", "1"]).dictionary_encode(), "Y": [1, 0, 0, 0, 0, 1]})
    data = dd.from_pandas(table.to_pandas(types_mapper=pd.ArrowDtype), npartitions=2)
    result = cw.identify("X -> Y", "ATE(X -> Y)")
    with pytest.raises(cw.CausalError, match="missing"):
        result.estimate(data)
    assert result.estimate(data, missing="drop").value == pytest.approx(2 / 3)


def test_learners_give_the_same_numbers(load):
    result = cw.identify("{Z unused} -> {X income}; X -> income", "ATE(X -> income)")
    found, expected = (result.estimate(data, missing="drop") for data in (load("gaps"), TABLES["gaps"].to_pandas()))
    assert (found.value, *found.interval) == pytest.approx((expected.value, *expected.interval))
