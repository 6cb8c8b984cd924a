"""Counting users' frames, on every engine. All data are simulated."""

from collections import Counter
from datetime import date
from decimal import Decimal

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from causalwidgets.errors import CausalError
from causalwidgets.expr.text import name_text
from causalwidgets.identify.answer import Answer
from causalwidgets.numeric.contraction import TooLargeError
from causalwidgets.numeric.data import ContinuousError, Frames, groups, supplied, tally
from causalwidgets.syntax.cell import read_cell

ENGINES = {
    "pandas": lambda table: table.to_pandas(),
    "pandas on arrow": lambda table: table.to_pandas(types_mapper=pd.ArrowDtype),
    "polars": pl.from_arrow,
    "lazy polars": lambda table: pl.from_arrow(table).lazy(),
    "pyarrow": lambda table: table,
    "duckdb": duckdb.from_arrow,
}
XY = {(): ["X", "Y"]}
NAN = float("nan")


@pytest.fixture(params=ENGINES)
def frame(request):
    return lambda **columns: ENGINES[request.param](pa.table(columns))


def ask(query="P(Y | do(X))", graph="Z -> X -> Y; X <-> Y"):
    cell = read_cell(f"{graph}; {query}")
    return Answer(cell.diagram, cell.queries[0], cell.sources)


def levels_of(data, query="P(Y | do(X))", **options):
    return tally(ask(query), data, {(): ["X"]}, **options).levels["X"]


def test_counts_match_the_rows(frame):
    random = np.random.default_rng(0)
    columns = {
        "Z": random.choice(["b", "a", "c"], 300),
        "X": random.random(300) < 0.3,
        "Y": random.choice([1, 0.5], 300),
    }
    found = tally(ask(), frame(**columns, other=random.random(300)), {(): "ZXY"})
    assert found.levels == {"Z": ("a", "b", "c"), "X": (0, 1), "Y": (0.5, 1)}
    counts, expected = found.sources[()], Counter(zip(*columns.values(), strict=True))
    table = counts.table("YZX")
    for y, z, x in np.ndindex(2, 3, 2):
        assert table[y, z, x] == expected["abc"[z], x, (0.5, 1)[y]]
    assert counts.table("X").tolist() == table.sum((0, 1)).tolist()
    assert (counts.table(()), counts.total, counts.rows, counts.dropped) == (300, 300, 300, 0)


def test_weights_are_counts_and_never_wrap_around(frame):
    data = frame(X=[0] * 3072 + [1, 2], Y=[0] * 3072 + [1, 1], n=[2**52] * 3072 + [10**14 + 1, 0])
    counts = tally(ask(), data, XY, "n").sources[()]
    assert counts.table("XY").tolist() == [[3 * 2**62, 0], [0, 10**14 + 1], [0, 0]]
    assert (len(counts.counts), counts.rows) == (2, 3074)


def test_no_variables(frame):
    data = frame(X=[0, 1], n=[2, 3])
    assert [tally(ask(), data, {(): []}, weights).sources[()].total for weights in (None, "n")] == [2, 5]


def test_fifty_columns(frame):
    rows = np.random.default_rng(1).integers(0, 3, (200, 50))[[*range(200), *range(50)]]
    names = [f"V{i}" for i in range(50)]
    data = frame(**dict(zip(names, rows.T, strict=True)))
    counts = tally(ask("P(V49 | do(V0))", " -> ".join(names)), data, {(): names}).sources[()]
    cells, expected = np.unique(rows, axis=0, return_counts=True)
    assert np.array_equal(np.column_stack([counts.codes[name] for name in names]), cells)
    assert np.array_equal(counts.counts, expected)
    with pytest.raises(TooLargeError):
        counts.table(names)


NAMES = ["a b", 'say "x"', "it's", "^x$", "*", "count", "len", "a.b", "`", "select", "weight", "key_1_", "n_rows", "é"]


@pytest.mark.parametrize("name", NAMES)
def test_any_column_name(frame, name):
    data = frame(**{"x": [7, 8, 9], "Y": [0, 1, 1], name: [1, 2, 2]})
    answer = ask(f"P(Y | do({name_text(name)}))", f"{name_text(name)} -> Y")
    assert supplied(answer, data) == {(): ("x", "Y", name)}
    assert tally(answer, data, {(): [name, "Y"]}).sources[()].table([name, "Y"]).tolist() == [[1, 0], [0, 2]]
    assert tally(ask(), data, {(): ["Y"]}, name).sources[()].table("Y").tolist() == [1, 4]


@pytest.mark.parametrize(
    "column",
    [
        [True, False, True],
        [1.0, -0.0, 1.0],
        ["1", "0", "1"],
        ["1.0", "0.0", "1.0"],
        ["True", "False", "True"],
        [Decimal("1.0"), Decimal("0.0"), Decimal("1.0")],
        pa.DictionaryArray.from_arrays([2, 0, 2], ["0", "unused", "1"]),
    ],
    ids=["bool", "float", "text", "float text", "bool text", "decimal", "categorical"],
)
def test_one_finds_its_level_however_it_is_stored(frame, column):
    answer = ask("ATE(X -> Y); available observations, do(Z)")
    data = {"observations": frame(X=column), "do(Z)": pd.DataFrame({"X": [0, 0, 0, 1]})}
    found = tally(answer, data, {(): "X", ("Z",): "X"})
    assert repr(found.levels["X"]) == "(0, 1)"
    assert [counts.table("X").tolist() for counts in found.sources.values()] == [[1, 2], [3, 1]]


def test_labels():
    assert levels_of(pd.DataFrame({"X": ["10", "9"]})) == (9, 10)
    assert levels_of(pd.DataFrame({"X": ["10001", "02134"]})) == ("02134", "10001")
    assert levels_of(pd.DataFrame({"X": ["none", "1"]}), "P(Y | do(X=1))") == (1, "none")
    assert levels_of(pd.DataFrame({"X": [0, 1]}), 'P(Y | do(X="1"))') == (0, "1")
    assert levels_of(pd.DataFrame({"X": ["1", "01"]}), 'P(Y | do(X="1"))') == ("01", "1")
    assert levels_of(pd.DataFrame({"X": [True, 1, 0.0]})) == (0, 1)


def test_values_keep_their_digits(frame):
    assert levels_of(frame(X=np.float32([0.1, 0.2])), "P(Y | do(X=0.1))") == (0.1, 0.2)
    assert levels_of(frame(X=[2**60, 2**60 + 1])) == (2**60, 2**60 + 1)


def test_chunks_with_different_categories():
    column = pa.chunked_array([pa.array(chunk).dictionary_encode() for chunk in (["b", "a"], ["c", "a"])])
    assert tally(ask(), pa.table({"X": column}), {(): "X"}).sources[()].table("X").tolist() == [2, 1, 1]


@pytest.mark.parametrize(
    ("query", "column", "message"),
    [
        ("P(Y | do(X=2))", [0, 1], "X never takes the value 2 in the data, where it takes 0 and 1.$"),
        ("P(Y | do(X=1))", ["1", "1.0", "2"], 'could mean "1" and "1.0" alike. The levels of X are "1", "1.0" and "2"'),
        ("P(Y | do(X=1))", [1, "1"], "could mean"),
        ('P(Y[X=1] | X="1")', [0, 1], "the same level"),
        ("ATE(X -> Y)", ["yes", "no"], r'ATE\(X -> Y, from "no" to "yes"\)'),
        ("TV(X -> Y)", [1, 2], r"TV\(X -> Y, from 1 to 2\)"),
        ("PN(Z -> X, from z0 to z1)", ["yes", "no"], r'PN\(Z -> X, X from "no" to "yes"\)'),
        ("CDE(Z -> Y via X=0)", ["yes", "no"], 'takes "no" and "yes".$'),
    ],
)
def test_constants_that_match_no_level_or_several(query, column, message):
    with pytest.raises(CausalError, match=message):
        levels_of(pd.DataFrame({"X": column}), query)


def test_sources_share_their_levels():
    def both(first, second):
        data = {"observations": pd.DataFrame({"X": first}), "do(Z)": pd.DataFrame({"X": second})}
        return tally(ask("P(Y | do(X)); available observations, do(Z)"), data, {(): "X", ("Z",): "X"})

    assert both([0, 1], [2]).sources["Z",].table("X").tolist() == [0, 0, 1]
    assert both(["a", "b"], ["c"]).levels["X"] == ("a", "b", "c")
    for first, second in ((["no", "yes"], [0, 1]), (["no", "yes"], ["No", "Yes"]), (["1", "1.0"], [1, 2])):
        with pytest.raises(CausalError, match="Code it one way"):
            both(first, second)


def test_missing_values(frame):
    data = frame(X=[0.0, NAN, None, 1.0, 2.0], Y=["a", "a", None, "b", None], Z=[None, 1, 1, 1, 1], n=[1, 2, 3, 4, 5])
    with pytest.raises(CausalError, match=r"2 in X and 2 in Y\. .* 3 rows of 5"):
        tally(ask(), data, XY)
    found = tally(ask(), data, XY, "n", "drop")
    counts = found.sources[()]
    assert found.levels == {"X": (0, 1), "Y": ("a", "b")}
    assert counts.table("XY").tolist() == [[1, 0], [0, 4]]
    assert (counts.rows, counts.dropped, counts.dropped_count, counts.missing) == (2, 3, 10, {"X": 2, "Y": 2})


@pytest.mark.parametrize("column", [[True, None], [1, None], pa.array(["1", None]).dictionary_encode()], ids=str)
def test_missing_values_of_any_type(frame, column):
    found = tally(ask(), frame(X=column), {(): "X"}, missing="drop")
    assert (found.levels["X"], found.sources[()].dropped) == ((1,), 1)


@pytest.mark.parametrize("column", [[None, None], [NAN, NAN]], ids=str)
def test_nothing_left(frame, column):
    with pytest.raises(CausalError, match="No row is complete"):
        levels_of(frame(X=column), missing="drop")


@pytest.mark.parametrize(
    ("weights", "message"),
    [
        ([5, -1, 1], "negative"),
        ([1, None, 1], "missing"),
        ([1, 1, None], "missing"),
        ([1, NAN, 1], "missing"),
        ([1, float("inf"), 1], "finite"),
        (["1", "2", "3"], "must be numbers"),
        ([0, 0, 0], "zero"),
    ],
)
def test_bad_weights(frame, weights, message):
    with pytest.raises(CausalError, match=message):
        levels_of(frame(X=[0, 0, 1], n=weights), weights="n")


def test_bad_columns(frame):
    for data, message in [
        (frame(X=pa.array([], pa.int64())), "no rows"),
        (frame(x=[1]), r"no column X in the observations\. Did you mean x\?"),
        (frame(X=[[1], [2]]), "Levels must be"),
        (frame(X=[date(2020, 1, 1)]), "Levels must be"),
        (frame(X=[1, float("inf")]), "infinite"),
        (frame(X=[f"id{i}" for i in range(6000)]), "1,000 levels"),
    ]:
        with pytest.raises(CausalError, match=message):
            levels_of(data)


@pytest.mark.parametrize("column", [np.arange(201), np.arange(21).repeat(9) / 2, np.arange(8) / 7, np.arange(9000) / 7])
def test_continuous_columns(frame, column):
    with pytest.raises(ContinuousError, match="column X in the observations is continuous") as caught:
        levels_of(frame(X=column))
    assert caught.value.column == "X"


def test_discrete_columns(frame):
    assert levels_of(frame(X=[0.5, 1.0])) == (0.5, 1)
    assert len(levels_of(frame(X=np.arange(18.0, 111)))) == 93
    assert len(levels_of(frame(X=[f"town {i}" for i in range(500)]))) == 500
    assert len(levels_of(frame(X=np.arange(8) / 4, n=[30] * 8), weights="n")) == 8


def test_a_lazy_engine_returns_few_groups(monkeypatch):
    monkeypatch.setattr(groups, "MAX_GROUPS", 1000)
    with pytest.raises(ContinuousError):
        levels_of(duckdb.sql("select range / 7 as X from range(100000)"))
    with pytest.raises(TooLargeError, match="1,000 combinations"):
        tally(ask(), duckdb.sql("select range % 100 as X, range // 100 as Y from range(10000)"), XY)


def test_one_pass():
    seen = []
    data = pl.LazyFrame({"X": [0, 1, None], "n": [1, 2, 3]}).map_batches(lambda rows: seen.append(len(rows)) or rows)
    frames = Frames(ask(), data)
    assert (supplied(ask(), frames), seen) == ({(): ("X", "n")}, [])
    assert (levels_of(frames, weights="n", missing="drop"), seen) == ((0, 1), [3])


DF = pd.DataFrame({"X": [0, 1], "Y": [0, 1]})


def test_keys_and_bare_frames():
    answer = ask("P(Y | do(X)); available do(X, Z), observations")
    assert list(supplied(answer, {" do( x,Z )": DF, "obs": DF})) == [("Z", "X"), ()]
    assert list(supplied(answer, DF)) == [()]
    assert list(supplied(ask("P(Y | do(X)); available do(X)"), DF)) == [("X",)]
    assert list(supplied(ask("P(Y | do(X)); available do(*)"), {"do(X)": DF})) == [("X",)]
    with pytest.raises(CausalError, match="Say which one"):
        supplied(ask("P(Y | do(X)); available do(X), do(Z)"), DF)
    with pytest.raises(CausalError, match=r"needs data for do\(Z, X\)"):
        tally(answer, DF, {("Z", "X"): "Y"})


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        ("survey.csv", {}, "Read the file first"),
        (np.zeros((2, 2)), {}, "not ndarray"),
        (DF["X"], {}, "not Series"),
        (None, {}, "must be a data frame"),
        ({"X": [0, 1]}, {}, "under 'X' must be a data frame"),
        ({}, {}, "empty"),
        ({"do(Z)": DF}, {}, r"available observations, do\(Z\)"),
        ({"do(W)": DF}, {}, "no variable W"),
        ({"do(*)": DF}, {}, "must name one source"),
        ({"": DF}, {}, "must name one source"),
        ({0: DF}, {}, "must name one source"),
        ({"obs": DF, "do()": DF}, {}, "twice"),
        (DF[["X", "X", "Y"]], {}, "several columns"),
        (pa.table([[0], [1]], names=["X", "X"]), {}, "several columns"),
        (duckdb.sql("select 1 as X, 2 as X, 3 as Y"), {}, "several columns"),
        (pa.table({"X": [0], "Y": [0], "n": [2**62]}), {"weights": "n"}, "as floats"),
        (DF.assign(X=[[0], [1]]), {}, "Levels must be"),
        (DF, {"weights": "n"}, "no column n"),
        (DF, {"weights": "X"}, "cannot also hold"),
        (DF, {"weights": DF["X"]}, "name of a column"),
        (DF, {"missing": "ignore"}, '"raise" or "drop"'),
    ],
)
def test_bad_arguments(data, options, message):
    with pytest.raises(CausalError, match=message):
        tally(ask(), data, XY, **options)


def test_a_pandas_index_and_other_columns_do_not_matter():
    data = pd.DataFrame({0: [0.1, 0.2], "X": [0, 1], "Y": [1, 1]}, index=pd.Index([5, 5], name="X"))
    before = data.copy()
    assert tally(ask(), data, XY).sources[()].table("XY").tolist() == [[1], [1]]
    pd.testing.assert_frame_equal(data, before)


@pytest.mark.parametrize("weights", [None, "n"])
@pytest.mark.parametrize("kind", ["far", "whole", "few", "truths", "text"])
def test_an_averaged_column_gives_moments(frame, kind, weights):
    random = np.random.default_rng(0)
    x, n, noise = random.integers(0, 2, 600), random.integers(0, 3, 600), random.normal(size=600)
    y = {"far": 1e9 + noise, "whole": (noise * 1e4).astype(int), "truths": noise > 0}.get(kind, noise.astype(int))
    found = tally(ask(), frame(X=x, Y=y.astype(str) if kind == "text" else y, n=n), XY, weights, averaged="Y")
    moments, counts, y = found.sources[()].moments, n if weights else np.ones(600, int), y.astype(float)
    cells = [np.repeat(y[x == level], counts[x == level]) for level in (0, 1)]
    assert "Y" not in found.levels
    assert moments.means["Y"] == pytest.approx([cell.mean() for cell in cells], abs=1e-6, rel=0)
    assert moments.scatter["Y", "Y"] == pytest.approx([cell.var() * len(cell) for cell in cells])


def test_missing_and_infinite_outcomes_are_counted(frame):
    data = frame(X=[0, 0, 0, 1, 1], Y=[0.5, None, 1.5, NAN, 4.0])
    with pytest.raises(CausalError, match="2 in Y"):
        tally(ask(), data, XY, averaged="Y")
    counts = tally(ask(), data, XY, missing="drop", averaged="Y").sources[()]
    assert (counts.dropped, counts.moments.means["Y"].tolist(), counts.moments.extremes["Y"]) == (2, [1, 4], (0.5, 4))
    with pytest.raises(CausalError, match="has 2 infinite values"):
        tally(ask(), frame(X=[0, 0, 1], Y=[np.inf, -np.inf, 1]), XY, missing="drop", averaged="Y")
    with pytest.raises(CausalError, match="A mean needs numbers, and Y takes the value 'ill'"):
        tally(ask(), frame(X=[0, 1], Y=["1", "ill"]), XY, averaged="Y")
    with pytest.raises(CausalError, match="2 in Y"):
        tally(ask(), frame(X=[0, 1], Y=pa.array([None, None], pa.float64())), XY, averaged="Y")
    with pytest.raises(CausalError, match="no rows"):
        tally(ask(), frame(X=pa.array([], pa.int8()), Y=pa.array([], pa.float64())), XY, averaged="Y")
