"""The output for a question about a diagram."""

import json
from base64 import b64decode
from itertools import pairwise

import pytest

import causalwidgets as cw
from causalwidgets.derivation.rules import RULES
from causalwidgets.derivation.showing import Showing
from causalwidgets.derivation.step import SetName, Step
from causalwidgets.graph.layout.shapes import point_on
from causalwidgets.notebook.exporting import export
from causalwidgets.render.bundle import showing_bundle
from causalwidgets.render.figure import Figure
from causalwidgets.render.findings import Finding, read_finding, shown_finding
from causalwidgets.render.picture.scene import ALARM
from causalwidgets.render.view import MIME_TYPE
from causalwidgets.report.blocks import Report, Table

RULE = next(iter(RULES))
GRAPH = cw.Graph.parse("X -> M -> Y; W -> X; W <-> Y")
OPEN = Step(RULE, ("X <- W is open.",), {"Z": ("M",)}, path=(("W", "X", False), ("Y", "W", True)), fails=True)
APART = Step(RULE, ("They are dependent.",), path=(("X", "Y", True),), fails=True)


def shown(*steps, graph=GRAPH, **more):
    return showing_bundle(Showing(graph, "not <i>separated", "no", "X <- W <-> Y is open.", steps, **more))


def test_every_viewer_gets_the_verdict_the_sentence_and_the_blocks():
    bundle = shown(OPEN, blocks=[Table("Tests", ["r"], [["-0.5"]])])
    answer = bundle[MIME_TYPE]["answer"]
    assert (answer["tone"], answer["opening"], answer["reading"]) == ("no", 0, "X ← W ↔ Y is open.")
    assert answer["blocks"][0]["rows"] == [["−0.5"]]
    assert bundle["text/plain"].startswith("Not <i>separated. X <- W <-> Y is open.")
    assert "Not &lt;i&gt;separated." in bundle["text/html"]
    assert all("0.5" in bundle[kind] for kind in ("text/plain", "text/html", "text/latex"))


def test_a_showing_needs_no_steps():
    bundle = shown()
    assert "opening" not in bundle[MIME_TYPE]["answer"]
    assert "<details" not in bundle["text/html"]


def test_a_path_names_its_edges_in_order_whichever_way_an_arc_is_written():
    data = shown(OPEN)[MIME_TYPE]
    names, edges = [node["name"] for node in data["graph"]["nodes"]], data["graph"]["edges"]
    (step,) = data["answer"]["steps"]
    assert [{names[edges[i]["from"]], names[edges[i]["to"]]} for i in step["path"]] == [{"W", "X"}, {"W", "Y"}]
    assert step["fails"]
    assert "links" not in step


def test_a_halo_has_a_label_only_if_its_step_uses_it():
    steps = shown(OPEN, Step(RULE, ("Take ", SetName("Z")), OPEN.sets))[MIME_TYPE]["answer"]["steps"]
    assert [step["sets"][0]["label"] for step in steps] == ["", "Z"]


def test_a_link_avoids_the_nodes_between_its_ends():
    figure = Figure(GRAPH)
    places, [(link, bend)] = figure.trace(APART.path)
    pills = figure.layout.pills
    curve = [point_on(pills[link.tail].centre, pills[link.head].centre, bend, t / 50) for t in range(51)]
    assert not places
    assert bend * figure.layout.bends[-1] < 0  # on the other side from the arc
    assert min(pills[figure.index[name]].distance(point) for name in "MW" for point in curve) > 3


@pytest.mark.parametrize(("step", "dotted"), [(OPEN, False), (APART, True)])
def test_the_still_picture_shows_the_first_step(step, dotted):
    svg = b64decode(shown(step, OPEN)["text/html"].split("base64,")[1].split('"')[0]).decode()
    assert f'stroke="#{ALARM}" stroke-width="2.8"' in svg
    assert ('stroke-dasharray="0.1 6"' in svg) == dotted


@pytest.mark.parametrize(("kind", "dotted"), [("svg", '"0.1 6"'), ("tikz", "on 0.06pt off 3.75pt")])
def test_a_card_exports_the_chosen_step_from_its_saved_data(kind, dotted):
    data = shown(OPEN, APART)[MIME_TYPE]
    plain, first, second = (export(data | {"format": kind, "step": step})["text"].lower() for step in (None, 0, 1))
    assert [ALARM in text for text in (plain, first, second)] == [False, True, True]
    assert [dotted in text for text in (plain, first, second)] == [False, False, True]


def test_a_cards_page_keeps_its_steps():
    assert "They are dependent." in export(shown(OPEN, APART)[MIME_TYPE] | {"format": "html"})["text"]


def test_a_large_output_stays_under_two_megabytes():
    names = [f"V{i}" for i in range(1000)]
    edges = list(pairwise(names))
    apart = tuple((a, b, True) for a in names[:20] for b in names[30:])
    long = Step(RULE, ("Long.",), {"Z": tuple(names)}, path=tuple((a, b, False) for a, b in edges))
    table = Table("All", ["pair"], [[f"{a} {b}"] for a, b, _ in apart])
    bundle = shown(Step(RULE, ("Many.",), path=apart), *[long] * 999, graph=cw.Graph(edges), blocks=[table])
    assert len(json.dumps(bundle)) < 2_000_000
    assert "first 2,000 pairs" in bundle[MIME_TYPE]["answer"]["steps"][0]["sentence"][-1]


def test_the_card_gets_true_signs_and_plain_text_keeps_typed_ones():
    found = Finding(Report("X <-> Y", 'but not "a -> b"', [Table("", ["v"], [["-2/5"]])]), [])
    data = shown_finding(found)
    assert (data["signed"]["heading"], data["signed"]["lead"]) == ("X ↔ Y", 'but not "a -> b"')
    assert data["signed"]["blocks"][0]["rows"] == [["−2/5"]]
    assert read_finding(data) == found
