import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from causalwidgets.errors import CausalError
from causalwidgets.syntax.cell import MAX_QUERIES, read_cell, read_diagram, read_query
from causalwidgets.syntax.statements import MAX_NESTING
from causalwidgets.syntax.tokens import MAX_CHARACTERS, MAX_NAME

GRAPH = "Smoking -> Tar -> Cancer <- 'blood pressure'; U -> Tar; latent U\n"


def failure(text, read=read_cell):
    with pytest.raises(CausalError) as caught:
        read(text)
    return caught.value


def test_a_whole_message():
    assert str(failure("Smoking -> Cancer\r\n\r\n\tP(Cancer | do(Smokng))\r\n")) == (
        "The graph has no variable Smokng. Did you mean Smoking?\n"
        "  line 3: P(Cancer | do(Smokng))\n"
        "                        ^^^^^^"
    )


def test_a_cycle_is_listed_and_its_last_edge_marked():
    assert str(failure("A -> B -> C\nC -> D\nA <- C; D -> E")) == (
        "The arrows form a cycle: A -> B -> C -> A. A variable cannot be its own cause.\n"
        "  line 3: A <- C; D -> E\n"
        "            ^^"
    )


def test_carets_allow_for_wide_and_invisible_characters():
    assert str(failure("\ufeff血圧 → Gro\u0308ße -- Y")).splitlines()[1:] == [
        "  line 1: 血圧 → Gro\u0308ße -- Y",
        " " * 23 + "^^",
    ]


def test_a_long_line_is_cut_around_the_fault():
    _, line, carets = str(failure("A -> B; " * 500 + "C -- D; " + "A -> B; " * 500)).splitlines()
    assert len(line) < 100
    assert line.count("…") == 2
    assert line[carets.index("^") :].startswith("-- D")


@pytest.mark.parametrize(
    ("text", "marked", "says"),
    [
        ("X -- Y", "--", "undirected edge in dagitty and a bidirected one in Causal Fusion. Which do you mean?"),
        ("X—Y", "—", "Which do you mean?"),
        ("blood pressure -> Y", "blood pressure", 'in quotes: "blood pressure"'),
        ("X -> high blood pressure", "high blood pressure", 'in quotes: "high blood pressure"'),
        ("weight (kg) -> Y", "(", "brackets in quotes"),
        ("a/b -> Y", "/", "punctuation in quotes"),
        ("C# -> Y", "#", "punctuation in quotes"),
        ("dag { A ⇒ B }", "⇒", "Expected an arrow"),
        ("X -> X", "->", "joins X to itself"),
        ("{X Y} <-> {Y Z}", "<->", "joins Y to itself"),
        ("dag { A @-> B }", "@->", "circle mark"),
        ("dag { A o-> B }", "o->", "circle mark"),
        ("dag { A <-o B }", "<-o", "circle mark"),
        ("dag { A o-o B }", "o-o", "circle mark"),
        ("mag { A -> B }", "mag", "Only a dag"),
        ("A, B -> C", ",", "{A B} -> C"),
        ("A -> B, C", ",", "{A B} -> C"),
        ("A ->\nB -> C", "->", "needs a variable after it"),
        ("A ->\nP(A)", "->", "needs a variable after it"),
        ("A -> {}", "{}", "group is empty"),
        ("{A B -> C", "{", 'missing "}"'),
        ("dag { A -> B", "{", 'missing "}"'),
        ("A [latent\nB", "[", 'missing "]"'),
        ("A -> B }", "}", "no opening bracket"),
        ('"blood -> Y', '"blood -> Y', "quote is never closed"),
        ('"" -> Y', '""', "cannot be empty"),
        ("A [latnet]", "latnet", "Did you mean latent?"),
        ("U -> X [latent]", "latent", "An edge cannot be marked latent"),
        ('A [pos="nan,1"]', '"nan,1"', "two numbers"),
        ("Gene -> X; latent Gen", "Gen", "Did you mean Gene?"),
        ("latent U W", "U W", "with commas"),
        ("latent U -> X", "latent U", "apart from their edges"),
        ("P(Y | do(X))", "P(Y | do(X))", "has no graph"),
        (GRAPH + "P(Z)", "Z", 'It has Smoking, Tar, Cancer, "blood pressure", U.'),
        (GRAPH + "P(Cancer | do(U))", "U", "U is latent"),
        (GRAPH + "P(u)", "u", "U is latent"),
        (GRAPH + "P(Cancer | do(Tar=1), do(Tar=0))", "Tar=0", "Tar is set twice"),
        (GRAPH + "P_tar(Cancer | do(Tar))", "Tar", "Tar is set twice"),
        (GRAPH + "P(Cancer | do(Tar)\nA -> B", "(", 'missing ")"'),
        (GRAPH + "P(Cancer | do(Tar)))", ")", "no opening bracket"),
        (GRAPH + "P(Cancer | do Tar)", "do Tar", "round brackets"),
        (GRAPH + "P(do(Tar))", "do", 'after the "|"'),
        (GRAPH + "P(blood pressure)", "blood pressure", "in quotes"),
        (GRAPH + "P(Cancer=yes)", "yes", 'Cancer="yes"'),
        (GRAPH + "P(Cancer=tar)", "tar", "Cannot read tar as a value"),
        (GRAPH + "P(Cancer=1e999)", "1e999", "Cannot read"),
        ("X -> X1; P(X=x1)", "x1", "x1 is a value of X1, not of X"),
        ("Ab -> aB; P(AB)", "AB", "could mean Ab or aB"),
    ],
)
def test_the_cause_and_the_place(text, marked, says):
    error = failure(text)
    assert says in error.message
    assert text[error.span.start : error.span.end] == marked


@pytest.mark.parametrize(
    ("text", "read", "says"),
    [
        ("", read_cell, "The cell is empty."),
        (" \n# only a note\n", read_cell, "The cell is empty."),
        (GRAPH, read_cell, "There is no query. Add one, such as P(Cancer | do(Smoking))"),
        ("dag { }", read_diagram, "The graph is empty."),
        ("X -> Y; P(Y)", read_diagram, "A graph cannot hold a query."),
    ],
)
def test_something_is_missing(text, read, says):
    assert str(failure(text, read)).startswith(says)


@pytest.mark.parametrize(
    ("text", "says"),
    [("", "query is empty"), ("P(Y | do(X)", "never closed"), ("P(Y |", "never closed"), ("P(Y); P(X)", "the end")],
)
def test_a_query_alone(text, says):
    assert says in failure(text, lambda text: read_query(text, read_diagram("X -> Y"))).message


def group(prefix, size):
    return "{" + " ".join(f"{prefix}{i}" for i in range(size)) + "}"


@pytest.mark.parametrize(
    "text",
    [
        " " * (MAX_CHARACTERS + 1),
        "a" * (MAX_NAME + 1),
        "{" * 5000 + "A" + "}" * 5000,
        f"{group('a', 5000)} -> {group('b', 5000)}",
        "A\n" + "P(A)\n" * (MAX_QUERIES + 1),
    ],
    ids=["characters", "name", "nesting", "edges", "queries"],
)
def test_limits(text):
    error = failure(text)
    assert "limit" in error.message
    assert len(str(error)) < 300


def test_what_is_within_the_limits_is_read():
    assert read_diagram("{" * MAX_NESTING + "A" + "}" * MAX_NESTING).nodes == ("A",)
    assert len(read_diagram(" -> ".join(f"V{i}" for i in range(5000))).directed) == 4999


WORDS = "E E[ Y_ Y_x Y[ x_ + - NDE( PSE(X->Y via along from to available * "
WORDS += "X Y x x' P P_ P_x P( do do( latent dag bb pos o 1 -1 1e9 true -> <- <-> -- @-> 'a' \"b\" X->Y; P(Y|"
PIECES = [
    *WORDS.split(),
    *"()[]{}|,;=\n\r \"'\\#-+._“’→–\u200b\u0301\x00\ud800",
]
SCRAPS = st.lists(st.sampled_from(PIECES) | st.characters(), max_size=12).map("".join)
VALID = "dag { X [pos=\"0,1\"] {X U} -> Y }\nlatent U\nP_{x'}(Y=-1 | X='a')\nP(Y | do(X=1))"
SPLICED = st.builds(
    lambda at, cut, piece: VALID[:at] + piece + VALID[at + cut :],
    st.integers(0, len(VALID)),
    st.integers(0, len(VALID)) | st.integers(0, 3),
    st.sampled_from(["", *PIECES]),
)


@settings(derandomize=True, deadline=None, max_examples=1000)
@given(SCRAPS | SPLICED)
def test_any_text_is_read_or_refused_in_a_few_lines(text):
    graph = read_diagram("X -> Y")
    for read in (read_cell, read_diagram, lambda text: read_query(text, graph)):
        try:
            read(text)
        except CausalError as error:
            shown, span = str(error), error.span
        else:
            continue
        assert shown.count("\n") == (2 if span else 0)
        assert span is None or 0 <= span.start <= span.end <= len(text)
