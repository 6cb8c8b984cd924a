"""Adjustment formulas on continuous or numerous covariates. All data but NHEFS are simulated."""

import causaldata
import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy.special import expit
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from sklearn.svm import LinearSVC

import causalwidgets as cw
from causalwidgets.numeric.data import Frames, rows
from causalwidgets.numeric.estimation import learned
from causalwidgets.numeric.estimation.fit import Options

BACK_DOOR = "Z -> {X Y}; X -> Y"
ATE = "ATE(X -> Y)"


def fit(data, query=ATE, graph=BACK_DOOR, available="observations", **options):
    answer = cw.identify(graph, query, available).answer
    return learned.fit([answer], Frames(answer, data), Options(**options))


def only(found):
    ((row,),) = found.rows
    return row


def assert_near(row, truth, width=0.5):
    assert abs(row.value - truth) < 0.85 * (row.high - row.low) < 0.85 * width


def simulate(n=2000, seed=0, slope=1.0):
    """The effect is 1 + Z."""
    random = np.random.default_rng(seed)
    z = random.normal(size=n)
    x = (random.random(n) < expit(slope * z)).astype(int)
    return pd.DataFrame({"Z": z, "X": x, "Y": z**2 + 2 * z + x * (1 + z) + random.normal(size=n)})


def test_nhefs_agrees_with_the_textbook_under_any_seed():
    data = causaldata.nhefs_complete.load_pandas().data
    graph = "{sex race age education smokeintensity smokeyrs exercise active wt71} -> {qsmk wt82_71}; qsmk -> wt82_71"
    result = cw.identify(graph, "ATE(qsmk -> wt82_71)")
    for seed in range(3):
        found = result.estimate(data, seed=seed)
        assert (found.value, *found.interval) == pytest.approx((3.44, 2.41, 4.47), abs=0.25)


@pytest.mark.parametrize(
    "confounding",
    [lambda a, b: np.sin(2 * a) + b**2 / 2, lambda a, b: np.tanh(a * b), lambda a, b: 1.5 * (a > 0.4) * (b < 0.2)],
    ids=["smooth", "interaction", "corner"],
)
def test_intervals_cover_under_nonlinear_confounding(confounding):
    errors = []
    for seed in range(25):
        random = np.random.default_rng(seed)
        a, b, noise = random.normal(size=(3, 1000))
        x = random.random(1000) < expit(np.minimum(confounding(a, b), 2) - 0.4)
        data = pd.DataFrame({"A": a, "B": b, "X": x, "Y": x + 1.5 * confounding(a, b) + noise})
        row = only(fit(data, graph="{A B} -> {X Y}; X -> Y"))
        errors.append((row.value - 1) / (row.high - row.value) * 1.96)
    assert np.sum(np.abs(errors) < 1.96) >= 21
    assert abs(np.mean(errors)) < 0.7 < np.std(errors) + 0.1


@pytest.mark.parametrize("n", [4000, 24_000])
def test_each_query_gets_its_own_value(n):
    data = simulate(n)
    assert_near(only(fit(data)), 1)
    assert_near(only(fit(data, "ETT(X -> Y)")), 1.4132)  # 1 + E[Z | X=1], by quadrature
    untreated, treated = fit(data, "E[Y | do(X)]").rows[0]
    assert (untreated.at, treated.at) == ({"x": 0}, {"x": 1})
    assert_near(untreated, 1)
    assert_near(treated, 2)


def test_probabilities_of_named_levels():
    random = np.random.default_rng(1)
    z = random.uniform(-1, 1, 4000)
    x = np.digitize(z + random.logistic(size=4000), [-0.7, 0.7])
    y = random.random(4000) < 0.3 + 0.2 * x + 0.25 * z
    data = pd.DataFrame({"Z": z, "X": np.array(["a", "b", "c"])[x], "Y": np.where(y, "yes", "no")})
    found = fit(data, 'P(Y="yes" | do(X))').rows[0]
    assert [row.at["x"] for row in found] == ["a", "b", "c"]
    for row, truth in zip(found, (0.3, 0.5, 0.7), strict=True):
        assert_near(row, truth, 0.08)


def test_subgroups_and_controlled_effects():
    random = np.random.default_rng(2)
    g = random.integers(2, size=6000)
    z = random.normal(g)
    x = random.random(6000) < expit(z - g)
    m = random.random(6000) < expit(x - z / 2)
    data = pd.DataFrame({"G": g, "Z": z, "X": x, "M": m, "Y": random.normal(x * (1 + z + 2 * m) + z)})
    graph = "G -> {Z X}; Z -> {X M Y}; X -> {M Y}; M -> Y"
    assert_near(only(fit(data, "CDE(X -> Y via M=1)", graph)), 3.5)
    for row, truth in zip(fit(data, "E[Y | do(X=1, M=0), G]", graph).rows[0], (1, 3), strict=True):
        assert_near(row, truth)


def test_adjustment_within_an_experiment():
    random = np.random.default_rng(3)
    w, z = random.integers(2, size=4000), random.normal(size=4000)
    x = random.random(4000) < expit(z + w - 0.5)
    data = pd.DataFrame({"W": w, "Z": z, "X": x, "Y": random.normal(x * (1 + w) + 2 * z)})
    query = "E[Y | do(X=1, W=1)]"
    assert_near(only(fit({"do(W)": data}, query, "W -> {X Y}; W <-> Y; Z -> {X Y}; X -> Y", "do(W)")), 2)
    data["Y"] -= x * w
    surrogate = "W -> X -> Y; W <-> X; W <-> Y; Z -> {X Y}"  # the formula holds for any W
    assert_near(only(fit({"do(W)": data}, ATE, surrogate, "do(W)")), 1)


def test_other_formulas_are_left_alone():
    data = simulate(100).assign(W=0)
    assert fit(data, graph="W -> Z -> X -> Y; W <-> X; W <-> Y") is None


def test_only_the_formulas_columns_are_read():
    data = simulate(500)
    assert only(fit(data.assign(C=np.nan), graph=BACK_DOOR + "; {X Y} -> C")) == only(fit(data))


@pytest.mark.parametrize("engine", [pl.from_pandas, lambda d: pl.from_pandas(d).lazy(), pa.table, duckdb.from_df])
def test_engines_and_codings_agree(engine):
    data = simulate(500)
    assert only(fit(engine(data.assign(X=data.X.astype(str))))) == only(fit(data))


def test_a_lazy_frame_has_a_limit(monkeypatch):
    monkeypatch.setattr(rows, "MAX_ROWS", 100)
    with pytest.raises(cw.CausalError, match="more than 100, which is the limit for a lazy frame"):
        fit(pl.from_pandas(simulate(101)).lazy())


def test_categories_constants_and_scales():
    random = np.random.default_rng(4)
    code = random.integers(30, size=3000)
    shift = random.normal(size=30)[code]
    x = random.random(3000) < expit(shift / 2)
    data = pd.DataFrame({"Z": pd.Categorical(code), "K": 7, "X": x, "Y": random.normal(x + 3 * shift)})
    assert_near(only(fit(data, graph="{Z K} -> {X Y}; X -> Y")), 1, 0.2)
    data = simulate(500)
    assert only(fit(data.assign(Z=data.Z * 1e-9 + 1))).value == pytest.approx(only(fit(data)).value, abs=0.01)


def test_a_table_of_counts_agrees_with_its_rows():
    random = np.random.default_rng(5)
    z = random.random((6, 4000)) < 0.2
    x = random.random(4000) < expit(z.sum(0) - 1.5)
    data = pd.DataFrame(dict(zip("ABCDFG", z, strict=True), X=x, Y=random.random(4000) < expit(x + z.sum(0) - 1)))
    graph = "{A B C D F G} -> {X Y}; X -> Y"
    counted = only(fit(data.value_counts().reset_index(), graph=graph, weights="count"))
    assert counted[1:] == pytest.approx(only(fit(data, graph=graph))[1:], abs=0.008)


def test_an_individuals_copies_never_predict_each_other():
    data, nearest = simulate(500), KNeighborsRegressor(1)
    once = only(fit(data, regressor=nearest, classifier=DummyClassifier()))
    fourfold = only(fit(data.assign(n=4), weights="n", regressor=nearest, classifier=DummyClassifier()))
    assert fourfold.value == pytest.approx(once.value)
    assert fourfold.high - fourfold.low == pytest.approx((once.high - once.low) / 2)


def test_either_model_may_be_wrong():
    data = simulate(4000)
    quadratic = make_pipeline(StandardScaler(), PolynomialFeatures(), LinearRegression())
    assert_near(only(fit(data, regressor=quadratic, classifier=DummyClassifier())), 1)
    found = fit(data, regressor=DummyRegressor(), classifier=LogisticRegression())
    assert_near(only(found), 1, 0.8)
    assert "LogisticRegression and DummyRegressor" in found.method


def test_supplied_learners_are_cloned_and_seeded():
    data, forest = simulate(300), RandomForestRegressor(3)
    assert only(fit(data, regressor=forest)) == only(fit(data, regressor=forest))
    assert forest.random_state is None
    assert not hasattr(forest, "estimators_")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"regressor": LogisticRegression()}, "must be a scikit-learn regressor"),
        ({"classifier": "forest"}, "must be a scikit-learn classifier"),
        ({"regressor": LinearRegression}, "not its class"),
        ({"classifier": LinearSVC()}, "has no predict_proba"),
        ({"regressor": KNeighborsRegressor(5000)}, "KNeighborsRegressor failed to predict"),
        ({"classifier": LogisticRegression(C=-1)}, "LogisticRegression failed on"),
        ({"weights": "Z"}, "cannot also hold the weights"),
        ({"missing": "ignore"}, "missing must be"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(cw.CausalError, match=message):
        fit(simulate(200), **options)


@pytest.mark.parametrize(
    ("change", "query", "message"),
    [
        (lambda d: d.assign(X=d.Z * 2), ATE, "column X .* is continuous.* cut it"),
        (lambda d: d, "E[Y | do(X=1), Z]", "column Z .* is continuous"),
        (lambda d: d, "P(Y | do(X))", r"column Y .* is continuous.*E\[Y"),
        (lambda d: d.assign(Z=d.Z.where(d.index < 5999, np.inf)), ATE, "Z .* has infinite values"),
        (lambda d: d.assign(Z=d.Z.where(d.index > 2)), ATE, "missing values .* 3 in Z"),
        (lambda d: d.assign(Z=d.Z.astype(object).where(d.index > 0, "?")), ATE, "mixes numbers"),
        (lambda d: d.assign(X=d.index < 4), ATE, "rows with X=1, and the observations have only 4"),
        (lambda d: d.assign(X=d.Z > 0), ATE, "too little overlap"),
        (lambda d: d.assign(X=d.Z > 0)[:300], ATE, "too little overlap"),
        (lambda d: d.assign(X=d.Z > 1)[:1000], "ETT(X -> Y)", "too little overlap"),
        (lambda d: d.assign(Y=d.Y * 1e200), ATE, "too large"),
        (lambda d: d[:0], ATE, "no rows"),
    ],
)
def test_bad_data_are_named(change, query, message):
    with pytest.raises(cw.CausalError, match=message):
        fit(change(simulate(6000)), query)


def test_dropped_rows_and_poor_overlap_are_shown():
    data = simulate()
    found = fit(data.assign(Z=data.Z.where(data.index > 2)), missing="drop")
    assert only(found) == only(fit(data[3:]))
    assert "3 rows" in found.cautions[0]
    assert not fit(simulate(slope=0.3)).cautions
    poor = fit(simulate(slope=3))
    assert "Poor overlap" in poor.cautions[0]
    assert [row[0] for row in poor.details[0].rows] == ["X=1", "X=0"]


def test_a_category_that_is_never_treated_is_poor_overlap():
    data = simulate(slope=0).assign(G=lambda d: (d.index % 10).astype(str))
    data.loc[data.G == "3", "X"] = 0
    (caution,) = fit(data, graph="{Z G} -> {X Y}; X -> Y").cautions
    assert "200 of 2,000 rows" in caution
