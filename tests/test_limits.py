"""Each limit on typed input, where trying it is cheap: the largest input is read, and the next is refused."""

from itertools import product

import pytest

import causalwidgets as cw
from causalwidgets.notebook.cells import run_graph, run_identify


def chain(count):
    return " -> ".join(f"v{at}" for at in range(count))


def group(letter, count):
    return "{" + " ".join(f"{letter}{at}" for at in range(count)) + "}"


def nested_term(levels):
    return "P(" + "".join(f"v{at}[v{at - 1}=" for at in range(levels, 0, -1)) + "1" + "]" * levels + "=1)"


GRAPHS = {
    "characters": (5_000_000, lambda n: "X -> Y #".ljust(n, ".")),
    "name": (2_000, lambda n: "x" * n + " -> Y"),
    "name in DOT": (2_000, lambda n: f"digraph {{ {'x' * n} -> Y }}"),
    "nodes": (20_000, chain),
    "groups": (50, lambda n: "{" * n + "X" + "}" * n + " -> Y"),
    "subgraphs in DOT": (50, lambda n: "digraph {" + "{" * n + "X" + "}" * n + "}"),
    "attributes in DOT": (200, lambda n: "digraph { X [" + " ".join(f"a{at}=1" for at in range(n)) + "] }"),
    "brackets in GML": (50, lambda n: "graph [ node [ id 0 ] " + "a [ " * (n - 1) + "b 1" + " ]" * n),
}
QUERIES = {
    "nested terms": (50, nested_term),
    "chosen path": (50, lambda n: f"PSE(v0 -> v{n} along {chain(n + 1)})"),
    "summands": (200, lambda n: " + ".join(f"P(v1={at} | do(v0))" for at in range(n))),
}
FORMULAS = {
    "characters": (20_000, lambda n: "P(Y | X)".ljust(n)),
    "brackets": (50, lambda n: "(" * n + "P(Y | X)" + ")" * n),
    "factors": (5_000, lambda n: "P(Y | X)" + " 1" * (n - 1)),
}


def tried(function, limit, make):
    """What the largest input gives, once the next has been refused."""
    with pytest.raises(cw.CausalError, match=rf"limit (is|of) {limit:,}\b"):
        function(make(limit + 1))
    return function(make(limit))


@pytest.mark.parametrize("case", GRAPHS)
def test_the_largest_graph_is_read_in_python_and_in_a_cell(case):
    assert tried(cw.Graph.parse, *GRAPHS[case]) == tried(lambda text: run_graph("", text, {}), *GRAPHS[case])


@pytest.mark.parametrize("case", QUERIES)
def test_the_largest_query_is_answered_in_python_and_in_a_cell(case):
    namespace = {"g": cw.Graph.parse(chain(60))}
    result = tried(lambda query: cw.identify(namespace["g"], query), *QUERIES[case])
    (shown,) = tried(lambda query: run_identify("--graph g", query, namespace), *QUERIES[case])
    assert result.identifiable
    assert str(shown.formula) == str(result.formula)


@pytest.mark.parametrize("case", FORMULAS)
def test_the_largest_formula_is_checked(case):
    assert tried(cw.identify(cw.Graph.parse("X -> Y"), "P(Y | do(X))").check, *FORMULAS[case])


def test_queries_in_a_cell():
    assert len(tried(lambda text: run_identify("", text, {}), 200, lambda n: "X -> Y" + "; P(Y | do(X))" * n)) == 200


@pytest.mark.parametrize("text", ["{} -> {}", "{} <-> {}", "digraph {{ {} -> {} }}"])
def test_too_many_edges_are_refused_as_text(text):
    with pytest.raises(cw.CausalError, match="limit of 500,000 edges"):
        cw.Graph.parse(text.format(group("a", 1001), group("b", 500)))


def test_edges_from_python_and_from_a_cell_count_together():
    graph = cw.Graph(list(product((f"a{at}" for at in range(1000)), (f"b{at}" for at in range(500)))))
    assert len(graph.directed) == 500_000
    with pytest.raises(cw.CausalError, match="limit of 500,000 edges"):
        run_identify("--graph g", "a0 <-> b0; P(b0)", {"g": graph})


def test_a_long_chain_of_latent_variables_confounds_all_their_children():
    graph = cw.Graph.parse("\n".join(f"u{at} -> {{u{at + 1} v{at}}}; latent u{at}" for at in range(9_999)))
    observed = graph.observed
    assert observed.siblings[observed.index["v9998"]].bit_count() == 9_999


def test_thousands_of_latent_variables_without_edges_are_read():
    graph = cw.Graph.parse(chain(10_000) + "; latent " + ", ".join(f"hidden{at}" for at in range(10_000)))
    assert len(graph.latent) == 10_000


def test_the_millions_of_edges_of_a_projection_are_counted_and_not_listed():
    children = [f"v{i}" for i in range(5000)]
    graph = cw.Graph([("v0", "v1"), *(("U", child) for child in children)], latent=["U"])
    assert "12,497,495 others" in cw.identify(graph, "P(v1 | do(v0))").steps[0].explanation
    with pytest.raises(cw.CausalError, match="500,000 edges"):
        graph.projection()
