"""DOT, GML and GraphML are read for what they mean, and what is written reads back."""

import random
import re
import shutil
import subprocess
import warnings

import networkx as nx
import pytest

import causalwidgets as cw
from causalwidgets.formats import dot, gml, graphml
from causalwidgets.graph.diagram import Diagram

read = cw.Graph.parse

PIECES = [
    *(
        "a b",
        '"',
        "'",
        "\\",
        "\\n",
        "\\N",
        "\\u0041",
        "<img src=x>",
        "%",
        "%20",
        "#",
        "&",
        "&amp;",
        "&#65;",
        "\n",
        "\r",
    ),
    *(
        "\t",
        "年龄",
        "Größe",
        "😀",
        "node",
        "graph",
        "edge",
        "dag",
        "strict",
        "latent",
        "P",
        "1",
        "-2.5",
        "n",
        "U1",
        "->",
    ),
    *("[]", "()", "{", "}", ";", ":", ",", "//", "/*", " ", "=", "_"),
]


def xml(body, keys="", default="directed"):
    head = '<?xml version="1.0"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns" xmlns:y="y">'
    return f'{head}{keys}\n<graph edgedefault="{default}">\n{body}\n</graph></graphml>'


def yed(source, target):
    label = '<node id="{}"><data key="g"><y:ShapeNode><y:NodeLabel>{}</y:NodeLabel></y:ShapeNode></data></node>'
    arrows = f'<data key="e"><y:ArcEdge><y:Arrows source="{source}" target="{target}"/></y:ArcEdge></data>'
    return xml(label.format("n0", "X") + label.format("n1", "Y") + f'<edge source="n0" target="n1">{arrows}</edge>')


XY = '<node id="X"/><node id="Y"/>'
GML_XY = 'node[id "X"] node[id "Y"]'
MEANINGS = [
    ("digraph{a->b->c}", "a -> b -> c"),
    ('/* c */ strict DiGraph "a name" {\n# c\n a -> b // c -> d\n rankdir=LR; graph [x=1] };', "a -> b"),
    ('digraph { U [observed="no"]; U -> {a, b c} }', "U -> {a b c}; latent U"),
    ("digraph { a, b -> c }", "{a b} -> c"),
    ("digraph { a -> b [dir=both, style=dashed]; a -> b; a -> c [dir=back] }", "a <-> b; c -> a -> b"),
    ("digraph { a -> b [dir=both arrowtail=none]; b -> c [arrowhead=tee] }", "a -> b -> c"),
    ("digraph { a -> b; { edge [dir=both]; b -> c } c -> d }", "a -> b <-> c -> d"),
    ("digraph { a; node [observed=no]; u -> a; u -> b; b [observed=yes] }", "u -> {a b}; latent u"),
    ("digraph { subgraph s { a } subgraph s { b } -> c }", "{a b} -> c"),
    ("digraph { subgraph cluster_0 { label=x; a -> b } a:p:n -> c:s }", "a -> {b c}"),
    ('digraph { a [label=<<b>"A}</b>>]; a -> "b" + " \\\nc\\"" }', "a -> 'b c\"'"),
    ('digraph { 0 [label=<X<sub>1</sub>>]; 1 [label="a\\nb"]; 0 -> 1 }', "X1 -> 'a b'"),
    ("digraph { node [style=dashed]; a -> b }", "a -> b"),
    ("digraph { u [latent]; u -> a <-> b }", "u -> a <-> b; latent u"),
    ("graph { a -- b [dir=forward] }", "a -> b"),
    (f'graph[directed 1{GML_XY}edge[source "X" target "Y"]edge[source "X" target "Y"]]', "X -> Y"),
    ('# "c\nCreator "x"\ngraph\n[\nnode [ id 0 label "Ü" observed "no" ]\ndirected 1 ]', "latent Ü"),
    ('graph [ directed 1 node [ id 0 name "a" ] node [ id 1 ] edge [ source 1 target 0 ] ]', "1 -> a"),
    (f'graph [ {GML_XY} edge [ source "X" target "Y" graphics [ sourceArrow "standard" ] ] ]', "Y -> X"),
    ("\n" + xml(XY + '<edge source="X" target="Y"/>'), "X -> Y"),
    (xml(XY + '<edge source="X" target="Y" directed="true"/>', default="undirected"), "X -> Y"),
    (xml(f'<node id="g"><graph>{XY}</graph></node><edge source="X" target="Y"/>'), "X -> Y"),
    (
        xml(
            XY + "".join(f'<edge source="{a}" target="{b}"><data key="d">U</data></edge>' for a, b in ("XY", "YX")),
            '<key id="d" for="edge" attr.name="description"/>',
        ),
        "X <-> Y",
    ),
    (
        xml(
            '<node id="n0"><data key="n">U</data></node><node id="X"><data key="o">true</data></node>',
            '<key id="n" attr.name="name"/><key id="o" for="node" attr.name="observed"><default>false</default></key>',
        ),
        "X; latent U",
    ),
    (yed("none", "standard"), "X -> Y"),
    (yed("delta", "none"), "Y -> X"),
    (yed("standard", "standard"), "X <-> Y"),
]
REFUSALS = [
    ("graph { a -- b }", "a -- b is undirected"),
    ("digraph {\n a -> b [dir=none, style=dashed] }", "a -- b is undirected.*line 2"),
    ("digraph { a -> b [arrowhead=none] }", "a -- b is undirected"),
    ("digraph { a -> b [dir=both, arrowtail=odot] }", "a o-> b has a circle"),
    ("digraph { a -> b [dir=up] }", "dir=up"),
    ("digraph { a -> b\n b -> a }", "cycle.*line 2"),
    ("digraph { a [observed=maybe] }", "observed of a must be yes or no"),
    ("digraph { a [observed=yes, latent=1] }", "both observed and latent"),
    ("digraph { {a b} [observed=no] }", "apply to no node"),
    ("digraph { dose-1 -> b }", "in quotes"),
    ("digraph { a -> node }", "in quotes"),
    ('digraph { a -> "b }', "never closed"),
    ("digraph { a } digraph { b }", "nothing after"),
    ("digraph { }", "empty"),
    ("digraph " + "{" * 100_000, "nested past"),
    ("digraph { {G} -> {G} }".replace("G", " ".join(map(str, range(1000)))), "limit of 500,000 edges"),
    (f'graph [ {GML_XY} edge [ source "X" target "Y" ] ]', "X -- Y is undirected.*directed 1"),
    (f'graph [ directed 0 {GML_XY} edge [ source "X" target "Y" ] ]', "undirected"),
    (f'graph [ directed 1 {GML_XY} edge [ source "X" target "Z" ] ]', "undefined target 'Z'"),
    ('graph [ node [ id 0 label "a" ] node [ id 1 label "a" ] ]', "Two nodes have the name a"),
    ("graph [ directed 1\n node [ id 0 ] ? ]", "line 2"),
    ("graph [ " + "a [ " * 100_000, "nested past"),
    (xml(XY + '<edge source="X" target="Y"/>', default="undirected"), "X -- Y is undirected.*line 4"),
    (xml(XY + '<edge source="X" target="Z"/>'), "ends at Z"),
    (xml(XY + "<hyperedge/>"), "hyperedge"),
    (xml(f'<node id="g"><graph>{XY}</graph></node><edge source="g" target="Y"/>'), "the group g"),
    (xml("</graph><graph>"), "one graph"),
    (xml("<node>" * 100_000), "nested past"),
    ('<!DOCTYPE graphml [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><graphml>&b;</graphml>', "entities"),
    (yed("none", "none"), "X -- Y is undirected"),
    (yed("transparent_circle", "standard"), "circle"),
]
DOUBTS = [
    ('digraph { U [label="Unobserved Confounders"]; U -> a }', "U -> a; latent U", "Read as latent: U"),
    ("digraph { U [style=dashed]; U -> a }", "U -> a; latent U", "Read as latent: U"),
    ("digraph { U [style=invis]; U -> a }", "U -> a; latent U", "Read as latent: U"),
    ("digraph { unobserved -> a }", "unobserved -> a", "despite the name: unobserved"),
    ("digraph { a -> b [style=dashed] }", "a -> b", "direct effect: a -> b"),
    ("digraph { a -> b; s [style=invis]; b -> s -> a [style=invis] }", "a -> b", "layout: s, b -> s, s -> a"),
    ("digraph { a -> b [lhead=cluster_0] }", "a -> b", "cluster.*a -> b"),
]


def short(value):
    return str(value)[:40]


def awkward(seed):
    rng = random.Random(seed)
    names = list(dict.fromkeys("".join(rng.choices(PIECES, k=rng.randint(1, 3))) for _ in range(8)))
    names = [name for name in names if name.strip()]
    pairs = [(a, b) for at, a in enumerate(names) for b in names[at + 1 :]]

    def some(items):
        return [item for item in items if rng.random() < 0.3]

    positions = {name: (rng.uniform(-9, 9), rng.choice([0.0, 1e-7, 300.0, -1e22])) for name in some(names)}
    roles = {"exposures": some(names[:3]), "outcomes": some(names[3:])}
    return cw.Graph.wrap(Diagram(some(pairs), some(pairs), names, some(names), positions=positions, **roles))


def everything(g):
    return g.nodes, set(g.directed), set(g.bidirected), g.latent, g.positions, g.exposures, g.outcomes


@pytest.mark.parametrize(("text", "meaning"), MEANINGS, ids=short)
def test_meaning(text, meaning):
    assert read(text) == read("\ufeff" + text.replace("\n", "\r\n")) == read(meaning)


@pytest.mark.parametrize(("text", "cause"), REFUSALS, ids=short)
def test_refusal(text, cause):
    with pytest.raises(cw.CausalError, match=re.compile(cause, re.DOTALL)):
        read(text)


@pytest.mark.parametrize(("text", "meaning", "message"), DOUBTS, ids=short)
def test_a_doubt_is_named(text, meaning, message):
    with pytest.warns(UserWarning, match=message):
        assert read(text) == read(meaning)


@pytest.mark.parametrize("text", ["graph -> Y", "graph [exposure]\ngraph -> Y", 'graph [pos="0,1"]', "dag { a -> b }"])
def test_a_cell_is_not_taken_for_a_file(text):
    assert not any(module.recognises(text) for module in (dot, gml, graphml))


def test_graphviz_positions_are_turned_upright():
    assert read('digraph { a [pos="1,2!"]; b [pos="3,-4,5"] }').positions == {"a": (1, -2), "b": (3, 4)}


@pytest.mark.parametrize("name", ["dagitty", "dot", "gml"])
def test_awkward_names_round_trip(name):
    for seed in range(300):
        graph = awkward(seed)
        text = graph.export(name)
        for saved in (text, "\ufeff" + text.replace("\n", "\r\n")):
            assert everything(read(saved)) == everything(graph), seed


def test_networkx_reads_written_gml():
    for graph in map(awkward, range(50)):
        if not {"[]", "()"} & set(graph.nodes):  # which networkx takes for empty collections
            theirs = nx.parse_gml(graph.export("gml"))
            assert tuple(theirs)[: len(graph.nodes)] == graph.nodes
            assert set(theirs.subgraph(graph.nodes).edges) == set(graph.directed)


@pytest.mark.skipif(not shutil.which("dot"), reason="needs Graphviz")
def test_what_graphviz_rewrites_is_the_same_graph():
    for graph in map(awkward, range(25)):
        done = subprocess.run(["dot", "-Tcanon"], input=graph.export("dot").encode(), capture_output=True, check=True)
        assert read(done.stdout.decode()) == graph


@pytest.mark.parametrize(("suffix", "name"), [(".dag", "dagitty"), (".dot", "dot"), (".gv", "dot"), (".gml", "gml")])
def test_a_result_is_saved_with_its_roles(tmp_path, suffix, name):
    result = cw.identify("X -> M -> Y; X <-> Y", "P(Y | do(X))")
    result.save(path := tmp_path / f"g{suffix}")
    again = cw.Graph.read(path)
    assert path.read_text() == result.export(name)
    assert (again, again.exposures, again.outcomes) == (result.graph, ("X",), ("Y",))
    assert result.graph.exposures == ()


def test_damaged_files_raise_only_causal_errors():
    rng = random.Random(0)
    texts = [text for text, *_ in MEANINGS + DOUBTS] + [awkward(1).export(name) for name in ("dot", "gml")]
    refused = 0
    for text in texts:
        (module,) = (module for module in (dot, gml, graphml) if module.recognises(text))
        pieces = re.findall(r"\w+|.", text, re.DOTALL)
        for _ in range(150):
            damaged = list(pieces)
            for _ in range(rng.randint(1, 3)):
                at = rng.randrange(len(damaged))
                damaged[at : at + rng.randint(0, 2)] = [rng.choice(["", "\0", "\ud800", "9" * 400, *PIECES, *pieces])]
            try:
                with warnings.catch_warnings(action="ignore"):
                    module.read("".join(damaged))
            except cw.CausalError:
                refused += 1
    assert refused > 1000
