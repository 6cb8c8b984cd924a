"""Every export, read back as its reader would: by pdflatex, an XML parser, or `load`."""

import base64
import json
import os
import re
import shutil
import struct
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
import pytest

import causalwidgets as cw
from causalwidgets.derivation.rules import RULES, bibtex
from causalwidgets.notebook.requests import respond
from causalwidgets.render.exports.png import png
from causalwidgets.render.figure import Figure
from causalwidgets.render.picture import halos
from causalwidgets.render.picture.marks import Label, Picture
from causalwidgets.render.picture.scene import ALARM, COLOURS, CUT, FADED
from causalwidgets.render.view import MIME_TYPE

SAVED = Path(__file__).with_name("saved")
EFFECT = "P(Y | do(X))"
FRONT_DOOR, NAPKIN, BOW = "X -> M -> Y; X <-> Y", "W -> Z -> X -> Y; W <-> X; W <-> Y", "X -> Y; X <-> Y"
MARKED = 'dag { X [exposure, pos="0,1"] Y [outcome, pos="2,1"] U [latent, pos="1,0"] U -> X -> Y; U -> Y; X <-> Y; Z }'
NAMES = ["<img src=x onerror=alert(1)>", r"\input{x}", "$", '"', "__proto__", "50%", "a_b", "Größe", "β", "年龄"]
NAMES += ["a--b`", "[x]", "^^5c~#&", "a→b", "}{"]


def odd():
    graph = cw.Graph(directed=[("X", "Y"), *((name, end) for name in NAMES for end in "XY")])
    return cw.identify(graph, EFFECT)


def long_formula():
    chain = [f"M{i}" for i in range(24)]
    return cw.identify(
        f"W -> Z -> X -> {' -> '.join(chain)} -> Y; W <-> {{X Y {' '.join(chain[::2])}}}",
        "P(" + ", ".join(chain) + ", Y | do(X))",
    )


def instrument():
    result = cw.identify("Z -> X -> Y; X <-> Y", "ATE(X -> Y)")
    simulated = [(z, x, y, 1 + 9 * z * x + 3 * y) for z in (0, 1) for x in (0, 1) for y in (0, 1)]
    result.bounds(pd.DataFrame(simulated, columns=["Z", "X", "Y", "n"]), weights="n")
    result.remedies()
    result.counterexample()
    return result


def nde():
    return cw.identify("Z -> {X M Y}; X -> M -> Y; X -> Y", "NDE(X -> Y via M)")


def long_names():
    treatment, outcome = '"Statin use"', '"Myocardial infarction"'
    graph = f"{{Age Diabetes Exercise}} -> {{{treatment} {outcome}}}; {treatment} -> {outcome}"
    return cw.identify(graph, f"ATE({treatment} -> {outcome})")


RESULTS = {
    "front door": lambda: cw.identify(FRONT_DOOR, EFFECT, method="do-calculus"),
    "napkin": lambda: cw.identify(NAPKIN, EFFECT),
    "bow": lambda: cw.identify(BOW, EFFECT),
    "nde": nde,
    "long": long_formula,
    "findings": instrument,
    "names": odd,
    "long names": long_names,
}


@pytest.fixture
def compiled(tmp_path):
    """Compiles a document, and gives TeX's log."""
    if not shutil.which("pdflatex"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("pdflatex is not installed")

    def compile_(source):
        (tmp_path / "paper.tex").write_text(source, "utf-8")
        latex = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "paper"]
        for command in [latex, ["bibtex", "paper"], latex, latex] if r"\bibliography{" in source else [latex]:
            run = subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=120, check=False)
            output = run.stdout.decode(errors="replace")
            assert run.returncode == 0, output[-1500:]
            assert "Warning--" not in output
        log = (tmp_path / "paper.log").read_text("latin-1")
        assert "Missing character" not in log
        return log

    return compile_


def article(body):
    preamble = r"\documentclass{article}\usepackage[T1]{fontenc}\usepackage{lmodern,amsmath,longtable,tikz}"
    return f"{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}"


def texts(svg):
    return ["".join(text.itertext()) for text in ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")]


@pytest.mark.parametrize("name", RESULTS)
def test_the_appendix_compiles_with_its_citations_and_stays_on_the_page(name, compiled):
    result = RESULTS[name]()
    source = result.export("appendix")
    log = compiled(source)
    assert "undefined" not in log
    assert all(float(excess) < 25 for excess in re.findall(r"Overfull \\[hv]box \(([\d.]+)pt", log))
    assert source.count(r"\item") == len(result.steps)
    assert r"\cite" in source
    assert result.export("bibtex") in source


def test_bodies_formulas_and_the_pictures_of_all_steps_can_be_pasted_into_one_paper(compiled):
    results = [RESULTS[name]() for name in ("front door", "napkin", "bow", "nde")]
    parts = [re.split("% ---- .* ----", each.export("appendix"))[1] for each in (results[0], instrument())]
    parts += [rf"\[{each.export('latex')}\]" for each in (*results, long_formula())]
    parts += [each.export("tikz", step) for each in results for step in range(len(each.steps))]
    parts += [odd().export("tikz", 0), cw.Graph().export("tikz")]
    assert "Output written" in compiled(article("\n\n".join(parts)))


def test_every_latin_letter_and_sign_is_set_or_shown_as_its_code_point(compiled):
    names = ["".join(map(chr, range(start, start + 16))) for start in range(1, 0x180, 16)]
    source = cw.Graph(nodes=[*names, "年龄", "Ș–—‘’“”„…€•′−≤", "Возраст"]).export("tikz")
    compiled(article(source))
    assert r"\cwchar{5E74}{年}" in source


def test_findings_are_tables():
    result = instrument()
    source, bounds = result.export("appendix"), result.findings["bounds"]
    assert re.search(rf"ATE & .*{abs(bounds.lower):.4f}.*{bounds.upper:.4f}", source)


def test_every_rule_but_those_of_probability_has_a_reference():
    for key, rule in RULES.items():
        assert bibtex([rule.source]).count("@") == (not key.startswith("probability/")), key


def test_names_stay_text():
    result = odd()
    for svg in (result.export("svg"), result.export("svg", 0)):
        shown = "".join(texts(svg)).replace(" ", "")
        assert all(name.replace(" ", "") in shown for name in NAMES)
    assert NAMES[0] not in result.export("html")
    assert not any(r"\input{" in result.export(form) for form in ("latex", "appendix", "tikz"))


def test_a_picture_shows_what_the_card_shows_at_that_step():
    for result in (RESULTS["front door"](), RESULTS["napkin"](), nde(), cw.identify(BOW, "PNS(X -> Y)")):
        for place, step in enumerate(result._repr_mimebundle_()[MIME_TYPE]["answer"]["steps"]):
            svg = result.export("svg", place)
            for colour, group in zip(COLOURS, step["sets"], strict=False):
                assert (colour in svg) == bool(group["label"] and group["nodes"])
            assert ("world" in " ".join(texts(svg))) == ("ancestry" in step)
            assert (ALARM in svg) == ("clash" in step)
    napkin = RESULTS["napkin"]()
    assert FADED in napkin.export("svg", 0)
    assert CUT in napkin.export("svg", 0)
    assert not any(colour in napkin.export("svg") for colour in (*COLOURS, FADED, CUT))


def test_the_colours_are_those_of_the_card():
    sheet = (Path(__file__).parents[1] / "js/style/card.css").read_text("utf-8")
    assert tuple(re.findall(r"data-colour='\d'\]\s*\{\s*color: light-dark\(#(\w+)", sheet)) == COLOURS


def test_a_halo_leaves_out_a_node_between_its_members():
    layout = Figure(cw.Graph.parse(FRONT_DOOR)).layout
    [around], [along] = halos.regions(layout, [[0, 2]]), halos.regions(layout, [[0, 1]])
    assert [len(path.points) for path, _ in around.parts] == [2, 2, 3]  # two nodes and the arc
    assert along.parts[-1][0].closed


def test_a_png_is_the_svg_enlarged_and_shows_its_text_without_system_fonts(monkeypatch):
    import resvg_py

    from causalwidgets.render.exports import png as module

    monkeypatch.setattr(module, "svg_to_bytes", lambda *a, **k: resvg_py.svg_to_bytes(*a, **k, skip_system_fonts=True))
    module._alone.cache_clear()
    graph = cw.Graph.parse(FRONT_DOOR)
    svg = ElementTree.fromstring(graph.export("svg"))
    assert struct.unpack(">II", graph.export("png")[16:24]) == (4 * int(svg.get("width")), 4 * int(svg.get("height")))
    names = ["", "X", "Y", "ö", "ß", "β", "$", "Ж"]
    assert len({png(Picture(0j, 40, 40, [], [Label(20 + 20j, n, 40, name=n)])) for n in names}) == len(names)
    with pytest.raises(cw.CausalError, match=r"No font .* 年"):
        cw.Graph(nodes=["年龄"]).export("png")
    module._alone.cache_clear()


def test_a_graph_loads_back_whole(tmp_path):
    graph = cw.Graph.parse(MARKED)
    graph.save(tmp_path / "graph.json")
    for loaded in (cw.load(tmp_path / "graph.json"), cw.load(SAVED / "graph-1.json")):
        for part in ("nodes", "directed", "bidirected", "latent", "positions", "exposures", "outcomes"):
            assert getattr(loaded, part) == getattr(graph, part) != ()


@pytest.mark.parametrize(
    "make", [*RESULTS.values(), lambda: cw.identify(BOW, 'P(Y=1.0 | do(X="drug"))', available="do(X)")]
)
def test_a_result_loads_back_whole(make, tmp_path):
    result = make()
    result.save(tmp_path / "result.json")
    loaded = cw.load(tmp_path / "result.json")
    assert loaded.formula == result.formula
    assert loaded._repr_mimebundle_() == result._repr_mimebundle_()
    assert loaded.export("json") == result.export("json")


def test_results_saved_in_format_1_still_load():
    assert cw.load(SAVED / "result-1.json").formula == nde().formula
    loaded = cw.load(SAVED / "findings-1.json")
    assert list(loaded.findings) == ["bounds", "remedies", "counterexample"]
    assert "-0.4357" in repr(loaded.findings["bounds"]).replace("−", "-")


def test_a_stored_formula_is_not_taken_on_trust(tmp_path):
    result, path = cw.identify(FRONT_DOOR, EFFECT), tmp_path / "result.json"
    other = json.loads(cw.identify("X -> Y", EFFECT).export("json"))
    path.write_text(json.dumps(json.loads(result.export("json")) | {key: other[key] for key in ("formula", "printed")}))
    loaded = cw.load(path)
    assert loaded.formula == result.formula
    assert "P(y | x)" in repr(loaded.findings["saved"])


def damaged(data):
    """The data with each of its parts, in turn, replaced or removed."""
    yield from (None, -1, 99, "", "?", [], {}, [[]], 1.5)
    if isinstance(data, dict):
        for key, value in data.items():
            yield {other: data[other] for other in data if other != key}
            yield from (data | {key: each} for each in damaged(value) if key != "formula")
    elif isinstance(data, list):
        for place, value in enumerate(data):
            yield data[:place] + data[place + 1 :]
            yield from ([*data[:place], each, *data[place + 1 :]] for each in damaged(value))


@pytest.mark.parametrize("query", ["NDE(X -> Y via M)", "P(Y | do(X), M=1)"])
def test_damaged_json_is_refused_or_gives_a_result_that_works(query, tmp_path):
    path, refused = tmp_path / "result.json", 0
    for data in damaged(json.loads(cw.identify("X -> M -> Y; X -> Y", query).export("json"))):
        path.write_text(json.dumps(data))
        try:
            loaded = cw.load(path)
        except cw.CausalError:
            refused += 1
        else:
            assert loaded.steps or loaded.formula
    assert refused > 200


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'{"format": ', "line 1 column 12"),
        (b"\x89PNG", "damaged"),
        (b"[" * 100_000, "damaged"),
        (b"{}", "not a graph or a result"),
        (b'{"format": "causalwidgets graph", "version": 2}', "format 2"),
        (b'{"format": "causalwidgets graph", "version": 1}', "lacks 'nodes'"),
    ],
    ids=range(6),
)
def test_a_file_that_cannot_be_loaded_says_why(content, message, tmp_path):
    (tmp_path / "file.json").write_bytes(content)
    with pytest.raises(cw.CausalError, match=f"file.json.*{message}"):
        cw.load(tmp_path / "file.json")


def test_save_goes_by_the_suffix_and_mistakes_are_named(tmp_path):
    result = cw.identify(BOW, EFFECT)
    for suffix, form in {"tex": "appendix", "bib": "bibtex", "SVG": "svg", "html": "html"}.items():
        result.save(tmp_path / f"a.{suffix}")
        assert (tmp_path / f"a.{suffix}").read_bytes().decode() == result.export(form)
    result.graph.save(tmp_path / "g.tex")
    assert (tmp_path / "g.tex").read_text() == result.graph.export("tikz")
    for message, call in {
        "no format 'pdf'": lambda: result.export("pdf"),
        "suffix '.pdf'": lambda: result.save(tmp_path / "a.pdf"),
        "not 99": lambda: result.export("svg", 99),
        "json is not one": lambda: result.export("json", 0),
        "no steps": lambda: result.graph.export("svg", 0),
        "graph alone": lambda: result.graph.export("appendix"),
        "cannot be written": lambda: result.save(tmp_path / "none" / "a.svg"),
        "cannot be read": lambda: cw.load(tmp_path / "none.json"),
        "TikZ takes 300": lambda: cw.Graph(nodes=map(str, range(301))).export("tikz"),
    }.items():
        with pytest.raises(cw.CausalError, match=message):
            call()


def test_a_card_gets_the_same_files_from_its_saved_data():
    def ask(subject, **request):
        data = json.loads(json.dumps(subject._repr_mimebundle_()[MIME_TYPE]))
        return respond(data | {"ask": "export"} | request, {})

    result, graph = instrument(), cw.Graph.parse(MARKED)
    assert ask(result, format="appendix")["text"] == result.export("appendix")
    assert base64.b64decode(ask(result, format="png", step=-1)["base64"]) == result.export("png", -1)
    drawn = json.loads(ask(graph, format="json")["text"])
    assert drawn | {"positions": {}} == json.loads(graph.export("json")) | {"positions": {}}
    assert "no format" in ask(graph, format="pdf")["error"]
