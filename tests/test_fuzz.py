"""Seeded fuzzing of cells, formulas, edits and readers: only CausalError escapes, and all readers agree.

For a longer run, set CAUSALWIDGETS_FUZZ_SEEDS to the number of seeds.
"""

import contextlib
import json
import os
import random
import re

import pytest

import causalwidgets as cw
from causalwidgets.errors import CausalError
from causalwidgets.expr.text import name_text
from causalwidgets.formats.reading import FORMATS, split
from causalwidgets.notebook.cells import bundles, run_graph, run_identify
from causalwidgets.syntax.cell import read_diagram
from causalwidgets.syntax.edits.apply import apply_edit
from causalwidgets.syntax.statements import Statements
from causalwidgets.syntax.tokens import Tokens

pytestmark = [
    pytest.mark.filterwarnings("ignore::UserWarning"),
    pytest.mark.parametrize("seed", range(int(os.environ.get("CAUSALWIDGETS_FUZZ_SEEDS", "1")))),
]

PLAIN = ["Z", "X", "M", "W", "Y"]
# Words that mean something in the cell language or in another format.
WORDS = """P E Q O U A o e x y do dag latent available observations via from to type source target graph digraph
node edge strict dagitty model2network require bb pos ATE sum where 0 1 2 1.5 x0 x' Y_x a-b 50% Größe"""
AWKWARD = [
    *WORDS.split(),
    *("a b", "a,b", "a;b", "[A]", "[A][B|A]", "a#b", "a\\", "->", "<NODES>", "Graph Nodes:", "$_{", "X E", '"'),
]
ARROWS = ["->"] * 6 + ["<-", "<->", "<->", "-->", "<--", "→", "↔", "←", "–>", "➔", "<–>", "−>", "\uf0e0"]
ATTRIBUTES = ["latent", "exposure", "outcome", "e", "o", "u", "unobserved", "adjusted", "source", "target", "LATENT"]
ATTRIBUTES += ['pos="1,2"', 'pos="-0.5,1e-3"', 'pos="1e308,-1e308"', 'pos="1e-320,0"', "observed=no", "beta=0.5", ""]
JUNK = [*"()[]{},;|=#'\"\\_^*/+-<>@:.\n\t \0\r\x0c", "\r\n", "--", "o->", "do(", "```", "//", "/*", "\ufeff", "\u200b"]
JUNK += ["1e999", "nan", "9" * 400, "²", "½", "٣", "İ", "\ud800", "\\u0000", "’", "“", "\u2028", "&#xD800;", "%ff"]
QUERIES = """P(Y | do(X)) ; P(Y, W | do(X, M), Z) ; P(Y=1 | do(X="a")) ; P_x(y) ; P(Y[X=1, M=M[X=0]]=1 | X=0)
P(Y_{x, M_{x'}} | x') ; P(y_x, y'_x') ; P(Y[X=1, M=M]=1) ; E[Y[X=1] - Y[X=0] | Z=1] ; E[Y | do(X=1)] - E[Y | X=1]
P(X=1 | do(X)) ; P(Y[X=1]=1 | X=1, Y=0) ; P(Y | X[M=0]=1, X[M=0]=0) ; ATE(X -> Y, from "a" to "b") ; ETT(X -> Y=1)
CDE(X -> Y via M=0) ; NDE(X -> Y via M, W) ; NIE(X -> Y) ; PIE(X -> Y | Z=1) ; PSE(X -> Y along X -> M -> Y)
PN(X -> Y, Y from 1 to 2) ; PS(X -> Y) ; PNS(X -> Y) ; DirectEffect(Y) ; TV(X -> Y via M) ; SE(X -> Y) ; IE(X -> Y)
separated(X, Y | Z) ; separated({X M}, {Y W}) ; separated({}, Y) ; adjustment(X -> Y, require Z, exclude M, W)
optimal(X, M -> Y) ; adjusts(X -> Y | Z, W) ; frontdoor(X -> Y) ; instruments(X -> Y) ; implications() ; ancestors(Y)
ancestors(Y[X=1], M) ; descendants(X) ; components() ; subgraph(X, Y, do(X)) ; projection(W) ; Q[X, Y] ; Q[Y]"""
SOURCES = ["available observations, do(Z)", "available do(*)", "available do(X), do(M, W)"]
OPTIONS = ["--out r", "--method do-calculus", "--graph g", "--data g", "--data=d --weights 'n' --missing drop", "# c"]
FORMULAS = [
    "sum_m P(M | X) sum_{x'} P(Y | M, x') P(x')",
    r"P(y | do(x)) = \sum_{z, m} \frac{P\left(y, z \mid x^{\prime}\right)}{P(z)} \cdot \mathrm{P}(m_{1})",
    "sum_z A(z) / B where A(z) = P(Y, z | X), B = sum_y P(y)",
    "ATE = sum_z (E[Y | X=1, z] - E[Y | X=0, z]) P(z)",
    "1[x = 1] (1 - P(Y[X=1]=1 | do(M=0))) + 0.5 sum_y y P_x(y) / 2",
]
PASTES = [
    "g <- dagitty('dag {\nX [exposure] Z -> X -> Y\nZ -> Y }')",
    "X E @0,1\nY O @1,1\nZ U @0.5,-1e-1\n\nZ X @0.2,0.3 Y\nX Y\n",
    "Graph Nodes:\nX;Y;(Z)\n\nGraph Edges:\n1. Z --> X dd nl\n2. Y <-> Z\n3. X --> Y [no edge]:0.1;",
    '<NODES>\nX "dose" 0,1\nY\nZ "z" latent\n<EDGES>\nZ -> X 0.7\nZ -- Y\nX -> Y\n<TASK>\ntreatment: X\noutcome: Y',
    'dag <- model2network("[Z][X|Z][Y|Z:X]")',
    "Bayesian network\n model:\n [Z][X|Z]\n [Y|Z:X]\n nodes: 3",
    'from,to,type,weight\nZ,X,->,1\n"Z",Y,<->,0.5\nX,Y,directed,2',
    "Z;X\nZ;Y\nX;Y",
    "Z\t->\tX\nZ\t<->\tY\nX\t->\tY",
    ",X,Y,Z\nX,0,1,0\nY,0,0,0\nZ,1,1,0",
    "0,1,1\n0,0,1\n0,0,0",
    'digraph G { node [shape=box]; Z [style=dashed, pos="1,2", label=<<b>z</b>>]; Z -> {X Y}; X:n -> Y [dir=both] }',
    'graph [ directed 1 node [ id 0 label "X" graphics [ x 1 y 2 ] ] node [ id 1 label "Y" ]\n'
    "edge [ source 0 target 1 ] ]",
    '<?xml version="1.0" encoding="UTF-8"?>\n<graphml><key id="d" for="node" attr.name="latent"><default>0</default>'
    '</key><graph edgedefault="directed"><node id="X"><data key="d">no</data></node><node id="Y"/>\n'
    '<edge source="X" target="Y"/></graph></graphml>',
]
AMBIGUOUS = "These lines could be a table of edges or lists of variables"
PIECE = re.compile(r"\w+|<?->|\s+|.", re.DOTALL)


def mutated(rng, text, times):
    pieces = PIECE.findall(text) or [""]
    for _ in range(times):
        at = rng.randrange(len(pieces))
        stop = at + rng.choice([0, 1, 1, 1, 2, 5])
        stretch = pieces[(start := rng.randrange(len(pieces))) : start + rng.randint(1, 6)]
        pieces[at:stop] = rng.choice([[""], [rng.choice(JUNK)], [rng.choice(AWKWARD)], stretch, stretch[:1]])
    return "".join(pieces)


def some_names(rng):
    share = rng.choice([0, 0.3, 1])
    others = rng.sample(AWKWARD, len(PLAIN))
    return [name_text(other) if rng.random() < share else name for name, other in zip(PLAIN, others, strict=True)]


def renamed(text, names):
    return re.sub(r"\b[ZXMWY]\b", lambda found: names[PLAIN.index(found[0])], text)


def statements(rng, names):
    """A graph in the cell language, spelled in any way that it allows."""
    gap, comma = rng.choice([" ", " ", "", "\t"]), rng.choice([",", ", "])
    arrows = rng.choice([ARROWS, [rng.choice(ARROWS)]])
    kinds = rng.choice([range(9), rng.choices(range(9), k=2)])

    def statement():
        a, b, c = (names[at] for at in sorted(rng.sample(range(len(names)), 3)))
        arrow = rng.choice(arrows)
        edge = gap.join((b, arrow, a) if arrow[0] in "<←" else (a, arrow, b))
        marks = comma.join(rng.sample(ATTRIBUTES, rng.randint(1, 2)))
        others = [f"{a}{gap}[{marks}]", f"{{{a} {b}}} -> {c}", f"{a} ->\n{b}", a, f"{a}{comma}{b}"]
        return [edge, edge, edge, *others, f"{rng.choice(['latent', 'Latent'])} {a}"][rng.choice(kinds)]

    ends = rng.choice([["\n"], ["\n", "; ", ";", ",", ";\n", "\n\n", "\r\n", "\t", " # a, b\n"], [";\n"], [",\n"]])
    text = "".join(statement() + rng.choice(ends) for _ in range(rng.randint(1, 6)))
    return rng.choice(["{}", "{}", "{}", "dag {{\n{}}}", "# from,to\n{}", "\n  {}"]).format(text)


def edges(rng, names):
    pairs = [(a, b) for at, a in enumerate(names) for b in names[at + 1 :]]
    drawn = [f"{a} {arrow} {b}" for a, b in pairs for arrow, p in (("->", 0.5), ("<->", 0.2)) if rng.random() < p]
    marked = [f"{name} [{rng.choice(ATTRIBUTES)}]" if rng.random() < 0.3 else name for name in names]
    return rng.choice(["\n", "; "]).join(drawn + marked)


def cell(rng):
    names = some_names(rng)
    graph = rng.choice([edges, edges, edges, statements, lambda *_: renamed(rng.choice(PASTES), names)])(rng, names)
    asked = rng.sample(re.split(r" ; |\n", QUERIES), rng.choice([1, 1, 1, 2, 0]))
    asked += rng.sample(SOURCES, rng.random() < 0.3)
    order = rng.choice([names, names, rng.sample(names, len(names)), rng.choices(names, k=len(names))])
    parts = [graph, renamed("\n".join(asked), order)]
    parts = [mutated(rng, part, rng.choice([0, 0, 0, 0, 1, 2])) for part in parts]
    return "\n" + "\n".join(parts[:: rng.choice([1, 1, -1])]), names


@contextlib.contextmanager
def refusing(*given):
    """Let a CausalError through, if it can be shown. Any other names the input."""
    try:
        try:
            yield
        except CausalError as error:
            str(error)
    except Exception as error:
        error.add_note(f"Input: {given!a}")
        raise


def contents(graph):
    return graph.nodes, graph.directed, graph.bidirected, graph.latent, graph.positions, graph.exposures, graph.outcomes


def outcome(function, *arguments):
    try:
        found = function(*arguments)
    except CausalError as error:
        return error.message.partition(". ")[0]
    return contents(found) if isinstance(found, cw.Graph) else found


def try_cell(rng):
    text, _ = cell(rng)
    line = mutated(rng, rng.choice(OPTIONS), rng.choice([0, 0, 1])) if rng.random() < 0.2 else ""
    with refusing(line, text):
        json.dumps(bundles(run_identify(line, text, {"g": cw.Graph.parse("X -> Y")}), text), allow_nan=False)
        return True


def try_reader(rng):
    names = some_names(rng)
    text = mutated(rng, rng.choice([renamed(rng.choice(PASTES), names), rng.choice(PASTES)]), rng.randint(0, 3))
    kind = rng.choice([None, None, None, rng.choice(list(FORMATS))])
    with refusing(text):
        json.dumps(bundles([run_graph("g", text, {})], text), allow_nan=False)
    with refusing(text, kind):
        return bool(cw.Graph.parse(text, kind).nodes)


def try_formula(rng):
    text = mutated(rng, rng.choice(FORMULAS), rng.randint(0, 3))
    query = rng.choice(["P(Y | do(X))", "ATE(X -> Y)", "P(Y[X=1]=1 | X=0)"])
    with refusing(query, text):
        return bool(str(cw.identify(cw.Graph.parse("Z -> X -> M -> Y; Z -> Y"), query).check(text)))


def try_edit(rng):
    text, _ = cell(rng)
    with refusing(text):
        nodes = [*Statements(Tokens(text)).draft.nodes, "absent"]
        op = rng.choice(["add-node", "add-edge", "delete-edge", "delete-node", "rename", "latent", "role", "move"])
        new = rng.choice(AWKWARD + JUNK)
        edit = {
            "op": op,
            "name": new if op == "add-node" else rng.choice(nodes),
            "from": rng.choice(nodes),
            "to": new if op == "rename" else rng.choice(nodes),
            "bidirected": rng.random() < 0.3,
            "on": rng.random() < 0.7,
            "role": rng.choice(["treatment", "outcome", "evidence", None]),
            "positions": [(node, 50.0 * at, 0.5) for at, node in enumerate(nodes) if rng.random() < 0.2],
        }
        with refusing(text, edit):
            edited = apply_edit(text, edit)
            assert outcome(split, text) or "->" not in edited or outcome(split, edited) in (None, AMBIGUOUS)
            return True


def try_agreement(rng):
    """Whatever the cell's parser reads as a graph with an edge or an attribute is taken for no other format."""
    names = some_names(rng)
    text = statements(rng, names) if rng.random() < 0.85 else renamed(rng.choice(PASTES), names)
    text = mutated(rng, text, rng.choice([0, 0, 1, 2]))
    try:
        own = read_diagram(text)
    except CausalError:
        return False
    if "\0" in text or re.search(r"\w\s*<-\s*.\[\w+\]\[", text):  # not text at all, or an assignment in R
        return False
    if not (own.directed or own.bidirected or (any(contents(own)[3:]) and re.search(r"[\w\s]\[", text))):
        return False
    with refusing(text):
        parsed = outcome(cw.Graph.parse, text)
        assert parsed == outcome(run_graph, "", "\n" + text, {})
        if (
            not re.search("from,+to", text) and parsed != AMBIGUOUS
        ):  # a header does make a table of the names beneath it
            assert parsed == contents(own)
            assert outcome(split, f"\ncomponents()\n{text}\n;\nimplications()") is None
    return True


@pytest.mark.parametrize(
    ("attempt", "count"),
    [(try_cell, 200), (try_reader, 300), (try_formula, 80), (try_edit, 500), (try_agreement, 3000)],
)
def test_input_is_read_or_refused(attempt, count, seed):
    accepted = sum(bool(attempt(random.Random(f"{seed}/{case}"))) for case in range(count))
    assert count / 20 < accepted < count
