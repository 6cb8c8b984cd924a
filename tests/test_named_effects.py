"""Each named effect against its definition, stated afresh on an exact model."""

import itertools

import pytest
from oracle import World

import causalwidgets as cw
from causalwidgets.query import Expectation
from causalwidgets.syntax.cell import read_query
from causalwidgets.variables import Term, subterms

GRAPH = cw.Graph.parse("Z -> {X Y}; X -> {M N Y}; M -> {N Y}; N -> Y; X <-> Y")


def plain(term):
    return term.variable, tuple((v, plain(to) if isinstance(to, Term) else to.value) for v, to in term.world)


def value(world, query):
    total = 0
    for sign, quantity in query.terms:
        given = [(plain(term), to.value) for term, to in quantity.given]
        if isinstance(quantity, Expectation):
            total += sign * world.mean(plain(quantity.term), given)
        else:
            total += sign * world.conditional([(plain(term), to.value) for term, to in quantity.events], given)
    return total


def v(variable, **settings):
    return variable, tuple(settings.items())


def y(x, **mediators):
    """Y under x, with each mediator as it would be under the level given for it."""
    return v("Y", X=x, **{name: v(name, X=level) for name, level in mediators.items()})


X0, X1, Z1 = (v("X"), 0), (v("X"), 1), (v("Z"), 1)
DEFINITIONS = {
    "ATE(X -> Y)": lambda w: w.mean(y(1)) - w.mean(y(0)),
    "ate(x -> y, from 1 to 0 | Z=1)": lambda w: w.mean(y(0), [Z1]) - w.mean(y(1), [Z1]),
    "ATE(X -> Y=0)": lambda w: w.conditional([(y(1), 0)]) - w.conditional([(y(0), 0)]),
    "ETT(X -> Y)": lambda w: w.mean(v("Y"), [X1]) - w.mean(y(0), [X1]),
    "CDE(X -> Y via M=0)": lambda w: w.mean(v("Y", X=1, M=0)) - w.mean(v("Y", X=0, M=0)),
    "NDE(X -> Y via M)": lambda w: w.mean(y(1, M=0)) - w.mean(y(0, M=0)),
    "NDE(X -> Y)": lambda w: w.mean(y(1, M=0, N=0)) - w.mean(y(0)),
    "NDE(X -> Y via M, N from 1 to 0)": lambda w: w.mean(y(0, M=1, N=1)) - w.mean(y(1)),
    "NIE(X -> Y via M, N)": lambda w: w.mean(y(1, M=1, N=1)) - w.mean(y(1, M=0, N=0)),
    "PIE(X -> Y via N)": lambda w: w.mean(y(0, N=1)) - w.mean(y(0)),
    "PN(X -> Y)": lambda w: w.conditional([(y(0), 0)], [X1, (v("Y"), 1)]),
    "PN(X -> Y | Z=1, Y from 1 to 0)": lambda w: w.conditional([(y(0), 1)], [X1, (v("Y"), 0), Z1]),
    "PS(X -> Y)": lambda w: w.conditional([(y(1), 1)], [X0, (v("Y"), 0)]),
    "PNS(X -> Y)": lambda w: w.conditional([(y(1), 1), (y(0), 0)]),
    "DE(X -> Y via M)": lambda w: w.mean(y(1, M=0), [X0]) - w.mean(v("Y"), [X0]),
    "IE(X -> Y via M)": lambda w: w.mean(y(1, M=0), [X0]) - w.mean(y(1), [X0]),
    "SE(X -> Y)": lambda w: w.mean(y(1), [X0]) - w.mean(y(1), [X1]),
    "TV(X -> Y)": lambda w: w.mean(v("Y"), [X1]) - w.mean(v("Y"), [X0]),
}


@pytest.fixture(scope="module", params=range(3))
def world(request):
    return World(GRAPH, request.param)


@pytest.mark.parametrize("text", DEFINITIONS)
def test_an_expansion_has_the_value_of_the_definition(world, text):
    assert value(world, read_query(text, GRAPH)) == pytest.approx(DEFINITIONS[text](world))


@pytest.mark.parametrize("text", DEFINITIONS)
def test_the_definition_is_the_first_step(text):
    assert cw.identify(GRAPH, text).steps[0].rule == "effects/" + text.partition("(")[0].lower()


@pytest.mark.parametrize("arguments", ["X -> Y", "X -> Y via M", "X -> Y=1 via N, from 1 to 0 | Z=1"])
def test_the_parts_add_up(world, arguments):
    total = read_query(f"TV({arguments})", GRAPH)
    assert total.parts == tuple(read_query(f"{name}({arguments})", GRAPH) for name in ("DE", "IE", "SE"))
    direct, indirect, spurious = (value(world, part) for part in total.parts)
    assert value(world, total) == pytest.approx(direct - indirect - spurious)


@pytest.mark.parametrize(
    ("edges", "paths"),
    [
        (str(GRAPH), ["XY", "XMY", "XNY", "XMNY"]),
        ("X -> {A B} -> M -> {N Y}; N -> Y", ["XAMY", "XBMY", "XAMNY", "XBMNY"]),
        ("X -> L -> {M Y}; M -> Y; latent L", ["XLY", "XLMY"]),
    ],
)
def test_every_choice_of_paths(edges, paths):
    graph = cw.Graph.parse(edges)
    world = World(graph, 1)

    def unrolled(tail, chosen):
        if tail[0] == "X":
            return int(tail in chosen)
        return v(tail[0], **{parent: unrolled(parent + tail, chosen) for parent in world.parents[tail[0]]})

    for size in range(1, len(paths) + 1):
        for chosen in itertools.combinations(paths, size):
            query = read_query(f"PSE(X -> Y along {', '.join(map(' -> '.join, chosen))})", graph)
            term = plain(query.terms[0][1].term)
            assert (world.response(term) == world.response(unrolled("Y", chosen))).all()
            assert value(world, query) == pytest.approx(world.mean(unrolled("Y", chosen)) - world.mean(y(0)))


def test_one_of_very_many_paths_gives_few_terms():
    names = [f"V{i}" for i in range(40)]
    graph = cw.Graph(itertools.combinations(names, 2))
    query = read_query(f"PSE(V0 -> V39 along {' -> '.join(names)})", graph)
    assert len(subterms([query.terms[0][1].term])) < 2 * len(names)


def test_the_direct_effect_sets_the_parents_left_by_projection():
    graph = cw.Graph.parse("Z -> X -> Y; W -> L -> Y; latent L")
    (_, asked), *rest = read_query("directeffect(Y=1)", graph).terms
    assert (sorted(dict(asked.do)), asked.events, rest) == (
        ["W", "X"],
        read_query("P(Y=1)", graph).terms[0][1].events,
        [],
    )


def test_a_reading_names_the_variables_and_levels():
    assert read_query('NDE(X -> Y via M, from "placebo" to "drug" | Z=1)', GRAPH).name.reading == (
        'Among those with Z = 1, the change in the mean of Y when X is set to "drug" instead of "placebo", '
        'while M keeps its value under X = "placebo".'
    )
