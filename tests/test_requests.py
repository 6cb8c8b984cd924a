"""A card's requests, and the findings that an output keeps."""

import base64
import json
import math
import re
from xml.etree import ElementTree

import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from strategies import randoms, seeded

import causalwidgets as cw
from causalwidgets.notebook.requests import respond
from causalwidgets.render.findings import finding
from causalwidgets.render.posing import pose, problem_text
from causalwidgets.render.view import MIME_TYPE
from causalwidgets.report.blocks import Interval, Plot, Report, Table
from causalwidgets.report.plot import axis, caption
from causalwidgets.report.printing import Reported, report_html
from causalwidgets.report.stored import read_report, report_data

BOW = "X -> Y; X <-> Y"
COUNTS = {"X": [0, 0, 1, 1], "Y": [0, 1, 0, 1], "n": [40, 10, 20, 30]}


def ask(bundle, name, namespace=None, **more):
    saved = {key: value for key, value in bundle[MIME_TYPE].items() if key in ("version", "problem", "findings")}
    reply = respond(json.loads(json.dumps(saved | {"ask": name} | more)), namespace or {})
    return json.loads(json.dumps(reply, allow_nan=False))


def shown(result):
    return json.loads(json.dumps(result._repr_mimebundle_()))


@pytest.mark.parametrize(
    ("query", "available"),
    [
        ('P(Y=1.0 | do(X="a\\"b"), M=12345678901234567890)', "do(*)"),
        ("P(Y_{x, M_{x'}} | x')", "observations, do(X, M)"),
        ("NIE(X -> Y via M)", "do(X)"),
        ("E[Y[X=1] - Y[X=0] | M=1]", "observations"),
    ],
)
def test_a_problem_is_posed_again_exactly(query, available):
    graph = 'dag { X [pos="0,1"] M [pos="1,0"] Y [pos="2,1"] U [latent] X -> M -> Y X -> Y U -> X U -> Y M <-> Y }'
    result = cw.identify(graph, query, available)
    again = pose(problem_text(result.answer))
    assert repr((again.query, again.sources)) == repr((result.answer.query, result.answer.sources))
    assert shown(cw.Result(again)) == shown(result)


def test_buttons_give_the_output_that_python_gives():
    result = cw.identify(f"Z -> {BOW}", "ATE(X -> Y)")
    bundle = ask(ask(shown(result), "counterexample")["bundle"], "remedies")["bundle"]
    result.counterexample()
    remedies = result.remedies()
    assert bundle == shown(result)
    for form in ("text/html", "text/plain"):
        assert "Why not?" in bundle[form]
        assert "What would fix it?" in bundle[form]
    assert remedies[0].description in bundle["text/plain"]


def test_a_preview_marks_what_its_remedy_changes():
    bundle = shown(cw.identify("U -> X -> Y; U -> Y; latent U", "P(Y | do(X))"))
    previews = ask(bundle, "remedies")["bundle"][MIME_TYPE]["findings"]["remedies"]["previews"]
    marks = [(each["measured"], each["experiments"], each["dropped"]) for each in previews]
    assert ([0], [], []) in marks
    assert ([], [[1]], []) in marks
    assert ([], [], [{"from": 0, "to": 1, "bidirected": False}]) in marks


@pytest.mark.parametrize("library", [pd, pl])
def test_bounds_come_from_a_frame_chosen_by_name(library):
    namespace = {"a": library.DataFrame({"k": [1]}), "d": library.DataFrame(COUNTS), "_": pd.DataFrame(), "pd": pd}
    bundle = shown(cw.identify(BOW, "ATE(X -> Y)"))
    assert ask(bundle, "frames", namespace) == {
        "sources": ["observations"],
        "frames": [{"name": "d", "rows": 4, "counts": ["n"]}, {"name": "a", "rows": 1, "counts": ["k"]}],
    }
    bundle = ask(bundle, "bounds", namespace, data=[["observations", "d"]], weights="n")["bundle"]
    assert "[−0.3, 0.7]" in bundle["text/html"]  # Manski's
    assert "Data: d (observations), with counts in the column n." in bundle["text/plain"]
    later = ask(bundle, "remedies")["bundle"]
    assert later[MIME_TYPE]["findings"]["bounds"] == bundle[MIME_TYPE]["findings"]["bounds"]


@pytest.mark.parametrize(
    ("name", "more", "message"),
    [
        ("bounds", {"data": [["observations", "print(1)"]]}, "no data frame called print(1)"),
        ("bounds", {}, "damaged"),
        ("remedies", {"version": 0}, "another version"),
        ("remedies", {"problem": "{"}, "damaged"),
        ("remedies", {"problem": None}, "damaged"),
        ("remedies", {"findings": {"bounds": {}}}, "damaged"),
        ("other", {}, "damaged"),
    ],
)
def test_a_request_that_cannot_be_met_gives_a_message(name, more, message):
    assert message in ask(shown(cw.identify(BOW, "P(Y | do(X))")), name, **more)["error"]


def test_a_report_is_stored_whole_and_its_plot_is_a_picture_with_text_kept_as_text():
    plot = Plot("<b>", [Interval("$a$ & b", -math.inf, 0.5), Interval("c", 0.1, 0.3, 0.2)], (-1.0, 1.0), 0.0)
    report = Report("Heading", "lead", ["text", Table("t", ["a"], [["1"]]), plot])
    assert read_report(json.loads(json.dumps(report_data(report), allow_nan=False))) == report
    picture = ElementTree.fromstring(base64.b64decode(re.search(r'base64,([^"]+)', report_html(report))[1]))
    assert {"<b>", "$a$ & b", "0.2 [0.1, 0.3]", "−1", "0"} <= {text.text for text in picture.iterfind(".//{*}text")}


@seeded(200)
@given(randoms)
def test_an_axis_covers_its_interval_with_a_few_distinct_ticks(rng):
    low = rng.uniform(-1, 1) * 10 ** rng.randint(-6, 6)
    interval = Interval("", low, low + rng.choice([0, abs(low) * 10 ** rng.uniform(-6, 2)]))
    scale = axis(Plot("", [interval]))
    assert 0 <= scale.place(interval.low) <= scale.place(interval.high) <= 1
    assert 2 <= len(dict(scale.ticks)) == len(scale.ticks) <= 8
    assert ("[" in caption(interval)) == (interval.low < interval.high)


def test_a_huge_report_is_cut_and_says_so():
    class Huge(Reported):
        def report(self):
            return Report("", "", [Table("", ["a"], [["1"]] * 100_000), Plot("", [Interval("", 0, 1)] * 300)])

    table, plot, note = finding(cw.identify(BOW, "P(Y | do(X))").answer, Huge()).report.blocks
    assert len(table.rows) < 5000
    assert len(plot.intervals) == 100
    assert f"{100_300 - len(table.rows) - len(plot.intervals):,}" in note
