import random

import pytest
from strategies import observed, random_counterfactual, random_effect, random_graph

import causalwidgets as cw
from causalwidgets.expr.text import name_text
from causalwidgets.notebook.requests import respond
from causalwidgets.render.view import MIME_TYPE, VERSION
from causalwidgets.syntax.cell import read_cell
from causalwidgets.syntax.edits.apply import apply_edit

AWKWARD = [
    "<img src=x onerror=alert(1)>",
    "\\input{x}",
    "$",
    '"',
    "__proto__",
    "a; b -> c",
    "# no",
    "two\nlines",
    "50%",
]
KEYWORDS = ["P", "E", "do", "latent", "available", "dag", "ATE", "via"]


def edge(op, a, b, bidirected=False):
    return {"op": f"{op}-edge", "from": a, "to": b, "bidirected": bidirected}


def role(name, to):
    return {"op": "role", "name": name, "role": to}


def rename(name, to):
    return {"op": "rename", "name": name, "to": to}


def node(op, name):
    return {"op": f"{op}-node", "name": name}


def latent(name, on):
    return {"op": "latent", "name": name, "on": on}


def move(*positions):
    return {"op": "move", "positions": positions}


@pytest.mark.parametrize(
    ("before", "edit", "after"),
    [
        ("X -> Y\nX <-> Y\nP(Y | do(X))", edge("delete", "Y", "X", True), "X -> Y\nP(Y | do(X))"),
        ("X -> Y\nX <-> Y   # why\n", edge("delete", "X", "Y", True), "X -> Y\n# why\n"),
        ("X->Y; X<->Y; A  ->  B", edge("delete", "X", "Y", True), "X->Y; A  ->  B"),
        ("X->Y; X<->Y  # note", edge("delete", "X", "Y", True), "X->Y  # note"),
        ("A -> B -> C -> D", edge("delete", "B", "C"), "A -> B; C -> D"),
        ("{A B} -> {C D}", edge("delete", "A", "C"), "A -> D; B -> {C D}"),
        ("A -> B, C -> D", edge("delete", "A", "B"), "A; B; C -> D"),
        ("A -> B # first\n -> C", edge("delete", "A", "B"), "# first\nB -> C; A"),
        ("A [exposure] -> B -> C", edge("delete", "A", "B"), "A [exposure]; B -> C"),
        ("  X -> Y  # c\nP(Y)", edge("add", "X", "Y", True), "  X -> Y  # c\n  X <-> Y\nP(Y)"),
        ("X -> Y; P(Y)", edge("add", "X", "Y", True), "X -> Y; X <-> Y; P(Y)"),
        ("dag {\nX -> Y\n}", node("add", "a b"), 'dag {\nX -> Y\n"a b"\n}'),
        ("dag { X -> Y }", node("add", "Z"), "dag { X -> Y; Z }"),
        ("A", node("add", "B") | {"at": [1, 2]}, 'A\nB [pos="1,2"]'),
        ("A\nB", edge("add", "A", "B"), "A -> B"),
        ("Z -> X -> Y\nP(Y | do(X), Z=1)", node("delete", "Z"), "X -> Y\nP(Y | do(X))"),
        ("latent U, V\nU -> X <- V", node("delete", "U"), "latent V\nV -> X"),
        ("U -> X\nlatent V; V -> X", latent("U", True), "U -> X\nlatent V, U; V -> X"),
        ("U -> X\nlatent U", latent("U", False), "U -> X"),
        ('U [latent, pos="1,2"]; U -> X', latent("U", False), 'U [pos="1,2"]; U -> X'),
        ("{U V} [u]; U -> V", latent("U", False), "U; V [u]; U -> V"),
        ("X -> Y", role("X", "treatment"), "X -> Y\nX [exposure]"),
        ("X [exposure]; X -> Y", role("X", "outcome"), "X [outcome]; X -> Y"),
        ('X [e, pos="0,0"]\nX -> Y', move(("X", 1.5, -2), ("Y", 3, 4)), 'X [e, pos="1.5,-2"]\nX -> Y\nY [pos="3,4"]'),
    ],
)
def test_only_the_statement_in_question_changes(before, edit, after):
    assert apply_edit("\n" + before, edit) == "\n" + after


@pytest.mark.parametrize(
    ("before", "edit", "after"),
    [
        ("P(Y | do(X=1))", role("Z", "evidence"), "P(Y | do(X=1), Z)"),
        ("P(Y | do(X), Z=1)", role("Z", "treatment"), "P(Y | do(X, Z=1))"),
        ("P(Y | do(X))", role("X", None), "P(Y)"),
        ("P(Y | do(X))", role("M", "outcome"), "P(Y, M | do(X))"),
        ("P_x(y)", role("Z", "evidence"), "P(y | do(x), Z)"),
        ("P_{x, m}(y)", role("M", None), "P(y | do(x))"),
        ("P(Y[X=1]=1 | X=0)", role("Z", "evidence"), "P(Y[X=1]=1 | X=0, Z)"),
        ("E[Y | do(X)]", role("M", "outcome"), "E[M | do(X)]"),
        ("E[Y[X=1] - Y[X=0]]", role("Z", "evidence"), "E[Y[X=1] - Y[X=0] | Z]"),
        ("ATE(X -> Y)", role("M", "treatment"), "ATE(M -> Y)"),
        ("ATE(X -> Y)", role("X", "outcome"), "ATE(Y -> X)"),
        ("ATE(X -> Y)", role("Z", "evidence"), "ATE(X -> Y | Z)"),
        ("ATE(X -> Y | Z=1)", role("Z", None), "ATE(X -> Y)"),
        ("P(Y_{x, M_{x'}} | x')", rename("X", "Dose"), "P(Y_{dose, M_{dose'}} | dose')"),
        ("P(Y_x=1)", rename("X", "a b"), 'P(Y_{"a b"}=1)'),
        ("P_x(y)", rename("X", "T"), "P_{t}(y)"),
        ('P(Y="X" | do(X=x0))', rename("X", "T"), 'P(Y="X" | do(T=t0))'),
        ("P(Y[X=1, M=M[X=0]])", rename("M", "E"), "P(Y[X=1, E=E[X=0]])"),
        ("NDE(X -> Y via M); available do(M)", rename("M", "W"), "NDE(X -> Y via W); available do(W)"),
    ],
)
def test_queries_follow(before, edit, after):
    assert apply_edit(f"\nZ -> X -> M -> Y\n{before}", edit).splitlines()[-1] == after


@pytest.mark.parametrize(
    ("text", "edit", "message"),
    [
        ("P(Y | do(X))", node("delete", "Y"), "only outcome"),
        ("ATE(X -> Y)", node("delete", "X"), "The query is about X"),
        ("P(Y[X=1])", node("delete", "X"), "The query is about X"),
        ("P(Y); available do(X)", node("delete", "X"), "available experiments"),
        ("P(Y) - P(Y | X)", role("X", "treatment"), "several terms"),
        ("", rename("X", "Y"), "already a variable"),
        ("", node("add", "  "), "empty"),
        ("", edge("add", "X", "Y"), "there already"),
        ("", edge("add", "X", "W"), "no variable W"),
        ("", role("X", "evidence"), "%%identify"),
    ],
)
def test_refusals(text, edit, message):
    with pytest.raises(cw.CausalError, match=message):
        apply_edit(f"\nX -> Y\n{text}", edit)


@pytest.mark.parametrize("name", AWKWARD + KEYWORDS)
def test_any_name_stays_a_name(name):
    text = "\nX -> Y\nP(Y | do(X))"
    for edit in (
        node("add", name),
        edge("add", name, "Y"),
        role(name, "evidence"),
        move((name, 1, 2)),
        rename(name, "W"),
    ):
        text = apply_edit(text, edit)
    cell = read_cell(apply_edit(text, rename("W", name)))
    assert set(cell.diagram.directed) == {("X", "Y"), (name, "Y")}
    assert cell.diagram.positions == {name: (1, 2)}
    assert [term.variable for term, _ in cell.queries[0].terms[0][1].given] == [name]


def typed_untidily(rng, graph):
    statements = [rng.choice([f"{a} -> {b}", f"{b}<-{a}", f"{{{a}}} → {{{b}}}"]) for a, b in graph.directed]
    statements += [f"{a} -> {b} -> {c}" for a, b in graph.directed for other, c in graph.directed if other == b][:2]
    statements += [f"{a} <-> {b}" for a, b in graph.bidirected] + [f"{n} [label=x]" for n in graph.nodes]
    rng.shuffle(statements)
    ends = ["; ", "\n", "\r\n  ", ";\n"]
    return "".join(each + rng.choice([*ends, f"  # note {i}\n"]) for i, each in enumerate(statements))


@pytest.mark.parametrize("seed", range(60))
def test_any_run_of_graph_edits_succeeds_and_keeps_the_comments(seed):
    rng = random.Random(seed)
    text = typed_untidily(rng, random_graph(rng))
    text = f"\ndag {{ {text} }}" if seed % 3 == 0 else f"\n{text}"
    notes = sorted(part.split()[1] for part in text.split("#")[1:])
    for turn in range(15):
        graph = cw.Graph.parse(text)
        name, new = rng.choice(graph.nodes), f"{rng.choice(AWKWARD[:6])}{turn}"
        edits = [node("add", new), rename(name, new), latent(name, name not in graph.latent), move((name, turn, 1))]
        edits += [
            edge("delete", *rng.choice(edges), edges is graph.bidirected)
            for edges in (graph.directed, graph.bidirected)
            if edges
        ]
        edits += [node("delete", name)] * (len(graph.nodes) > 1)
        edit = rng.choice(edits)
        text = apply_edit(text, edit)  # it checks the graph that the text reads as
        assert edit["op"] != "move" or cw.Graph.parse(text).positions[name] == (turn, 1)
    assert sorted(part.split()[1] for part in text.split("#")[1:]) == notes


@pytest.mark.parametrize("seed", range(150))
def test_renaming_keeps_the_answer(seed):
    rng = random.Random(seed)
    graph = random_graph(rng)
    query = (random_effect if seed % 2 else random_counterfactual)(rng, graph)
    try:
        before = cw.identify(graph, query)
    except cw.CausalError:
        return
    new = rng.choice(["Dose", "dose_1", "V2"])
    text = apply_edit(f"\n{graph}\n{query}", rename(rng.choice(observed(graph)), new))
    _, statements, asked = text.split("\n")
    after = cw.identify(statements, asked)
    assert name_text(new) in statements
    assert (after.formula and after.formula.terms) == (before.formula and before.formula.terms)


def ask(source, edit, namespace, output=0):
    return respond({"version": VERSION, "ask": "edit", "source": source, "output": output, "edit": edit}, namespace)


def test_an_edit_gives_every_output_and_the_variable():
    namespace = {}
    source = "%%identify --out r\nX -> Y; X <-> Y\nP(Y | do(X))\nP(Y | X)\n"
    reply = ask(source, edge("delete", "X", "Y", True), namespace)
    assert reply["source"] == source.replace("; X <-> Y", "")
    views = [bundle[MIME_TYPE] for bundle in reply["bundles"]]
    assert [view["cell"] for view in views] == [{"source": reply["source"], "output": place} for place in (0, 1)]
    assert views[0]["answer"]["verdict"] == "identifiable"
    assert namespace["r"][0].identifiable
    assert ask(source, role("X", None), {}, output=1)["source"].endswith("P(Y | do(X))\nP(Y)\n")


def test_a_blank_canvas_takes_a_first_node():
    namespace = {}
    assert ask("%%graph g", node("add", "X"), namespace)["source"] == "%%graph g\nX"
    assert namespace["g"].nodes == ("X",)


def test_a_cycle_is_refused_with_its_nodes():
    namespace = {}
    reply = ask("%%graph g\nA -> B -> C", edge("add", "C", "A"), namespace)
    assert sorted(reply["cycle"]) == ["A", "B", "C"]
    assert not namespace


def test_a_graph_from_python_is_not_edited():
    assert "where it is defined" in ask("%%identify --graph g\nP(Y)", node("add", "Z"), {})["error"]


def test_a_direct_effect_takes_another_outcome_and_no_treatment():
    text = "X -> M -> Y\nDirectEffect(Y)"
    assert apply_edit(text, role("M", "outcome")) == "X -> M -> Y\nDirectEffect(M)"
    with pytest.raises(cw.CausalError, match="takes the outcome alone"):
        apply_edit(text, role("X", "treatment"))


@pytest.mark.parametrize("query", ["P(Y, | do(X))", "ATE(A -> B)"])
def test_a_faulty_query_is_not_rewritten(query):
    with pytest.raises(cw.CausalError) as caught:
        apply_edit(f"X -> Y\n{query}", role("X", "outcome"))
    assert caught.value.span is not None
