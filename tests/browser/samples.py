"""View data written out, so that tests of the view do not depend on how a derivation is worded."""


def node(name, x, y):
    return {"name": name, "x": x, "y": y, "w": 40, "h": 40}


def step(sentence, *sets, **more):
    labelled = [{"label": f"S_{{{i + 1}}}", "nodes": nodes} for i, nodes in enumerate(sets)]
    return {"rule": 0, "sentence": [sentence], "sets": labelled, **more}


def view(nodes, edges, steps, **answer):
    rule = {"id": "r", "title": "A rule", "citation": "Lemma 9", "statement": ["It holds for ", {"tex": "Q[S]"}]}
    defaults = {"verdict": "identifiable", "equation": "P(y)", "reading": "A question.", "remarks": []}
    return {
        "version": 1,
        "graph": {"nodes": nodes, "edges": edges},
        "answer": {**defaults, "steps": steps, "rules": [rule], **answer},
    }


def front_door(**answer):
    nodes = [node("X", 0, 0), node("M", 120, 0), node("Y", 240, 0)]
    edges = [{"from": 0, "to": 1}, {"from": 1, "to": 2}, {"from": 0, "to": 2, "bidirected": True, "bend": -0.5}]
    steps = [
        step("first", [1, 2], within=[0, 1, 2], cutInto=[0]),
        step("second", [1], [2], equation=r"Q[\htmlData{set=0}{S_1}] Q[\htmlData{set=1}{S_2}]"),
        step("tidying", [0], routine=True),
        step("last", [0, 2], [2], cutOutOf=[0]),
    ]
    return view(nodes, edges, steps, **answer)


def grid(side, steps):
    nodes = [node(f"V{i}", 110 * (i % side), 90 * (i // side)) for i in range(side * side)]
    edges = [{"from": i, "to": i + 1} for i in range(side * side) if (i + 1) % side]
    return view(nodes, edges, steps)


# The vitamin A trial's counts, as in Balke and Pearl (1997).
VITAMIN_A = """import pandas as pd
rows = [(0, 0, 0, 74), (0, 0, 1, 11514), (1, 0, 0, 34), (1, 0, 1, 2385), (1, 1, 0, 12), (1, 1, 1, 9663)]
trial = pd.DataFrame(rows, columns=["Z", "X", "Y", "n"])"""
