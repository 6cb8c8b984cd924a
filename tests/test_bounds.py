"""Bounds hold the truth of exact models, and match the closed forms. Only the vitamin A data are real."""

import itertools
import random

import numpy as np
import pandas as pd
import pytest
from strategies import observed, random_counterfactual, random_effect, random_graph

import causalwidgets as cw
from causalwidgets.numeric.bounds import plan
from causalwidgets.numeric.model import Model
from causalwidgets.numeric.tensors import distribution

BOW = "X -> Y; X <-> Y"
INSTRUMENT = f"Z -> X; {BOW}"
VITAMIN_A = np.array([74, 11514, 0, 0, 34, 2385, 12, 9663]).reshape(2, 2, 2)


def frame(names, counts):
    counts = np.asarray(counts)
    return pd.DataFrame(list(np.ndindex(counts.shape)), columns=list(names)).assign(n=counts.ravel())


def exact_data(model, names, experiments):
    data = {}
    for do in experiments:
        table = model.evaluate(distribution([name for name in names if name not in do], do)).along(names)
        table = np.broadcast_to(table, [model.sizes[name] for name in names])
        data[f"do({', '.join(do)})" if do else "observations"] = frame(names, np.rint(table * 1e14))
    return data


def bound(graph, query, data):
    available = ", ".join(data) if isinstance(data, dict) else "observations"
    return cw.identify(graph, query, available).bounds(data, weights="n")


def ends(found):
    return pytest.approx((found.lower, found.upper), abs=1e-6)


@pytest.mark.parametrize("seed", range(120))
def test_bounds_hold_the_truth(seed, monkeypatch):
    rng = random.Random(seed)
    monkeypatch.setattr(plan, "MAX_COLUMNS", 0 if seed % 4 == 3 else 1500)
    graph = random_graph(rng, rng.randint(3, 7), latent=int(seed % 5 == 0), arcs=0.35)
    names = observed(graph)
    model = Model.random(graph, seed, {rng.choice(names): 3})
    if seed % 3 == 2:  # with little noise, many strata are empty
        plain = model.to_dict()
        for name, weights in plain["noise"].items():
            if len(weights) > 2 and rng.random() < 0.6:
                plain["noise"][name] = [1.0] + [0.0] * (len(weights) - 1)
        model = Model.from_dict(plain)
    experiments = [(), *dict.fromkeys((name,) for name in rng.sample(names, rng.randint(0, 2)))]
    data = exact_data(model, names, experiments[seed % 7 == 0 :] or [()])
    for _ in range(30):
        try:
            result = cw.identify(graph, rng.choice([random_effect, random_counterfactual])(rng, graph), ", ".join(data))
        except cw.CausalError:
            continue
        truth = model.evaluate(result.query)
        if (not result.identifiable or seed % 10 == 1) and truth.array.size <= 12 and not np.isnan(truth.array).all():
            break
    found = result.bounds(data, weights="n")
    assert found.rows
    for labels, row in found.rows.items():
        value = truth.at(dict(zip(found.symbols, labels, strict=True)))
        assert np.isnan(value) or row.low - 1e-6 <= value <= row.high + 1e-6
        assert np.isnan(value) or seed % 3 == 2 or not result.identifiable or row.low == row.high


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("columns", [0, 100])
def test_manski(seed, columns, monkeypatch):
    monkeypatch.setattr(plan, "MAX_COLUMNS", columns)
    counts = np.random.default_rng(seed).integers(1, 99, (2, 3))
    p, values = counts / counts.sum(), np.array([-2, 1, 10])
    found = bound(BOW, "E[Y[X=1]]", frame("XY", counts).assign(Y=np.tile(values, 2)))
    assert ends(found) == (p[1] @ values - 2 * p[0].sum(), p[1] @ values + 10 * p[0].sum())
    assert found.sharp == bool(columns)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("graph", [INSTRUMENT, f"Z <-> X; {BOW}", f"Z -> W -> X; {BOW}"])
def test_balke_pearl(seed, graph):
    rng, p = np.random.default_rng(seed), np.zeros((2, 2, 2))
    for share, (*x, y0, y1) in zip(rng.dirichlet([0.3] * 16), np.ndindex(2, 2, 2, 2), strict=True):
        for z in (0, 1):
            p[z, x[z], (y0, y1)[x[z]]] += share

    def least(p):
        return max(
            max(a[1, 1], a[0, 1] + a[1, 1] - b[0, 1] - b[1, 0], a[0, 0] + a[1, 1] - b[0, 0] - b[1, 0])
            for a, b in itertools.permutations(p)
        )

    found = bound(graph, "P(Y[X=1]=1)", frame("ZXY", np.rint(p * 1e12)))
    assert ends(found) == (least(p), 1 - least(p[..., ::-1]))
    assert found.sharp == (graph == INSTRUMENT)


@pytest.mark.parametrize("seed", range(5))
def test_tian_pearl(seed):
    q = np.random.default_rng(seed).integers(1, 99, (2, 2, 2))  # X, Y[X=0], Y[X=1]
    seen, trial = np.array([q[0].sum(1), q[1].sum(0)]), np.array([q.sum((0, 2)), q.sum((0, 1))])
    data = {"observations": frame("XY", seen), "do(X)": frame("XY", trial)}
    p, (y0, y1) = seen / q.sum(), trial[:, 1] / q.sum()
    y = p[:, 1].sum()
    forms = {
        "PNS": (max(0, y1 - y0, y - y0, y1 - y), min(y1, 1 - y0, p[1, 1] + p[0, 0], y1 - y0 + p[1, 0] + p[0, 1])),
        "PN": (max(0, (y - y0) / p[1, 1]), min(1, (1 - y0 - p[0, 0]) / p[1, 1])),
        "PS": (max(0, (y1 - y) / p[0, 0]), min(1, (y1 - p[1, 1]) / p[0, 0])),
    }
    for name, form in forms.items():
        found = bound(BOW, f"{name}(X -> Y)", data)
        assert ends(found) == form
        assert found.sharp
    point = bound(BOW, "P(Y[X=1]=1 | X=0)", data)
    assert point.lower == point.upper == pytest.approx(q[0, :, 1].sum() / q[0].sum())
    assert "X has two values" in repr(point)


def test_a_large_graph_needs_only_the_columns_near_its_witness():
    chains = [f"A{i + 1} -> A{i}; B{i} -> B{i + 1}" for i in range(500)]
    found = bound("; ".join([INSTRUMENT, "A0 -> Z; Y -> B0", *chains]), "ATE(X -> Y)", frame("ZXY", VITAMIN_A))
    assert ends(found) == (-0.1946228, 0.0053937)
    assert found.sharp


def test_a_surrogate_experiment_is_an_instrument():
    assert ends(bound(INSTRUMENT, "ATE(X -> Y)", {"do(Z)": frame("ZXY", VITAMIN_A)})) == (-0.1946228, 0.0053937)


def test_a_contradiction_is_refused_and_noise_is_reconciled():
    counts = np.array([[[6, 1], [2, 1]], [[1, 5], [2, 2]]])
    with pytest.raises(cw.CausalError, match=r"contradict the graph.*X and Y, given Z.*instrumental inequality"):
        bound(INSTRUMENT, "ATE(X -> Y)", frame("ZXY", counts * 1000))
    found = bound(INSTRUMENT, "ATE(X -> Y)", frame("ZXY", counts))
    assert "sampling noise explains" in repr(found)
    assert -1 <= found.lower <= found.upper <= 1


def test_an_empty_stratum_constrains_nothing():
    data = frame("WXY", [[[10, 10], [5, 15]], [[30, 30], [0, 0]]])
    found = bound("W -> X -> Y; W -> Y", "P(Y=1 | do(X=1))", data)
    assert ends(found) == (0.3, 0.9)
    assert found.sharp


def test_many_strata_of_a_covariate():
    counts = np.random.default_rng(0).integers(1, 99, (30, 2, 2))
    found = bound(f"W -> X; W -> Y; {BOW}", "P(Y=1 | do(X=1))", frame("WXY", counts))
    assert ends(found) == (counts[:, 1, 1].sum() / counts.sum(), 1 - counts[:, 1, 0].sum() / counts.sum())
    assert found.sharp


def test_symbols_give_a_row_for_each_value():
    found = bound(BOW, "P(Y | do(X))", frame("XY", [[1, 2], [3, 4]]))
    assert found.to_frame().set_index(["x", "y"]).loc[(1, 1), ["lower", "upper"]].tolist() == pytest.approx([0.4, 0.7])
    with pytest.raises(cw.CausalError, match="for each value of x and y"):
        _ = found.lower


def test_evidence_that_never_occurs():
    with pytest.raises(cw.CausalError, match="evidence never occurs"):
        bound(BOW, "PN(X -> Y)", frame("XY", [[1, 2], [3, 0]]))


def test_a_continuous_covariate_is_left_out():
    data = pd.DataFrame({"W": np.linspace(0, 1, 400), "X": [0, 1, 1, 1] * 100, "Y": [0, 0, 1, 1] * 100})
    found = cw.identify(f"W -> X; W -> Y; {BOW}", "P(Y=1 | do(X=1))").bounds(data)
    assert ends(found) == (0.5, 0.75)
    assert not found.sharp
    assert "W is continuous" in repr(found)


@pytest.mark.parametrize("seed", range(20))
def test_samples_of_a_true_model_are_never_refused(seed):
    rng, graph = np.random.default_rng(seed), cw.Graph.parse(INSTRUMENT)
    data = exact_data(Model.random(graph, seed), ["Z", "X", "Y"], [(), ("X",), ("Z",)])
    data = {
        name: table.assign(n=rng.multinomial(10 ** (2 + seed % 5), table.n / table.n.sum()))
        for name, table in data.items()
    }
    found = bound(graph, "PNS(X -> Y)", data)
    assert 0 <= found.lower <= found.upper <= 1
    assert "sampling noise explains" in repr(found)


@pytest.mark.parametrize(
    ("confounders", "sharp"),
    [
        ("X <-> Y", True),
        ("X <-> Y; Y <-> D", False),
        ("X <-> Y <-> D <-> X", True),
        ("latent U; U -> {X Y D}", True),
        ("latent U, V, W; U -> {X Y}; V -> {Y D}; W -> {X D}", False),
    ],
)
def test_sharp_needs_one_confounder_for_the_whole_component(confounders, sharp):
    graph = cw.Graph.parse(f"Z -> X -> Y -> D; {confounders}")
    data = exact_data(Model.random(graph, 1), ["Z", "X", "Y", "D"], [()])
    assert bound(graph, "ATE(X -> Y)", data).sharp == sharp


def test_sources_with_different_columns_are_all_used():
    graph = cw.Graph.parse(INSTRUMENT)
    data = exact_data(Model.random(graph, 3), ["Z", "X", "Y"], [(), ("X",)])
    whole = bound(graph, "PNS(X -> Y)", data)
    partial = bound(graph, "PNS(X -> Y)", data | {"do(X)": data["do(X)"].drop(columns="Z")})
    least = bound(graph, "PNS(X -> Y)", {name: table.drop(columns="Z") for name, table in data.items()})
    assert least.lower - 1e-9 <= partial.lower <= whole.lower + 1e-9
    assert whole.upper - 1e-9 <= partial.upper <= least.upper + 1e-9
    assert whole.sharp
    assert not partial.sharp


def test_the_point_of_an_identifiable_query_is_its_estimate():
    napkin = "W -> Z -> X -> Y; X <-> W <-> Y"
    data = cw.Model.random(napkin, seed=3).sample(2000)
    result = cw.identify(napkin, "ATE(X -> Y)")
    assert result.bounds(data).lower == pytest.approx(result.estimate(data).value, abs=1e-9)
