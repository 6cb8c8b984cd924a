import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from causalwidgets.syntax.cell import read_cell, read_diagram


def edges(text):
    diagram = read_diagram(text)
    return [f"{a}>{b}" for a, b in diagram.directed] + [f"{a}~{b}" for a, b in diagram.bidirected]


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("A -> B <- C <-> D", "A>B C>B C~D"),
        ("A->B;B<->C;;\n\nD<-C", "A>B C>D B~C"),
        ("A -> B, B -> C", "A>B B>C"),
        ("A --> B <-- C <--> D", "A>B C>B C~D"),
        ("A -> B; A -> B; A <-> B; B <-> A", "A>B A~B"),
        ("{A B} -> {C, D}", "A>C A>D B>C B>D"),
        ("A -> {B -> {C D}} -> E", "B>C B>D A>B A>C A>D B>E C>E D>E"),
        ("A -> {\n B\n C\n}", "A>B A>C"),
        ("A ->\n  B ->\n  C", "A>B B>C"),
        ("A\n  -> B", "A>B"),
        ("dag { A -> B B -> C {A B} <-> D }", "A>B B>C A~D B~D"),
        ("dag\n{\nA ->\nB -> C\n}", "A>B B>C"),
        ('DAG study { bb="0,0,1,1" A -> B [beta=-.4, pos="1,2"] }\nB -> C', "A>B B>C"),
        ("A -> B  # C -> D\n# it's a note\nB -> E# and another", "A>B B>E"),
        ("Größe->follow-up<-dose.1 <-> 50% -> 100", "Größe>follow-up dose.1>follow-up 50%>100 dose.1~50%"),
        ("आयु -> 血圧 -> X' -> _k", "आयु>血圧 血圧>X' X'>_k"),
        ("P -> E -> do -> latent -> dag -> bb", "P>E E>do do>latent latent>dag dag>bb"),
        ("latent -> X; dag -> X; P -> X", "latent>X dag>X P>X"),
        ("dag\n{A B} -> C", "A>C B>C"),
        ("dag { i -> o o -> p }", "i>o o>p"),
    ],
)
def test_edges(text, meant):
    assert edges(text) == meant.split()


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ('"blood pressure"', "blood pressure"),
        ("'a -> b; # {c}'", "a -> b; # {c}"),
        (r'"say \"no\""', 'say "no"'),
        (r"'Crohn\'s'", "Crohn's"),
        (r'"\beta \\ \u00e9"', "\\beta \\ é"),
        ("“blood\xa0pressure”", "blood pressure"),
        ("‘Crohn’s disease’", "Crohn's disease"),
        ("„Größe“", "Größe"),
        ('"age 18–25"', "age 18–25"),
        ('"a “b” c"', "a “b” c"),
    ],
)
def test_quoted_names(typed, name):
    assert read_diagram(f"{typed} -> Y").directed == ((name, "Y"),)


def test_nodes_keep_the_order_in_which_they_were_typed():
    assert read_diagram("D; B <- A; latent; dag").nodes == ("D", "B", "A", "latent", "dag")


def test_marks_and_positions():
    diagram = read_diagram(
        """dag {
        bb="0,0,1,1"
        X [exposure, pos="0.5,-1"] Y [outcome pos="2,3"]
        U [latent] V [unobserved] W [u] Z [adjusted] K [latent=false] L [observed="no"]
        X -> Y [pos="9,9"]
        }"""
    )
    assert (diagram.exposures, diagram.outcomes, diagram.latent) == (("X",), ("Y",), ("U", "V", "W", "L"))
    assert diagram.positions == {"X": (0.5, -1), "Y": (2, 3)}


@pytest.mark.parametrize(
    "text",
    [
        "latent U, W\n{U W} -> X",
        "{U W} -> X; latent U; Latent 'W'",
        "latent {U W}; {U W} -> X",
        "latent U,\n  W\n{U W} -> X",
        "{U W} [latent] -> X",
        "dag {\n{U W} -> X\nlatent U, W\n}",
    ],
)
def test_latent(text):
    diagram = read_diagram(text)
    assert (diagram.latent, diagram.nodes) == (("U", "W"), ("U", "W", "X"))


CLEAN = 'Größe -> "blood pressure" <- follow-up\nGröße <-> Y\nP(Y=-1 | do(Größe), y\')\n'


@pytest.mark.parametrize(
    "pasted",
    [
        CLEAN.replace("<->", "↔").replace("->", "→").replace("<-", "←"),
        CLEAN.replace("<->", "⟷").replace("->", "⟶").replace("<-", "⟵"),
        CLEAN.replace("->", "–>").replace("<- ", "<— ").replace("-1", "–1"),
        CLEAN.replace("-", "−"),
        CLEAN.replace("-", "\u2011"),
        CLEAN.replace('"b', "“b").replace('e"', "e”").replace("'", "’"),
        CLEAN.replace("'", "′").replace("|", "∣"),
        CLEAN.replace(" ", "\xa0"),
        "\u200b".join(CLEAN),
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\u2028"),
        CLEAN.replace("Größe", unicodedata.normalize("NFD", "Größe"), 1),
    ],
)
def test_pasted_text_reads_as_clean_text(pasted):
    cell, clean = read_cell(pasted), read_cell(CLEAN)
    assert cell.diagram.directed == (("Größe", "blood pressure"), ("follow-up", "blood pressure"))
    assert cell.diagram.bidirected == (("Größe", "Y"),)
    assert cell.queries == clean.queries


def test_statements_add_to_a_base_graph_and_leave_it_alone():
    base = read_diagram("X -> Y; U -> X")
    assert read_cell("P(Y)", base).diagram is base
    diagram = read_cell("U -> Y; latent U; P(Y)", base).diagram
    assert (diagram.directed, diagram.latent) == ((("X", "Y"), ("U", "X"), ("U", "Y")), ("U",))
    assert base.latent == ()


@settings(derandomize=True, deadline=None)
@given(st.text("ab1 \"'\\#;{}[]()<>-|,=$%é", min_size=1).filter(str.strip), st.sampled_from("\"'"))
def test_any_name_can_be_quoted(name, quote):
    typed = quote + name.replace("\\", "\\\\").replace(quote, "\\" + quote) + quote
    cell = read_cell(f"{typed} -> Y; P(Y | do({typed}))")
    assert cell.diagram.directed == ((name, "Y"),)
    assert cell.queries[0].terms[0][1].do[0][0] == name


def test_a_latent_node_needs_no_edge():
    diagram = read_diagram("X -> Y; latent Spare")
    assert (diagram.nodes, diagram.latent) == (("X", "Y", "Spare"), ("Spare",))
