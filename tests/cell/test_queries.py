import pytest

from causalwidgets.graph.diagram import Diagram
from causalwidgets.query import Probability, Query
from causalwidgets.syntax.cell import read_cell, read_diagram, read_query
from causalwidgets.variables import Constant, Symbol, Term

GRAPH = read_diagram("Z -> X -> Y; W -> Y")


def spelled(query):
    """A query as `events | given | settings`."""

    def side(pairs):
        return " ".join(
            f"{getattr(of, 'variable', of)}={to.name if isinstance(to, Symbol) else repr(to.value)}" for of, to in pairs
        )

    ((_, asked),) = query.terms
    return "|".join(map(side, (asked.events, asked.given, asked.do)))


def test_an_effect():
    asked = Probability(events=((Term("Y"), Constant(1)),), given=((Term("Z"), Symbol("z")),), do=(("X", Symbol("x")),))
    assert read_query("P(Y=1 | do(X), Z)", GRAPH) == Query(((1, asked),))


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("P(Y)", "Y=y||"),
        ("P(Y, W | Z, do(X))", "Y=y W=w|Z=z|X=x"),
        ("P(Y | do(X), do(W))", "Y=y||X=x W=w"),
        ("P(y|do(x,w))", "Y=y||X=x W=w"),
        ("\n Pr(Y |\n do(X)\n);  # why\n", "Y=y||X=x"),
        ("P_x(y)", "Y=y||X=x"),
        ("P_x'(y | z)", "Y=y|Z=z|X=x'"),
        ("P_{x, W=0}(y)", "Y=y||X=x W=0"),
        ("P(y | do(x'), z'')", "Y=y|Z=z''|X=x'"),
        ("P(Y=y | do(X=x'), Z=z0)", "Y=y|Z=z0|X=x'"),
        ("P(X | do(x'))", "X=x||X=x'"),
        ("P(Y=1 | do(X=\"drug\"), Z='1')", "Y=1|Z='1'|X='drug'"),
        ("P(Y=-2 | do(X=0.5, W=-.25), Z=1e-3)", "Y=-2|Z=0.001|X=0.5 W=-0.25"),
        ("P(Y=true | do(X=False))", "Y=1||X=0"),
        ("P(Y=9007199254740993)", "Y=9007199254740993||"),
    ],
)
def test_forms(text, meant):
    assert spelled(read_query(text, GRAPH)) == meant


@pytest.mark.parametrize(
    ("graph", "text", "meant"),
    [
        ("do -> P -> E -> latent", "P(P, latent | do(do), E)", "P=p latent=latent|E=e|do=do"),
        ("do -> P", "P(P | do)", "P=p|do=do|"),
        ("X -> x", "P(x | do(X))", "x=x_2||X=x"),
        ("X -> X'", "P(x' | do(x))", "X'=x'||X=x"),
        ("x -> y", "P(Y | do(X))", "y=y||x=x"),
        ("Y_x -> follow-up", "P_y_x(follow-up)", "follow-up=follow-up||Y_x=y_x"),
        ("100 -> 50%", "P(50%=100 | do(100=1))", "50%=100||100=1"),
        ('"a b" -> Y', 'P_"a b"(y)', "Y=y||a b=a b"),
        ('"a b" -> Y', 'P(Y | "a b"\')', "Y=y|a b=a b'|"),
    ],
)
def test_the_graphs_own_names_settle_what_is_meant(graph, text, meant):
    assert spelled(read_query(text, read_diagram(graph))) == meant


def test_a_name_from_python_is_found_however_it_was_encoded():
    graph = Diagram([("Gro\u0308ße", "a\xa0b")])
    query = read_query('P("a b" | do(Größe))', graph).terms[0][1]
    assert (query.events[0][0].variable, query.do[0][0]) == ("a\xa0b", "Gro\u0308ße")


def test_queries_may_come_before_their_edges():
    cell = read_cell("P(Y | do(X)); X -> Y\nP(X |\n  Y)\nX <-> Y")
    assert list(map(spelled, cell.queries)) == ["Y=y||X=x", "X=x|Y=y|"]
    span = cell.span(1)
    assert span.source[span.start : span.end] == "P(X |\n  Y)"
