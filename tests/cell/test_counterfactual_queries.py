import pytest

import causalwidgets as cw
from causalwidgets.query import MAX_NESTING, Expectation, Probability, Query, Sources
from causalwidgets.syntax.cell import read_cell, read_diagram, read_query, read_sources
from causalwidgets.variables import Constant, Symbol, Term

EDGES = "Z -> X -> M -> Y; X -> Y; U -> Y; latent U\n"
GRAPH = read_diagram(EDGES)
ZERO, ONE = Constant(0), Constant(1)


def test_a_nested_term():
    term = Term("Y", (("X", ONE), ("M", Term("M", (("X", ZERO),))), ("Z", Term("Z"))))
    asked = Probability(((term, Symbol("y")),), ((Term("X"), ZERO),))
    assert read_query("P(Y[X=1, M=M[X=0], Z=Z] | X=0)", GRAPH) == Query(((1, asked),))


def test_conditions_cover_each_term_of_an_expectation():
    given, do = ((Term("M"), ONE),), (("Z", ZERO),)
    terms = (1, Expectation(Term("Y", (("X", ONE),)), given, do)), (-1, Expectation(Term("Y"), given, do))
    assert read_query("E[Y[X=1] - Y | M=1, do(Z=0)]", GRAPH) == Query(terms)


SAME = [
    ("P(Y_{x, M_{x'}} | x')", "P(Y[X=x, M=M[X=x']]=y | X=x')"),
    ("P(Y_{X=1, M_{X=0}}=1)", "P(Y[X=1, M=M[X=0]]=1)"),
    ("P(Y_{x, M=M_x'})", "P(Y[x, M[x']])"),
    ("P(y_x, y'_x')", "P(Y[X=x]=y, Y[X=x']=y')"),
    ("P(y_x0 | x_1)", "P(Y[X=x0] | X=x_1)"),
    ("P(Y_{x_{0}} | x0, X=x₀, X=x_{0})", "P(Y[X=x_0] | X=x_0, X=x_0, X=x_0)"),
    ("P(Y_{M_{X_{z}}})", "P(Y[M=M[X=X[Z=z]]])"),
    ("P(Y[M=M[X=0]] | do(X=1))", "P_{X=1}(Y[M[X=0]])"),
    ("E(Y_x-Y_x')", "E[Y[x]] - E[Y[x']]"),
    ("E[Y-Y_{x}]", "E[Y]−E[Y[x]]"),
    ("E[Y - (M - X)]", "E[Y] - (E[M] - E[X])"),
    ("-E_x[Y] + P(Y=1)", "- E[Y | do(X)] + P(Y=1)"),
    ("E[Y | do(X=1)]\n  - E[Y | do(X=0)] +\n E[M]", "E[Y | do(X=1)] - E[Y | do(X=0)] + E[M]"),
    ("ate(X -> Y) - P(Y)", "E[Y[X=1] - Y[X=0]] - P(Y)"),
]


@pytest.mark.parametrize(("text", "meant"), SAME)
def test_spellings_agree_alone_and_in_a_cell(text, meant):
    assert read_query(text, GRAPH) == read_query(meant, GRAPH)
    assert read_cell(EDGES + text + "\nZ -> Y").queries == (read_query(meant, GRAPH),)


@pytest.mark.parametrize("text", [text for text, _ in SAME] + ['P(Y[X="a b", M=M]=-1.5)'])
def test_a_printed_query_reads_back(text):
    printed = str(cw.identify(EDGES, text).query)
    assert str(cw.identify(EDGES, printed).query) == printed


@pytest.mark.parametrize(
    ("graph", "text", "meant"),
    [
        ("X -> Y -> Y_x", "P(Y_x)", 'P("Y_x")'),
        ("a_b -> c_d", "P(c_d_a_b')", "P(c_d[a_b'])"),
        ("X -> follow-up; follow; up", "E[follow-up_x-follow-up]", 'E["follow-up"[x] - "follow-up"]'),
        ('"a b" -> "c d"', 'P("c d"_{"a b"=1}, "c d"_"a b")', 'P("c d"["a b"=1], "c d"["a b"])'),
        ("X -> X1 -> Y", "P(Y_x1)", "P(Y[X1])"),
    ],
)
def test_the_graphs_names_settle_underscores_and_hyphens(graph, text, meant):
    graph = read_diagram(graph)
    assert read_query(text, graph) == read_query(meant, graph)


def test_a_variable_called_e_keeps_its_attributes():
    cell = read_cell('E [exposure, pos="0,1"]; E -> outcome; E[outcome | do(E)]; E[E]; E(outcome)')
    assert (cell.diagram.exposures, len(cell.queries)) == (("E",), 3)


@pytest.mark.parametrize(
    ("text", "sources"),
    [
        ("observations", Sources()),
        ("do(z), Observations,\n do(X, M), do(M, X)", Sources((("Z",), (), ("X", "M")))),
        ("do(X)", Sources((("X",),))),
        ("do(*)", Sources(((),), every=True)),
    ],
)
def test_sources(text, sources):
    assert read_sources(text, GRAPH) == read_cell(f"available {text}\n{EDGES}P(Y)").sources == sources


def test_available_is_not_reserved():
    cell = read_cell("available -> observations; available; available do(available); P(available)")
    assert (cell.diagram.nodes, cell.sources) == (("available", "observations"), Sources((("available",),)))


def nested(levels):
    return "P(" + "M[M=" * levels + "1" + "]" * levels + ")"


def test_nesting_up_to_the_limit():
    assert cw.identify(EDGES, nested(MAX_NESTING)).identifiable


@pytest.mark.parametrize(
    ("text", "marked", "message"),
    [
        ("P(Y[X=1, X=0])", "X=0", "X is set twice"),
        ("P(Y[X=1] | do(X=1))", "X=1", "X is set twice"),
        ("P_x(Y | M_x)", "M_x", "X is set twice"),
        ("P(Y[M=Z[X=0]])", "M=Z[X=0]", "not to a response of Z"),
        ("P(Y[M=Z])", "M=Z", "not to a response of Z"),
        ("P(Y_{M=Z_x})", "M=Z_x", "not to a response of Z"),
        ("P(Y | do(M=M[X=0]))", "M[X=0]", "only inside a term"),
        ("P(Y[U=1])", "U", "U is latent"),
        ("P(Y_q)", "Y_q", "no variable Y_q"),
        ("E[Y=1]", "Y", "use P(...)"),
        ("E[Y] - 1", "1", "Expected P(...)"),
        (nested(MAX_NESTING + 1), "[", "nested too deeply"),
        ("P(Y); available do(U)", "U", "U is latent"),
        ("P(Y); available do(X=1)", "=", "every value of X"),
        ("P(Y); available obsrvations", "obsrvations", "Did you mean observations?"),
        ("NDEE(X -> Y)", "NDEE", "Did you mean NDE?"),
        ("DirectEfect(Y)", "DirectEfect", "Did you mean DirectEffect?"),
        ("ATE(X -> X)", "X -> X", "must be different"),
        ("ATE(X -> Y via M)", "via", 'takes no "via"'),
        ("NDE(X -> Y via M=0)", "M=0", "use CDE"),
        ("NDE(X -> Y via X)", "X", "is the treatment"),
        ("ATE(X -> Y, from 1 to 1)", "from 1 to 1", "the same"),
        ("PSE(X -> Y along X -> Z -> Y)", "X -> Z", "no edge X -> Z"),
        ("PSE(X -> Y along M -> Y)", "M -> Y", "from X to Y"),
        ("X -> U; PSE(X -> Y along X -> Y)", "PSE(X -> Y along X -> Y)", "differ only in latent"),
    ],
)
def test_errors_point_at_the_cause(text, marked, message):
    with pytest.raises(cw.CausalError) as caught:
        read_cell(EDGES + text)
    span = caught.value.span
    assert message in caught.value.message
    assert span.source[span.start : span.end] == marked
