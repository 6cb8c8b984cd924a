"""Answers a card's request for an export."""

from __future__ import annotations

from base64 import b64encode
from typing import Any

from causalwidgets.derivation.showing import Showing
from causalwidgets.derivation.step import SetName, Step
from causalwidgets.errors import CausalError
from causalwidgets.graph.diagram import Diagram
from causalwidgets.render.bundle import showing_bundle
from causalwidgets.render.exports import formats
from causalwidgets.render.exports.pictures import picture_file
from causalwidgets.render.figure import Figure
from causalwidgets.render.findings import read_finding
from causalwidgets.render.page import page
from causalwidgets.render.posing import pose, read_diagram
from causalwidgets.render.view import MIME_TYPE

Data = dict[str, Any]


def export(request: Data) -> Data:
    """The file's `name`, its mime `type`, and its `text` or `base64`.

    The request has a `format`, perhaps a `step`, and a `problem` with its `findings` or else the drawn `graph`,
    with the card's `answer` if it has one.
    """
    if request.get("answer") and not request.get("problem"):
        content = _of_question(request)
    else:
        subject = pose(request["problem"]) if request.get("problem") else _drawn(request["graph"])
        findings = {name: read_finding(data) for name, data in request.get("findings", {}).items()}
        content = formats.export(subject, findings, request["format"], request.get("step"))
    name, mime_type = formats.FORMATS[request["format"]]
    body = {"text": content} if isinstance(content, str) else {"base64": b64encode(content).decode()}
    return {"name": name, "type": mime_type} | body


def _of_question(request: Data) -> str | bytes:
    """A question about the diagram may have used data, so it is exported from what its card holds."""
    drawing, answer, name, step = request["graph"], request["answer"], request["format"], request.get("step")
    diagram, roles = _drawn(drawing), {node["name"]: node["role"] for node in drawing["nodes"] if "role" in node}
    if name == "html":
        fallback = showing_bundle(Showing(diagram, answer["verdict"], answer["tone"], answer["reading"], roles=roles))
        data = {key: request[key] for key in ("version", "graph", "answer")}
        return page(fallback | {MIME_TYPE: data}, answer["reading"])
    if name not in ("tikz", "svg", "png"):
        raise CausalError(f"A question about the diagram is exported as a drawing or a page, not as {name}.")
    return picture_file(Figure(diagram, roles), None if step is None else _marked(drawing, answer["steps"][step]), name)


def _marked(drawing: Data, step: Data) -> Step:
    """A step on the graph, as far as a picture needs it."""
    names = [node["name"] for node in drawing["nodes"]]

    def named(numbers: list[int]) -> tuple[str, ...]:
        return tuple(names[number] for number in numbers)

    pairs = [drawing["edges"][place] for place in step.get("path", ())]
    pairs += [link | {"bidirected": True} for link in step.get("links", ())]
    return Step(
        "",
        tuple(SetName(each["name"]) for each in step["sets"] if each["label"]),
        {each["name"]: named(each["nodes"]) for each in step["sets"]},
        within=named(step["within"]) if "within" in step else None,
        cut_into=named(step.get("cutInto", [])),
        cut_out_of=named(step.get("cutOutOf", [])),
        path=tuple((names[pair["from"]], names[pair["to"]], bool(pair.get("bidirected"))) for pair in pairs),
        fails=bool(step.get("fails")),
    )


def _drawn(drawing: Data) -> Diagram:
    nodes, edges = drawing["nodes"], drawing["edges"]
    return read_diagram(
        {
            "nodes": [node["name"] for node in nodes],
            "directed": [(edge["from"], edge["to"]) for edge in edges if not edge.get("bidirected")],
            "bidirected": [(edge["from"], edge["to"]) for edge in edges if edge.get("bidirected")],
            "latent": [node["name"] for node in nodes if node.get("latent")],
            "positions": {node["name"]: (node["x"], node["y"]) for node in nodes},
            "exposures": [node["name"] for node in nodes if node.get("role") == "treatment"],
            "outcomes": [node["name"] for node in nodes if node.get("role") == "outcome"],
        }
    )
