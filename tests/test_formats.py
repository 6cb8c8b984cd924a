"""Reading dagitty, Tetrad, Causal Fusion, bnlearn and CSV, from files, strings and pastes."""

import contextlib
import itertools
import random
import re
import time
import warnings

import pytest

from causalwidgets.errors import CausalError
from causalwidgets.formats.reading import parse, read, split
from causalwidgets.syntax.cell import read_cell, read_diagram

EDGES = {("Z", "X"), ("Z", "Y"), ("X", "Y")}
PRINTED = """
  Random/Generated Bayesian network

  model:
   [Z][X|Z]
   [Y|Z:X]
  nodes:                                 3
  arcs:                                  3
    undirected arcs:                     0
  average markov blanket size:           2.00

  generation algorithm:                  Empty
"""
TEXTS = [
    "g <- dagitty('dag {\nZ -> X -> Y\nZ -> Y }')",
    "X E @0,1\nY O @1,1\nZ 1 @0.5,-1e-1\n\nZ X @0.2,0.3 Y\nX Y\n",
    "Graph Nodes:\nX;Y;Z\n\nGraph Edges:\n1. Z --> X dd nl\n2. Y <-- Z\n3. X --> Y\n\nGraph Attributes:\nBIC: -1.5\n",
    "Graph Nodes:\nX Y Z\nGraph Edges:\n1. Z --> X [no edge]:0.1;[Z --> X]:0.9;\n2. Z --> Y\n3. X --> Y",
    '<NODES>\nX "dose" 0,1\nY  -3,4.5\nZ\n\n<EDGES>\nZ -> X 0.7\nZ -> Y\nX -> Y\n\n<TASK>\ntreatment: X\noutcome: Y',
    "[Z][X|Z][Y|Z:X]",
    'dag <- model2network("[Z][X|Z][Y|Z:X]")',
    'dag = bnlearn::model2network(paste0("[Z][X|Z]",\n  "[Y|Z:X]"))',
    '[1] "[Z][X|Z][Y|Z:X]"',
    PRINTED,
]
TABLES = [
    "from,to\nZ,X\nZ,Y\nX,Y\n",
    "Z,X\nZ,Y\nX,Y",
    "Z,X,0.5\nZ,Y,-2\nX,Y,1",
    "0,Z,X\n1,Z,Y\n2,X,Y",
    "Z,->,X\nY,<-,Z\nX,-->,Y",
    "EFFECT,Cause\nX,Z\nY,Z\nY,X",
    "Source node,Target node,Type,Weight\nZ,X,Directed,1.5\nZ,Y,->,2\nX,Y,,1e-9",
    '"","from","to"\n"1","Z","X"\n"2","Z","Y"\n"3","X","Y"',
    '"from","to"\n"1","Z","X"\n"2","Z","Y"\n"3","X","Y"',
    "Our model,,\n,,\nfrom,to,\nZ,X,\n\n Z , Y ,\nX,Y,\n,,",
    ",,\n,from,to\n,Z,X\n,Z,Y\n,X,Y",
    "from,to,value\nZ,X,TRUE\nX,Z,FALSE\nZ,Y,TRUE\nX,Y,TRUE",
    ",X,Y,Z\nX,0,1,0\nY,0,0,0\nZ,1,1,0",
    "node,X,Y,Z\nZ,TRUE,true,FALSE\nX,FALSE,TRUE,FALSE\nY,FALSE,FALSE,FALSE",
    "X,Y,Z\n0,0.25,0\n0.0,0,0\n-1,1e-3,0",
    "X,Y,Z\nX,0,1,0\nY,0,0,0\nZ,1,1,0",
    "X,0,1,0\nY,0,0,0\nZ,1,1,0",
    ",X,Y,Z\n0,0,1,0\n1,0,0,0\n2,1,1,0",
    "Our model\n\n,X,Y,Z,\nX,-,1,,\nY,,-,,\nZ,1,1,-,",
    "# to,from\nX,Z\nY,Z\n# a note\nY,X",
    "# Y,Z\nZ,X\nZ,Y\nX,Y",
    "# X,Y,Z\n0,1,0\n0,0,0\n1,1,0",
    ",x,y,z\nX,0,1,0\nY,0,0,0\nZ,1,1,0",
    "```csv\nfrom,to\nZ,X\nZ,Y\nX,Y\n```",
    "to\\from,X,Y,Z\nX,0,0,1\nY,1,0,1\nZ,0,0,0",
]
SAMPLES = [
    *TEXTS,
    *TABLES,
    *(table.replace(",", ";").replace(".", ",") for table in TABLES),
    *(table.replace(",", "\t") for table in TABLES),
    "sep=;\nfrom;to\nZ;X\nZ;Y\nX;Y",
]
HEADERLESS = ["Z,X\nZ,Y\nX,Y", "0,Z,X\n1,Z,Y\n2,X,Y", "# Y,Z\nZ,X\nZ,Y\nX,Y"]
HEADERLESS += [table.replace(",", ";") for table in HEADERLESS]
PASTES = [
    *(text for text in SAMPLES if not text.startswith("Z\t->")),  # that one is in the cell's own language
    'digraph {\n Z -> X [label="}"]\n Z -> Y; X -> Y\n}',
    'graph [ directed 1 node [ id "X" ] node [ id "Y" ] node [ id "Z" ]\n'
    'edge [ source "Z" target "X" ] edge [ source "Z" target "Y" ] edge [ source "X" target "Y" ] ]',
]


def parts(diagram):
    return set(diagram.nodes), set(diagram.directed), set(diagram.bidirected), set(diagram.latent)


@pytest.mark.parametrize("text", SAMPLES)
def test_a_file_gives_the_same_graph_however_it_was_saved(text, tmp_path):
    expected = (set("XYZ"), EDGES, set(), set())
    assert parts(parse(text)) == parts(parse("\ufeff" + text.replace("\n", "\r\n"))) == expected
    for encoding, newline in (("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-8", "\r")):
        (tmp_path / "graph").write_text(text, encoding=encoding, newline=newline)
        assert parts(read(tmp_path / "graph")) == expected


@pytest.mark.parametrize("text", PASTES)
def test_a_paste_keeps_the_statements_around_it_on_their_lines(text):
    cell = f"P(Y | do(X))\n\n{text}\n\nlatent Z\navailable observations,\n  do(X)\nE[Y |\n do(X)]"
    diagram, rest = split(cell)
    assert set(diagram.directed) == EDGES
    assert rest.split("\n") == ["P(Y | do(X))", *[""] * (text.count("\n") + 3), *cell.split("\n")[-5:]]
    whole = read_cell(rest, diagram)
    assert (whole.diagram.latent, len(whole.queries)) == (("Z",), 2)


@pytest.mark.parametrize("table", HEADERLESS)
@pytest.mark.parametrize("statement", ["X <-> Y", "Z [latent]"])
def test_lines_that_could_be_edges_or_lists_of_variables_are_refused(table, statement):
    for reader in (parse, split):
        with pytest.raises(CausalError, match="Head a table with from,to"):
            reader(f"{table}\n{statement}")


@pytest.mark.parametrize(
    "text",
    [
        "Z,X\nX\t<->\tZ",
        "Z➔W;\nZ;W;",
        "X\t–>\tM\nX\t<->\tZ",
        "Z,\nZ,\nM[u],",
        '"[Ca]" -> Y',
        'Y <- "[Ca]"',
        "source, target\nA, B\nsource -> target",
        'graph [pos="1,2"]',
        "X  # dose, mg\nY  # weight, mg\nX -> Y",
    ],
)
def test_what_the_cell_parser_reads_is_no_other_format(text):
    assert split(text) is None
    assert parts(parse(text)) == parts(read_diagram(text))


def test_a_string_is_read_as_a_cell_is():
    assert parts(parse("from,to\nU,X\nU,Y\nlatent U\nX ↔ Y")) == (
        set("UXY"),
        {("U", "X"), ("U", "Y")},
        {("X", "Y")},
        {"U"},
    )
    assert parse("from,to\nlatent class,X\nX,Y").nodes == ("latent class", "X", "Y")
    assert len(parse("from,to\nU,X\ndose[t],X\nX,Y\nU [latent, pos='0,1']").directed) == 3
    assert parse('dag <- "[A][B|A]"').directed == (("A", "B"),)


@pytest.mark.parametrize("kind", ["pdag", "mag", "dag"])
def test_an_undirected_edge_in_a_dagitty_model_is_called_so(kind):
    with pytest.raises(CausalError, match="This edge is undirected") as caught:
        parse(f"{kind} {{ X -> M M -- Y }}")
    assert "Fusion" not in str(caught.value)
    assert (f"change {kind} to dag" in str(caught.value)) == (kind != "dag")


@pytest.mark.parametrize(
    "text", [text for text in PASTES if "Graph Nodes" not in text and "<NODES>" not in text and text not in HEADERLESS]
)
def test_edges_can_follow_a_paste(text):
    diagram, rest = split(f"{text}\nX <-> Y\nP(Y | do(X))")
    assert parts(read_cell(rest, diagram).diagram) == (set("XYZ"), EDGES, {("X", "Y")}, set())


@pytest.mark.parametrize(
    "text",
    [
        "",
        "X -> Y; P(Y | do(X))",
        "P(Y | do(X))\nlatent U\nX <- U -> Y",
        "A, B\nC, D\nA -> B\nP(B | do(A))",
        "A, B\nC, D\nP(B | do(A))",
        "X;\nY;\nX -> Y;",
        "X; X -> Y\nY; Y -> Z\nP(Z | do(X))",
        'X [pos="0,1"]\nY [pos="0,1"]\nX -> Y',
        "graph -> dag\nP(dag)",
        "latent U\n\nU -> X",
        "Größe → X, X → Y\nX ↔ Y, Y → Z",
        "X\t->\tY\nY\t->\tZ; X <-> Z\nP(Y | do(X))",
    ],
)
def test_the_cell_language_is_left_alone(text):
    assert split(text) is None


def test_marks_positions_and_names():
    old = parse("my%20X E @0,1.5\nGr%C3%B6%C3%9Fe O\nU U\n\nU my%20X Gr%C3%B6%C3%9Fe")
    assert (old.exposures, old.outcomes, old.latent) == (("my X",), ("Größe",), ("U",))
    assert old.positions == {"my X": (0, 1.5)}
    tetrad = parse("Graph Nodes:\nmy X;Y:1;(L)\n\nGraph Edges:\n1. L --> my X nl\n2. my X <-> Y:1")
    assert parts(tetrad) == ({"my X", "Y:1", "L"}, {("L", "my X")}, {("my X", "Y:1")}, {"L"})
    fusion = parse('<NODES>\nX 1,2\nY\nU "u" latent\n<EDGES>\nX -- Y -0.7\n<TASK>\ntreatment: X\noutcome: Y')
    assert (fusion.bidirected, fusion.latent, fusion.positions) == ((("X", "Y"),), ("U",), {"X": (1, 2)})
    assert (fusion.exposures, fusion.outcomes) == (("X",), ("Y",))
    table = parse('from,to,type\n"a, b","say ""c""",bidirected\nalone,,\nd (mg),"a, b",')
    assert parts(table)[:3] == ({"a, b", 'say "c"', "alone", "d (mg)"}, {("d (mg)", "a, b")}, {("a, b", 'say "c"')})
    assert parse("0,1,0\n0,0,1\n0,0,0").directed == (("V1", "V2"), ("V2", "V3"))
    assert parse("1,2\n2,3\n3,4").directed == (("1", "2"), ("2", "3"), ("3", "4"))
    assert parse("4,8\n0,1\n0,0").directed == (("4", "8"),)
    assert parse("parent,child\nchild,school").directed == (("parent", "child"), ("child", "school"))
    assert parse("X,Y", "csv").directed == (("X", "Y"),)


@pytest.mark.parametrize(
    ("text", "message", "line"),
    [
        ("Graph Nodes:\nX;Y\n\nGraph Edges:\n1. X o-> Y", "X o-> Y has a circle mark", 5),
        ("Graph Nodes:\nX;Y\n\nGraph Edges:\n1. X --- Y", "X --- Y is undirected", 5),
        ("Graph Nodes:\nX;Y\n\nGraph Edges:\n1. X --> Y pd pl", "may be confounded", 5),
        ("Graph Nodes:\nX;Y\n\nGraph Edges:\n1. X --> W", "W is not listed", 5),
        ("<NODES>\nX\nS selection\n<EDGES>", "Selection bias", 3),
        ("<NODES>\nX\n<EDGES>\nX -- X", "to itself", 4),
        ("<NODES>\nX\nY\n<TASK>\nX -> Y", "outside the section", 5),
        ("[A|B]\n[B|A]", "cycle", 2),
        ("[A][B|C]", "C is a parent of B", 1),
        ("[A][B|A", "Expected a node", 1),
        ("X E\nY O\n\nX W", "W is not among", 4),
        ("X%FF E\nY O", "not UTF-8", 1),
        (",X,Y\nX,0,1\nY,1,0", "X -- Y is given in both directions", 3),
        ("from,to\nX,Y\nY,X", "X -- Y is given in both directions", 3),
        (",X,Y\nX,1,1\nY,0,0", "to itself", 2),
        (",X,Y\nX,0,NA\nY,0,0", "row X, column Y", 2),
        (",X,Y,Z\nX,0,1,0\nY,0,0,0\nW,0,0,0", "row W, but no column", 4),
        ("W,X,Y,Z\n0,1,0,0\n0,0,0,0", "2 rows beneath 4 names", 1),
        (",X,Y,Z\nX,0,,0\nY,0,0,0\nZ,1,0,0", "row X, column Y is empty", 2),
        ("from,to\nX,\nY,", "both a cause and an effect", 2),
        ("from,to\nage,X\nAge,Y", "age and Age look like one variable", 3),
        ("from,to,weight\nX,Y,2\nTotal,,2", "lacks a cause or an effect", 3),
        ("left,right\nX,Y\nY,Z", "header or an edge", 1),
        ("from,to,type\nX,Y,undirected", "is undirected", 2),
        ("from,to,directed\nX,Y,FALSE", "is undirected", 2),
        ("from,to,type\nX,Y,maybe", "what kind of edge", 2),
        ("from,to,weight\nX,Y,0.4\nY,Z,0.0", "weak or absent", 3),
        ("from,to\nX,Y\nY,Z,W", "3 cells, not 2", 3),
        ("from,to\nX,Y\nY,NA", "missing value", 3),
        ('from,to\nX,Y\nY,"Z\nZ,W', "never closed", 3),
    ],
)
def test_a_refusal_names_the_cause_and_the_line(text, message, line):
    with pytest.raises(CausalError, match=re.escape(message)) as caught:
        parse(text.replace("\n", "\r\n"))
    assert f"line {line}:" in str(caught.value)


def test_a_line_that_may_be_a_row_or_a_statement_is_refused():
    with pytest.raises(CausalError, match="a row or a statement"):
        split("from,to\nX,Y\nlatent class,Y\nP(Y | do(X))")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("dag { Z [adjusted] Z -> X }", "adjusted"),
        ("X E\nZ A\n\nZ X", "adjusted"),
        ("<NODES>\nZ\n<EXPERIMENTS>\n*: Z", "EXPERIMENTS"),
        ("<NODES>\nZ\n<TASK>\nadjusted: Z", "adjusted"),
        ("from,to,lag\nX,Y,2", "lag"),
    ],
)
def test_what_a_graph_cannot_hold_is_named(text, message):
    with pytest.warns(UserWarning, match=message):
        parse(text)


@pytest.mark.parametrize("text", ["dag { S [selected] X -> S }", "X E\nS S\n\nX S"])
def test_a_selected_sample_is_refused(text):
    with pytest.raises(CausalError, match="whole population"):
        parse(text)


def test_files_that_cannot_be_read(tmp_path):
    for encoding in ("utf-16", "utf-16-le", "cp1252"):
        (tmp_path / "graph").write_text("Größe -> Y", encoding=encoding)
        with pytest.raises(CausalError, match="not UTF-8"):
            read(tmp_path / "graph")
    for path in (tmp_path, tmp_path / "none", "a\0b"):
        with pytest.raises(CausalError, match="Cannot open"):
            read(path)
    with pytest.raises(CausalError, match="Unknown format"):
        parse("X -> Y", "excel")


def mutated(rng):
    text = rng.choice(PASTES)
    for _ in range(rng.randint(1, 4)):
        at, other = rng.randrange(len(text) + 1), rng.choice(PASTES)
        start = rng.randrange(len(other))
        piece = rng.choice(["", other[start : start + 12], rng.choice("\n\r\t ,;\"'[]|:()#%@<>-01é\x85"), "1e999"])
        text = text[:at] + piece + text[at + rng.choice((0, 1, 3, 20)) :]
    return text


def test_damaged_files_raise_only_the_librarys_error():
    rng = random.Random(0)
    messages = []
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for _ in range(3000):
            text = mutated(rng)
            with contextlib.suppress(CausalError):
                split(text)
            try:
                parse(text, rng.choice([None] * 9 + ["csv", "tetrad", "fusion", "bnlearn", "dagitty-old"]))
            except CausalError as error:
                messages.append(str(error))
    assert 1000 < len(messages) < 2900


def chains(count):
    names = [f"N{number}" for number in range(count)]
    pairs = list(itertools.pairwise(names))
    return [
        "".join(f"{name} 1\n" for name in names) + "".join(f"\n{a} {b}" for a, b in pairs),
        f"Graph Nodes:\n{';'.join(names)}\nGraph Edges:" + "".join(f"\n1. {a} --> {b}" for a, b in pairs),
        "\n".join(["<NODES>", *names, "<EDGES>", *(f"{a} -> {b}" for a, b in pairs)]),
        "[N0]" + "".join(f"[{b}|{a}]" for a, b in pairs),
        "".join(f"{a},{b}\n" for a, b in pairs),
    ]


@pytest.mark.parametrize("kind", range(5))
def test_ten_thousand_nodes(kind):
    start = time.process_time()
    assert len(parse(chains(10_000)[kind]).directed) == 9_999
    assert time.process_time() - start < 2
