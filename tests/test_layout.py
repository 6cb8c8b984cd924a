"""The layout, judged by geometry worked out here from the view's definition of pills and curves."""

import itertools
import os
import random
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from strategies import randoms, seeded

import causalwidgets as cw
from causalwidgets.graph.layout import lay_out
from causalwidgets.graph.layout.shapes import pill_for

NAMES = ["V{}", "V{}", "blood pressure {}", "years_of_education_completed_by_mother_{}", "吸烟与肺癌{}"]


def curve(layout, edge):
    link, bend = layout.links[edge], layout.bends[edge]
    a, c = layout.pills[link.tail].centre, layout.pills[link.head].centre
    b = (a + c) / 2 + bend * complex(-(c - a).imag, (c - a).real)
    t = np.linspace(0, 1, 1 + 2 * int(abs(c - a) / 4))
    return (1 - t) ** 2 * a + 2 * t * (1 - t) * b + t**2 * c


def assert_no_overlap(layout):
    x, y, w, h = np.array([(p.centre.real, p.centre.imag, p.width, p.height) for p in layout.pills]).T[:, :, None]
    overlaps = (abs(x - x.T) < (w + w.T) / 2) & (abs(y - y.T) < (h + h.T) / 2)
    assert overlaps.sum() == len(layout.pills)


def assert_tidy(layout):
    assert_no_overlap(layout)
    x, y, w, h = np.array([(p.centre.real, p.centre.imag, p.width, p.height) for p in layout.pills]).T[:, :, None]
    middles = {}
    for edge, link in enumerate(layout.links):
        points = curve(layout, edge)
        gaps = np.hypot(np.maximum(abs(points.real - x) - (w - h) / 2, 0), points.imag - y) - h / 2
        assert set(np.flatnonzero(gaps.min(axis=1) < 0)) == {link.tail, link.head}, link
        middles.setdefault(frozenset(link[:2]), []).append(points[len(points) // 2])
    assert all(abs(a - b) > 20 for twins in middles.values() for a, b in itertools.combinations(twins, 2))


def random_parts(rng, size):
    patterns = NAMES if rng.random() < 0.4 else NAMES[:1]
    names = [rng.choice(patterns).format(i) for i in range(size)]
    reach = rng.choice([3, 8, size])
    pairs = [(a, b) for (i, a), (j, b) in itertools.combinations(enumerate(names), 2) if j - i <= reach]
    directed = rng.sample(pairs, min(len(pairs), rng.randint(0, 2 * size)))
    bidirected = [pair[:: rng.choice([1, -1])] for pair in rng.sample(pairs, min(len(pairs), rng.randint(0, size)))]
    return rng.sample(names, size), directed, bidirected


def draw(text):
    graph = cw.Graph.parse(text)
    layout = lay_out(graph.nodes, graph.directed, graph.bidirected, causes=["X"], effects=["Y"], aside=graph.latent)
    assert_tidy(layout)
    centres = dict(zip(graph.nodes, (pill.centre for pill in layout.pills), strict=True))
    return layout, {n: c.real for n, c in centres.items()}, {n: c.imag for n, c in centres.items()}


@seeded(200)
@given(randoms)
def test_nodes_stay_apart_and_edges_go_around_them(rng):
    assert_tidy(lay_out(*random_parts(rng, rng.choice([rng.randint(1, 9), rng.randint(10, 40)]))))


@seeded(100)
@given(randoms)
def test_so_they_do_where_some_nodes_have_positions(rng):
    nodes, directed, bidirected = random_parts(rng, rng.randint(1, 14))
    scale = 10 ** rng.uniform(-3, 4)
    pinned = rng.sample(nodes, rng.randint(1, len(nodes)))
    positions = {node: (rng.randint(-3, 3) * scale, rng.randint(-3, 3) * scale) for node in pinned}
    assert_tidy(lay_out(nodes, directed, bidirected, positions=positions))


@pytest.mark.parametrize("scale", [0.001, 1, 5000])
def test_given_positions_keep_their_figure(scale):
    given = {"X": 1j, "Y": 3 + 1j, "Z": 1, "alone": 2 + 2j}
    positions = {name: (scale * place.real, scale * place.imag) for name, place in given.items()}
    layout = lay_out([*given, "M"], [("Y", "X"), ("Z", "M"), ("M", "Y")], positions=positions)
    x, y, z, alone, _ = (pill.centre for pill in layout.pills)
    unit = (y - x).real / 3
    assert 30 < unit < 150
    assert [y - x, z - x, alone - x] == pytest.approx([3 * unit, (1 - 1j) * unit, (2 + 1j) * unit], abs=2)


@pytest.mark.parametrize(
    ("text", "row"),
    [
        ("X -> M -> Y; X <-> Y", "XMY"),
        ("X -> M -> Y; Y <-> X", "XMY"),
        ("X -> Y; X <-> Y", "XY"),
        ("Z -> X -> Y; X <-> Y", "ZXY"),
        ("W -> Z -> X -> Y; W <-> X; W <-> Y", "WZXY"),
    ],
)
def test_a_confounded_path_is_a_row_with_an_arc_above(text, row):
    layout, x, y = draw(text)
    assert sorted(x, key=x.get) == list(row)
    assert len(set(y.values())) == 1
    assert not any(layout.bends[: len(row) - 1])
    assert curve(layout, len(row) - 1).imag.min() < y["X"] - 25


@pytest.mark.parametrize(
    "text", ["X <- A -> Y; X -> Y", "X -> A -> Y; X -> Y", "Z -> X -> Y; X <- A -> Y", "X -> M -> Y; X <- A -> Y"]
)
def test_a_confounder_or_mediator_tops_a_triangle(text):
    layout, x, y = draw(text)
    assert y["A"] < y["X"] == y["Y"]
    assert x["X"] < x["A"] == (x["X"] + x["Y"]) / 2
    assert not any(layout.bends)


def test_m_bias_is_an_m():
    _, x, y = draw("X <- A -> M <- B -> Y; X -> Y; latent A, B")
    assert y["A"] == y["B"] < y["M"] < y["X"] == y["Y"]
    assert x["X"] <= x["A"] < x["M"] < x["B"] <= x["Y"]


def test_arrows_of_a_broad_graph_point_right():
    _, x, _ = draw("{A B C D} -> {E F G}; {E F} -> {H I}; G -> J; A -> J")
    assert max(x[n] for n in "ABCD") < min(x[n] for n in "EFG") <= max(x[n] for n in "EFG") < min(x[n] for n in "HIJ")


@pytest.mark.parametrize("joint", [" -> ", "; "])
@pytest.mark.parametrize("size", [20, 300])
def test_long_chains_and_loose_nodes_fill_a_page(size, joint):
    low, high = draw(joint.join(f"V{i}" for i in range(size)))[0].bounds()
    assert 0.7 < (high - low).real / (high - low).imag < 4


def test_a_graph_too_large_to_search_is_still_tidy():
    rng = random.Random(0)
    directed = {(f"V{rng.randrange(max(0, i - 6), i)}", f"V{i}") for i in range(1, 400) for _ in range(2)}
    bidirected = [(f"V{i}", f"V{i + rng.randint(2, 5)}") for i in range(0, 390, 4)]
    assert_tidy(lay_out([f"V{i}" for i in range(400)], sorted(directed), bidirected))


def test_ten_thousand_nodes_with_edges_of_every_length():
    names = [f"V{i}" for i in range(10_000)]
    layout = lay_out(names, [*itertools.pairwise(names), *((name, names[-1]) for name in names[:-2])])
    assert len({pill.centre for pill in layout.pills}) == len(names)


@pytest.mark.parametrize("name", ["systolic blood pressure at baseline", "a_b" * 12, "x" * 400, "吸烟" * 12])
def test_a_long_name_wraps_and_loses_nothing(name):
    pill = pill_for(name)
    assert len(pill.lines) > 1
    assert "".join(pill.lines).replace(" ", "") == name.replace(" ", "")
    assert pill.height <= pill.width < 5 * pill.height


def test_the_layout_does_not_depend_on_the_hash_seed():
    parts = [random_parts(random.Random(size), size) for size in (7, 30, 60)]
    script = f"from causalwidgets.graph.layout import lay_out; print([lay_out(*p) for p in {parts!a}])"
    outputs = {
        subprocess.check_output(
            [sys.executable, "-X", "utf8", "-c", script], env={**os.environ, "PYTHONHASHSEED": seed}
        )
        for seed in "12"
    }
    assert len(outputs) == 1
