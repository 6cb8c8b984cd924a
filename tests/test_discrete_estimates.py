"""Formulas at the frequencies in the data. All data are simulated."""

import random

import numpy as np
import pandas as pd
import pytest
from strategies import random_counterfactual, random_effect, random_graph, random_sources

import causalwidgets as cw
from causalwidgets.numeric.data import ContinuousError, Frames, source_text
from causalwidgets.numeric.estimation.discrete import fit, occupied
from causalwidgets.numeric.estimation.discrete.question import Question
from causalwidgets.numeric.estimation.fit import EmptyStratumError, Options

BACK = "Z -> X -> Y; Z -> Y"
FRONT = "X -> M -> Y; X <-> Y"
NAPKIN = "W -> Z -> X -> Y; W <-> X; W <-> Y"
ATE = "ATE(X -> Y)"
DESIGNS = {
    "back door": (BACK, ATE, "observations"),
    "front door": (FRONT, "P(Y=1 | do(X=1))", "observations"),
    "napkin": (NAPKIN, ATE, "observations"),
    "NDE": ("Z -> X -> M -> Y; X -> Y; Z -> M; Z -> Y", "NDE(X -> Y via M)", "observations"),
    "two sources": ("X -> M -> Y; W -> Y; X <-> M; W <-> Y", "P(Y=1 | do(X=1, W=1))", "do(X), do(W)"),
}


def fitted(graph, query, data, available="observations", **options):
    answer = cw.identify(graph, query, available=available).answer
    return fit([answer], Frames(answer, data), Options(**options))


def only(*args, **options):
    ((row,),) = fitted(*args, **options).rows
    return row


def exact(model, answer, rows=1e14):
    tables = {source_text(s): model.distribution(do=list(s) or None) for s in Question(answer).columns or [()]}
    return {name: table.assign(weight=table["weight"] * rows) for name, table in tables.items()}


def confounded(n=2000, seed=0):
    rng = np.random.default_rng(seed)
    z = rng.integers(0, 3, n)
    x = 1 * (rng.random(n) < 0.3 + 0.2 * z)
    return pd.DataFrame({"Z": z, "X": x, "Y": z + 2 * x + rng.normal(size=n)})


def check_random_query(seed):
    rng = random.Random(seed)
    graph = random_graph(rng, rng.randint(3, 5))
    query = rng.choice([random_effect, random_counterfactual])(rng, graph)
    try:
        answer = cw.identify(graph, query, available=rng.choice(["observations", random_sources(rng, graph)])).answer
    except cw.CausalError:
        return 0
    if answer.formula is None or not Question(answer).columns:
        return 0
    model = cw.Model.random(graph, seed, {name: rng.choice([2, 2, 3]) for name in graph.nodes})
    (rows,) = fit([answer], Frames(answer, exact(model, answer)), Options("weight")).rows
    for row in rows[:4]:
        truth = model.evaluate(answer.question, row.at).array
        if not np.isnan(truth):  # this model may rule out evidence that spans several worlds
            assert row.value == pytest.approx(float(truth), abs=1e-9), (graph, query)
            assert row.low <= row.value <= row.high < row.low + 1e-3
    return 1


@pytest.mark.parametrize("wide", [1, occupied.WIDE])
def test_exact_data_give_the_true_value(wide, monkeypatch):
    monkeypatch.setattr(occupied, "WIDE", wide)
    assert sum(map(check_random_query, range(150))) > 50


@pytest.mark.parametrize("wide", [1, occupied.WIDE])
@pytest.mark.parametrize("design", [*DESIGNS.values(), (BACK + "; V -> X; V -> Y; V -> Z", ATE, "observations")])
def test_the_interval_follows_the_numerical_derivative(design, wide, monkeypatch):
    monkeypatch.setattr(occupied, "WIDE", wide)
    graph, query, available = design
    answer = cw.identify(graph, query, available=available).answer
    data = exact(cw.Model.random(graph, 3), answer, 1e9)

    def row(tables):
        return fit([answer], Frames(answer, tables), Options("weight")).rows[0][0]

    base, variance = row(data), 0
    for name, table in data.items():
        for cell, count in enumerate(table["weight"]):
            moved = table.assign(weight=table["weight"] + 100.0 * (np.arange(len(table)) == cell))
            variance += count * ((row(data | {name: moved}).value - base.value) / 100) ** 2
    assert base.high - base.value == pytest.approx(1.96 * variance**0.5, rel=1e-3)


def coverage(design, n, replicates, seed=1):
    graph, query, available = DESIGNS[design]
    model, answer = cw.Model.random(graph, seed), cw.identify(graph, query, available=available).answer
    tables, truth, rng = exact(model, answer, 1), model.value(query), np.random.default_rng(0)
    assert len(tables) == 1 + (design == "two sources")
    held = 0
    for _ in range(replicates):
        data = {name: table.assign(weight=rng.multinomial(n, table["weight"])) for name, table in tables.items()}
        ((row,),) = fit([answer], Frames(answer, data), Options("weight")).rows
        held += row.low <= truth <= row.high
    return held / replicates


@pytest.mark.parametrize("design", DESIGNS)
def test_intervals_cover(design):
    assert 0.92 <= coverage(design, 1000, 200) <= 0.98


def test_a_continuous_outcome_matches_the_textbook():
    data = confounded()
    cells, shares = data.groupby(["X", "Z"])["Y"], data["Z"].value_counts(normalize=True)
    effects = cells.mean()[1] - cells.mean()[0]
    value = (effects * shares).sum()
    variance = (cells.var() / cells.size() * shares.reindex(cells.size().index, level="Z") ** 2).sum()
    variance += (shares * (effects - value) ** 2).sum() / len(data)
    row = only(BACK, ATE, data)
    assert row.value == pytest.approx(value)
    assert row.high - row.value == pytest.approx(1.96 * variance**0.5, rel=1e-3)


@pytest.mark.parametrize(
    ("graph", "query", "shift"),
    [
        (NAPKIN, ATE, 0),
        (NAPKIN, "E[Y | do(X=1)]", 1),
        (FRONT, "ETT(X -> Y)", 0),
        ("W -> X -> Z; W -> Z; W -> Y -> Z", "E[Y | do(X=1), Z=1]", 1),
        ("X -> Y -> Z; W -> X; W -> Y", "E[Y | do(X=1), Z=1]", 1),
        ("X -> Y -> Z; W -> X; W -> Y; V -> Z; V -> W", "E[Y | do(X=1), Z=1]", 1),
    ],
)
def test_an_averaged_outcome_needs_no_levels_and_no_origin(graph, query, shift):
    model = cw.Model.random(graph, 1)
    data = model.sample(20_000, seed=0)
    data["Y"] = data["Y"] + np.random.default_rng(0).normal(size=len(data))
    near, far = only(graph, query, data), only(graph, query, data.assign(Y=data["Y"] + 1e9))
    assert near.low < model.value(query) < near.high
    assert np.array(far[1:]) - shift * 1e9 == pytest.approx(near[1:], abs=1e-6)


def test_two_outcomes_share_their_noise():
    data = confounded()
    data["V"] = data["Y"] + np.random.default_rng(1).normal(0, 0.1, len(data))
    graph = BACK + "; X -> V; Z -> V; V <-> Y"
    both, difference = only(graph, "E[Y[X=1] - V[X=1]]", data), only(BACK, "E[Y[X=1]]", data.eval("Y = Y - V"))
    assert both.value == pytest.approx(difference.value)
    assert both.high - both.low == pytest.approx(difference.high - difference.low, rel=0.01)


def test_means_given_evidence_are_true():
    checked = 0
    for seed in range(200):
        rng = random.Random(seed)
        graph = random_graph(rng, 4, arrows=0.6, arcs=0.1)
        outcome, treatment, evidence = rng.sample(graph.nodes, 3)
        query = f"E[{outcome} | do({treatment}=1), {evidence}=1]"
        answer = cw.identify(graph, query).answer
        if answer.formula is not None and any(node["op"] == "value" for node in answer.formula.to_dict()["nodes"]):
            model = cw.Model.random(graph, seed, {outcome: 3})
            assert only(graph, query, exact(model, answer), weights="weight").value == pytest.approx(model.value(query))
            checked += outcome not in Question(answer).levelled
    assert checked >= 3


def test_an_outcome_that_is_conditioned_on_needs_levels():
    with pytest.raises(ContinuousError, match="column Y"):
        only("Y -> X -> Z; Y -> Z", "E[Y | do(X=1), Z=1]", confounded())
    with pytest.raises(ContinuousError, match="column Y"):
        only(BACK, "P(Y | do(X))", confounded())


def test_weights_are_counts():
    data = confounded(300).assign(n=np.arange(300) % 4)
    assert only(BACK, ATE, data, weights="n")[1:] == pytest.approx(
        only(BACK, ATE, data.loc[data.index.repeat(data.n)])[1:]
    )
    assert "not whole numbers" in fitted(BACK, ATE, data.assign(n=0.37), weights="n").cautions[0]


def test_symbols_give_rows():
    data = cw.Model.random(FRONT, 0, {"X": 3}).sample(2000, seed=0)
    (rows,) = fitted(FRONT, "P(Y[X=x]=1 | X=x')", data).rows
    assert sorted((row.at["x"], row.at["x'"]) for row in rows) == [(a, b) for a in range(3) for b in range(3) if a != b]
    assert len(fitted("X; Y", "P(Y | do(X))", data).rows[0]) == 6
    with pytest.raises(cw.CausalError, match="10,000 rows, and the limit is 2,000"):
        fitted("X -> Y", "P(Y | do(X))", pd.DataFrame({"X": range(100), "Y": range(100)}))


def test_a_decomposition_adds_up():
    graph = DESIGNS["NDE"][0]
    answers = [cw.identify(graph, query).answer for query in (ATE, "NDE(X -> Y via M)", "NIE(X -> Y via M)")]
    data = cw.Model.random(graph, 0).sample(3000, seed=0)
    total, direct, indirect = (rows[0].value for rows in fit(answers, Frames(answers[0], data), Options()).rows)
    assert total == pytest.approx(direct + indirect)


def test_the_napkin_is_averaged_over_supported_values():
    data = cw.Model.random(NAPKIN, 1, {"Z": 3}).sample(5000, seed=0).query("Z != 2 or W != 0")
    values = []
    for z in (0, 1):
        weights = data["W"].map(data["W"].value_counts() / data.query(f"Z == {z}")["W"].value_counts())
        chosen = (data["Z"] == z) & (data["X"] == 1)
        values.append(np.average(data["Y"][chosen], weights=weights[chosen]))
    found = fitted(NAPKIN, "P(Y=1 | do(X=1))", data)
    assert found.rows[0][0].value == pytest.approx(np.average(values, weights=np.bincount(data["Z"])[:2]))
    assert "any value of Z" in found.method
    assert "1 of the 3 values of Z" in found.cautions[0]


def test_a_gap_is_named():
    with pytest.raises(EmptyStratumError, match=r"the observations has Z=2, X=1\. It is the only") as caught:
        only(BACK, ATE, confounded().query("X == 0 or Z < 2"))
    assert not caught.value.thin


@pytest.mark.parametrize(("width", "thin"), [(10, True), (4, False)])
def test_gaps_by_chance_are_told_from_real_ones(width, thin):
    names = [f"Z{i}" for i in range(width)]
    data = pd.DataFrame(np.random.default_rng(0).integers(0, 2, (2000, width + 2)), columns=[*names, "X", "Y"])
    with pytest.raises(EmptyStratumError, match=r"one of [0-9]+ empty strata") as caught:
        only(f"{{{' '.join(names)}}} -> {{X Y}}; X -> Y", ATE, data if thin else data.query("X + Z0 + Z1 > 0"))
    assert caught.value.thin == thin


def test_evidence_that_never_occurs():
    data = confounded().assign(V=lambda d: 1 * (d["Z"] > 0), Y=lambda d: 1 * (d["Y"] > 2))
    graph = BACK + "; V -> Y"
    found = fitted(graph, "P(Y=1 | do(X=1), Z, V)", data)
    assert sorted((row.at["z"], row.at["v"]) for row in found.rows[0]) == [(0, 0), (1, 1), (2, 1)]
    assert "3 rows are left out" in found.cautions[0]
    with pytest.raises(EmptyStratumError, match="evidence never occurs"):
        fitted(graph, "P(Y=1 | do(X=1), Z=0, V=1)", data)
    after = fitted("X -> V -> Y; X -> Y", "P(Y=1 | do(X), V)", data.assign(V=data["V"] * data["X"]))
    assert len(after.rows[0]) == 3


def test_poor_overlap_and_dropped_rows_are_shown():
    data = confounded()
    assert not fitted(BACK, ATE, data).cautions
    (caution,) = fitted(BACK, ATE, data.drop(data.query("X == 1 and Z == 2").index[3:])).cautions
    assert "Only 3 rows have Z=2, X=1" in caution
    data.loc[:6, "Y"] = np.nan
    assert "(7 in Y): 7 of 2,000 rows" in fitted(BACK, ATE, data, missing="drop").cautions[0]


@pytest.mark.parametrize("query", ["P(Y=1 | do(X=1))", "E[Y | do(X=1)]"])
def test_an_outcome_that_never_occurs_still_has_an_interval(query):
    data = pd.DataFrame({"X": [0, 0, 1], "Y": [0, 1, 0], "n": [50, 50, 100]})
    row = only("X -> Y", query, data, weights="n")
    assert (row.value, row.low) == pytest.approx((0, 0))
    assert 0.02 < row.high < 0.04  # the rule of three
    assert "no width" in fitted("X -> Y", "E[Y | do(X=1)]", data.assign(Y=0.5), weights="n").cautions[0]


def chain(names, n, rng):
    return pd.DataFrame(np.cumsum(rng.random((n, len(names))) < 0.1, axis=1) % 2, columns=names)


def test_a_chain_of_fifty():
    names, rng = [f"V{i}" for i in range(50)], np.random.default_rng(0)
    data = chain(names, 20_000, rng)
    row = only(" -> ".join(names) + "; V0 <-> V49", "P(V49=1 | do(V0=1))", data)
    outcome = data.groupby(["V0", "V48"])["V49"].mean().unstack().T @ data["V0"].value_counts(normalize=True)
    assert row.value == pytest.approx(outcome @ data.query("V0 == 1")["V48"].value_counts(normalize=True))


def test_fifty_variables_in_one_formula():
    names, rng = [f"V{i}" for i in range(50)], np.random.default_rng(0)
    graph = " -> ".join(names) + "; " + " -> ".join(names[1::2])
    data = pd.DataFrame(rng.integers(0, 2, (20_000, 50)), columns=names)
    state = data.query("V0 == 1")["V1"].value_counts(normalize=True).sort_index()
    for before, treatment, after in zip(names[1::2], names[2::2], names[3::2], strict=False):
        treated = data[data[treatment] == 1]
        state = state @ pd.crosstab(treated[before], treated[after], normalize="index")
    row = only(graph, f"P(V49=1 | do({', '.join(f'{name}=1' for name in names[::2])}))", data)
    assert row.value == pytest.approx(state[1])


def test_a_wide_joint_term_is_summed_over_occupied_cells():
    names, rng = [f"Z{i}" for i in range(50)], np.random.default_rng(0)
    small = confounded(5000)
    wide = small.join(pd.DataFrame(rng.integers(0, 2, (3, 50))[small["Z"]], columns=names))
    graph = f"{{{' '.join(names)}}} -> {{X Y}}; X -> Y"
    assert only(graph, ATE, wide)[1:] == pytest.approx(only(BACK, ATE, small)[1:])
    with pytest.raises(EmptyStratumError) as caught:
        only(graph, ATE, wide.query("X == 0 or Z < 2"))
    assert not caught.value.thin
