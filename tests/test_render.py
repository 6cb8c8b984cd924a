"""View data, SVG, HTML, LaTeX and text of an output."""

import base64
import json
import re
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from hypothesis import given
from strategies import random_effect, random_graph, randoms, seeded

import causalwidgets as cw
from causalwidgets.render.view import MIME_TYPE
from causalwidgets.report.blocks import Report, Table
from causalwidgets.report.printing import report_html

FRONT_DOOR = "X -> M -> Y; X <-> Y"
BOW = "X -> Y; X <-> Y"
HOSTILE = ["<img src=x onerror=f()>", r"\input{x}", "$a$", "&amp;", "]]>", r"\(a\)", "50%"]


def bundle(graph, query="P(Y | do(X))"):
    return cw.identify(graph, query)._repr_mimebundle_()


def hostile_bundle(name):
    return bundle(cw.Graph([("X", name), (name, "Y")], [("X", "Y")]))


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.texts = [], {}, []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.attributes.update(attrs)

    def handle_data(self, data):
        self.texts.append(data)

    def labels(self):
        drawing = ElementTree.fromstring(base64.b64decode(self.attributes["src"].split(",")[1]))
        return [text.text for text in drawing.iterfind(".//{*}text")]


def test_view_data_of_the_front_door():
    data = bundle(FRONT_DOOR)[MIME_TYPE]
    assert data["version"] == 1
    assert [(n["name"], n.get("role")) for n in data["graph"]["nodes"]] == [
        ("X", "treatment"),
        ("M", None),
        ("Y", "outcome"),
    ]
    *arrows, arc = data["graph"]["edges"]
    assert arrows == [{"from": 0, "to": 1}, {"from": 1, "to": 2}]
    assert arc["bidirected"] is True
    assert arc["bend"] < 0
    assert r"P(y \mid \mathrm{do}(x))" in data["answer"]["equation"].partition(r" = \sum_")[0]
    assert "opening" not in data["answer"]


def test_a_failure_opens_on_its_hedge_and_says_so_in_every_form():
    output = bundle(BOW)
    answer = output[MIME_TYPE]["answer"]
    assert sorted(sorted(s["nodes"]) for s in answer["steps"][answer["opening"]]["sets"]) == [[0, 1], [1]]
    for form in ("text/html", "text/latex", "text/plain"):
        assert "not identifiable" in output[form].lower()


@seeded(60)
@given(randoms)
def test_view_data_is_json_that_matches_the_steps(rng):
    graph = random_graph(rng, rng.randint(4, 7), latent=rng.randint(0, 1))
    result = cw.identify(graph, random_effect(rng, graph))
    data = result._repr_mimebundle_()[MIME_TYPE]
    assert json.loads(json.dumps(data, allow_nan=False)) == data
    names = [node["name"] for node in data["graph"]["nodes"]]
    assert {node["name"] for node in data["graph"]["nodes"] if node.get("latent")} == set(graph.latent)
    for step, shown in zip(result.steps, data["answer"]["steps"], strict=True):
        assert data["answer"]["rules"][shown["rule"]]["id"] == step.rule
        assert [tuple(names[n] for n in s["nodes"]) for s in shown["sets"]] == list(step.sets.values())
        assert all(int(i) < len(step.sets) for i in re.findall(r"set=(\d+)", shown.get("equation", "")))


def test_html_has_the_drawing_formula_and_steps_in_tags_that_an_untrusted_notebook_keeps():
    result = cw.identify(FRONT_DOOR, "P(Y | do(X))")
    page = Page(result._repr_mimebundle_()["text/html"])
    assert page.labels() == ["X", "M", "Y"]
    assert "P(y | do(x)) = ∑m P(m | x) ∑x′ P(y | x′, m) P(x′)" in "".join(page.texts)
    assert page.tags.count("li") == len(result.steps)
    assert set(page.tags) <= {"div", "p", "strong", "span", "img", "details", "summary", "ol", "li", "i", "sub", "br"}
    assert set(page.attributes) == {"src", "width", "alt", "class", "style", "open"}
    assert "htmlData" not in "".join(page.texts)


@pytest.mark.parametrize("name", HOSTILE)
def test_a_name_stays_text(name):
    output = hostile_bundle(name)
    page = Page(output["text/html"])
    assert "".join(page.labels()[1:-1]).replace(" ", "") == name.replace(" ", "")
    assert page.tags.count("img") == 1
    assert name in "".join(page.texts)
    for text in page.texts:  # a delimiter of mathematics stands alone
        assert re.fullmatch(r"[$\\]|[^$\\]*", text)
    assert r"\input" not in output["text/latex"]


def test_characters_that_xml_forbids_do_not_break_the_drawing():
    assert Page(cw.Graph(nodes=["a\x01b"])._repr_mimebundle_()["text/html"]).labels() == ["a b"]


@pytest.mark.parametrize(
    ("graph", "query", "expected"),
    [
        ("X -> Y", "ATE(X -> Y)", "ATE = E[Y | X=1] − E[Y | X=0]"),
        ("X -> Y", "P(Y=-1 | do(X='-a -b'))", "P(Y=−1 | do(X=“-a -b”)) = P(Y=−1 | X=“-a -b”)"),
        ('"a -b" -> follow-up', 'P(follow-up | do("a -b"))', "P(follow-up | do(a -b)) = P(follow-up | a -b)"),
        ("W -> Z -> X -> Y; X <-> W <-> Y", "P(Y | do(X))", "] / [∑w P(x | w, z) P(w)]"),
    ],
)
def test_a_formula_reads_rightly_with_no_styles(graph, query, expected):
    assert expected in "".join(Page(bundle(graph, query)["text/html"].partition("<img")[0]).texts)


def test_a_report_has_true_signs_and_keeps_its_names():
    table = Table("", ["a -> b"], [["-2/5"], ["2020-01"]])
    page = Page(report_html(Report("X <-> Y", 'and "a -> -1" -> dose-2 give -0.5', [table])))
    assert page.texts == ["X ↔ Y", ' and "a -> -1" → dose-2 give −0.5', "a -> b", "−2/5", "2020-01"]


def test_a_graph_alone_has_no_answer_and_its_text_reads_back():
    graph = cw.Graph.parse('U -> "blood pressure" <-> Y; alone; latent U')
    output = graph._repr_mimebundle_()
    assert "answer" not in output[MIME_TYPE]
    assert cw.Graph.parse(output["text/plain"]) == graph


def test_an_empty_graph_draws():
    assert cw.Graph()._repr_mimebundle_()[MIME_TYPE]["graph"] == {"nodes": [], "edges": []}


def test_a_small_output_is_small():
    assert len(json.dumps(bundle(FRONT_DOOR))) < 20_000


def test_steps_share_one_drawing_of_their_ancestors_with_a_band_for_each_world():
    answer = bundle("W -> {M Y}; X -> M -> Y; X -> Y", "P(Y[X=1, M=M[X=0]])")[MIME_TYPE]["answer"]
    (drawing,) = answer["ancestries"]
    assert sum(step.get("ancestry") == 0 for step in answer["steps"]) > 3
    worlds = {
        node["name"]: world["settings"]
        for node in drawing["nodes"]
        for world in drawing["worlds"]
        if world["top"] < node["y"] < world["top"] + world["h"] and world["gutter"] < node["x"] < world["w"]
    }
    assert worlds == {"W": [], "M[X=0]": ["X{=}0"], "Y[X=1, m]": ["X{=}1", "m"]}
    assert all(drawing["nodes"][edge["from"]]["x"] < drawing["nodes"][edge["to"]]["x"] for edge in drawing["edges"])


def test_too_many_ancestors_are_marked_on_the_graph():
    chain = " -> ".join(f"V{i}" for i in range(200))
    data = bundle(f"X -> {chain} -> Y; X <-> V0", "P(Y[X=1]=1, X=0)")[MIME_TYPE]
    assert "ancestries" not in data["answer"]
    last = data["answer"]["steps"][-1]
    values = {data["graph"]["nodes"][use["node"]]["name"]: use["tex"] for use in last["clash"]}
    assert values == {"X": "X{=}0", "V0": "X{=}1"}
