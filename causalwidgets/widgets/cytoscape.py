"""The drawing, and a step on it, in ipycytoscape."""

from __future__ import annotations

from math import hypot
from typing import Any

from traitlets import observe

from causalwidgets.api import Graph, Result
from causalwidgets.errors import CausalError
from causalwidgets.render.view import MIME_TYPE, Data
from causalwidgets.widgets import steps

try:
    import ipycytoscape
except ImportError as error:
    raise CausalError(
        'cytoscape() needs ipycytoscape. Install it with: pip install "causalwidgets[cytoscape]"'
    ) from error

_PAPER, _INK, _QUIET, _ALARM = "#fff", "#1b1d21", "#5c616b", "#b23c00"
# Each set's colour, as on the card, and its tint.
_COLOURS = (
    ("#0069a8", "#bfd9e9"),
    ("#bf4f00", "#efd3bf"),
    ("#007d5b", "#bfded6"),
    ("#a8447f", "#e9d0df"),
    ("#856b00", "#e0dabf"),
    ("#43339c", "#d0cce6"),
)
_STYLES: dict[str, dict[str, Any]] = {
    "node": {
        "label": "data(label)",
        "shape": "data(shape)",
        "width": "data(width)",
        "height": "data(height)",
        "background-color": _PAPER,
        "border-color": _INK,
        "border-width": 1,
        "color": _INK,
        "font-family": "KaTeX_Main, Times New Roman, serif",
        "font-style": "italic",
        "text-valign": "center",
        "text-wrap": "wrap",
        "underlay-shape": "data(shape)",
    },
    "node[?response]": {"font-size": 12},  # its room was measured for subscripts
    ".treatment": {"border-width": 2.4},
    ".outcome": {"border-width": 4, "border-style": "double"},
    ".evidence": {"background-color": "#d8d9d9"},
    ".latent": {"border-style": "dashed", "border-color": _QUIET},
    "edge": {
        "curve-style": "unbundled-bezier",
        "control-point-distances": "data(bend)",
        "edge-distances": "node-position",
        "width": 1.2,
        "line-color": _INK,
        "source-arrow-color": _INK,
        "target-arrow-color": _INK,
        "target-arrow-shape": "triangle",
    },
    ".bidirected": {"line-style": "dashed", "source-arrow-shape": "triangle"},
    **{
        f".halo-{number}": {"underlay-color": colour, "underlay-opacity": 0.25, "underlay-padding": 9}
        for number, (colour, _) in enumerate(_COLOURS)
    },
    **{f".fill-{number}": {"background-color": tint} for number, (_, tint) in enumerate(_COLOURS)},
    ".clash": {"border-color": _ALARM, "border-width": 3, "color": _ALARM},
    ".cut": {"line-color": _QUIET, "line-opacity": 0.4, "label": "×", "font-size": 22, "color": _ALARM},
    ".faded": {"opacity": 0.22},
}


class CausalCytoscape(ipycytoscape.CytoscapeWidget):  # type: ignore[misc]
    """`step` is an index into `result.steps`, or -1 for none. Each node's `data["name"]` is its name."""

    step = steps.StepTrait().tag(sync=True)

    def __init__(self, subject: Graph | Result) -> None:
        super().__init__(
            cytoscape_layout={"name": "preset", "padding": 30},
            cytoscape_style=[{"selector": selector, "style": style} for selector, style in _STYLES.items()],
            max_zoom=2,
        )
        self.result = subject if isinstance(subject, Result) else None
        self._data = subject._repr_mimebundle_()[MIME_TYPE]
        self._drawing: Data = {}
        self._drawings = 0
        self.step = steps.opening(self.result, self._data)
        self._highlight()

    @observe("step")
    def _highlight(self, _: object = None) -> None:
        step = steps.shown_step(self.result, self._data, self.step) or {"sets": []}
        drawing = self._data["answer"]["ancestries"][step["ancestry"]] if "ancestry" in step else self._data["graph"]
        if drawing is not self._drawing:
            self._draw(drawing)
        sets = [set(each["nodes"]) for each in step["sets"]]
        members = set().union(*sets)
        lit = members | set(step.get("within", ())) if members or "within" in step else range(len(drawing["nodes"]))
        clashing = {use["node"] for use in step.get("clash", ())}
        for index, (element, node) in enumerate(zip(self._nodes, drawing["nodes"], strict=True)):
            own = sorted((n for n, each in enumerate(sets) if index in each), key=lambda n: -len(sets[n]))
            marks = [node["role"]] if "role" in node else []
            marks += [f"set-{number}" for number in own]
            marks += [f"halo-{own[0] % len(_COLOURS)}", f"fill-{own[-1] % len(_COLOURS)}"] if own else []
            element.classes = _classes(*marks, latent="latent" in node, clash=index in clashing, faded=index not in lit)
        into, out_of = set(step.get("cutInto", ())), set(step.get("cutOutOf", ()))
        for element, edge in zip(self._edges, drawing["edges"], strict=True):
            tail, head, both = edge["from"], edge["to"], "bidirected" in edge
            cut = head in into or tail in (into if both else out_of)
            faded = tail not in lit or head not in lit
            element.classes = _classes("bidirected" if both else "directed", "multiple_edges", cut=cut, faded=faded)

    def _draw(self, drawing: Data) -> None:
        """Replaces the elements. A step about counterfactual responses has a drawing of its own."""
        self._drawing = drawing
        self._drawings += 1
        # Names stay out of ids, which are keys of plain JavaScript objects, and of tooltips, which are read as HTML.
        ids = [f"n{self._drawings}-{index}" for index in range(len(drawing["nodes"]))]
        graph = self.graph
        self._nodes = [_node(key, node) for key, node in zip(ids, drawing["nodes"], strict=True)]
        self._edges = [_edge(ids, drawing, number) for number in range(len(drawing["edges"]))]
        graph.edges.clear()
        graph.nodes.clear()
        graph._adj.clear()
        graph.add_nodes(self._nodes)
        graph.add_edges(self._edges, multiple_edges=True)


def _classes(*always: str, **where: bool) -> str:
    return " ".join([*always, *(name for name, holds in where.items() if holds)])


def _node(key: str, node: Data) -> Any:
    shape = "ellipse" if node["w"] == node["h"] else "round-rectangle"
    label = "\n".join(node.get("lines", [node["name"]]))
    data = {"id": key, "name": node["name"], "label": label, "shape": shape, "width": node["w"], "height": node["h"]}
    return ipycytoscape.Node(data=data | {"response": "tex" in node}, position={"x": node["x"], "y": node["y"]})


def _edge(ids: list[str], drawing: Data, number: int) -> Any:
    edge = drawing["edges"][number]
    source, target = ids[edge["from"]], ids[edge["to"]]
    tail, head = drawing["nodes"][edge["from"]], drawing["nodes"][edge["to"]]
    bend = edge.get("bend", 0) * hypot(head["x"] - tail["x"], head["y"] - tail["y"])
    return ipycytoscape.Edge(data={"id": f"{source}-e{number}", "source": source, "target": target, "bend": bend})


def cytoscape(subject: Graph | Result) -> CausalCytoscape:
    return CausalCytoscape(subject)
