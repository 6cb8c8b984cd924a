"""Saved outputs that are damaged, or whose text looks like markup."""

import json
import random

import pytest
from lab import MIME_TYPE
from outputs import ordinary
from playwright.sync_api import expect
from samples import front_door, node, step, view

ONE = [node("X", 0, 0)]
DAMAGED = {
    "version (missing)": {},
    "saved in format 2": {"version": 2},
    "graph.nodes": {"version": 1, "graph": {"nodes": "X", "edges": []}},
    "graph.nodes.0.x": view([node("X", None, 0)], [], []),
    "graph.edges.0.to (not one of the 1 nodes)": view(ONE, [{"from": 0, "to": 1}], []),
    "answer.steps.0.sets.0.nodes.0": view(ONE, [], [step("", [-1])]),
    "answer.steps.0.rule": view(ONE, [], [step("", rule=0.5)]),
    "answer.steps.0.ancestry": view(ONE, [], [step("", ancestry=0)]),
    "answer.steps.0.clash.0.node (not one of the 0 nodes)": view(
        ONE, [], [step("", ancestry=0, clash=[{"node": 0, "tex": "x"}])], ancestries=[{"nodes": [], "edges": []}]
    ),
    "findings.bounds.report": front_door() | {"findings": {"bounds": {"report": 1}}},
    "answer.opening": front_door(opening=4),
    "answer.verdict": front_door(verdict="perhaps"),
}
NAMES = ["<img src=x>", "__proto__", "constructor", '"', r"\input{x}", "$"]
MARKUP = view(
    [node(name, 100 * i, 0) for i, name in enumerate(NAMES)],
    [{"from": 0, "to": 0}],
    [step("<b>bold</b>", [0, 1], equation=r"\frac{"), step("empty", [])],
    equation=r"\href{/x}{a} \includegraphics{x.png} \htmlStyle{top:0}{b} "
    r"\htmlData{set=0,other=1}{c} \htmlData{set=1}{d}",
    reading="<i>italic</i>",
)
EMPTY = {"version": 1, "graph": {"nodes": [], "edges": []}}


@pytest.fixture(scope="module")
def notebook(lab):
    with lab.show(MARKUP, EMPTY, *DAMAGED.values()) as opened:
        yield opened
        assert opened.errors == []


@pytest.mark.parametrize(("cell", "message"), list(enumerate(DAMAGED, 2)))
def test_damaged_data_gives_a_message_that_names_the_place(notebook, cell, message):
    expect(notebook.card(cell).element.get_by_role("alert")).to_contain_text(message)


def test_text_stays_text(notebook):
    card = notebook.card(0)
    card.choose("<b>bold</b>")
    assert card.element.locator(".cw-node text").all_text_contents() == NAMES
    assert card.lit() == set(NAMES[:2])
    expect(card.element.locator("img, a, b, i, [data-other]")).to_have_count(0)
    expect(card.element.locator(".cw-header [data-set]")).to_have_text(["d"])


def test_latex_that_cannot_be_typeset_is_shown_as_it_is(notebook):
    expect(notebook.card(0).element.locator(".cw-untypeset")).to_have_text([r"\frac{"])


def test_an_empty_set_and_an_empty_graph_draw_nothing(notebook):
    card = notebook.card(0)
    card.choose("empty")
    assert card.halos() == []
    expect(notebook.card(1).pane).to_be_visible()
    assert notebook.card(1).lit() == set()


ODD = [None, True, -1, 0, 0.5, 7, 1e308, "", "__proto__", "<img src=x>", [], [None], [[]], [-1], {}, {"length": 1e9}]
# Draws each output in the notebook's own renderer, goes through its steps and remedies, and says what became of it.
DRAW = """async ([type, texts]) => {
    const { rendermime } = jupyterapp.shell.currentWidget.content;
    const outcomes = [];
    for (const text of texts) {
        let fault;
        const note = event => { fault = event.message };
        addEventListener('error', note);
        const renderer = rendermime.createRenderer(type);
        const node = document.body.appendChild(renderer.node);
        try {
            await renderer.renderModel(rendermime.createModel({ data: { [type]: JSON.parse(text) } }));
            node.querySelectorAll('.cw-title, .cw-remedy').forEach(one => one.click());
        } catch (error) {
            fault = String(error);
        }
        const shown = node.querySelector('.cw-error') ? 'message' : node.querySelector('.cw-pane') ? 'card' : 'nothing';
        outcomes.push(fault ?? shown);
        removeEventListener('error', note);
        node.remove();
        renderer.dispose();
    }
    return outcomes;
}"""


def paths(value, path=()):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield (*path, key)
            yield from paths(value[key], (*path, key))


def mutations(rng):
    """For each kind of field in real data, a copy in which one such field is missing or odd."""
    kinds = {}
    for data in (bundle[MIME_TYPE] for bundle in ordinary()[2:]):
        for path in paths(data):
            kinds.setdefault(tuple(key for key in path if isinstance(key, str)), []).append((data, path))
    for found in kinds.values():
        data, path = rng.choice(found)
        holder = copy = json.loads(json.dumps(data))
        for key in path[:-1]:
            holder = holder[key]
        if rng.random() < 0.15:
            del holder[path[-1]]
            yield f"{path} is missing", json.dumps(copy)
        else:
            holder[path[-1]] = rng.choice(ODD)
            yield f"{path} is {holder[path[-1]]!r}", json.dumps(copy)


@pytest.mark.parametrize("seed", range(3))
def test_mutated_data_gives_a_card_or_a_message(notebook, seed):
    changes, texts = zip(*mutations(random.Random(seed)), strict=True)
    outcomes = dict(zip(changes, notebook.page.evaluate(DRAW, [MIME_TYPE, texts]), strict=True))
    assert {change: outcome for change, outcome in outcomes.items() if outcome not in ("card", "message")} == {}
    assert set(outcomes.values()) == {"card", "message"}
