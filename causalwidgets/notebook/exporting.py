"""Answers a card's request for an export."""

from __future__ import annotations

from base64 import b64encode
from typing import Any

from causalwidgets.graph.diagram import Diagram
from causalwidgets.render.exports import formats
from causalwidgets.render.findings import read_finding
from causalwidgets.render.posing import pose, read_diagram

Data = dict[str, Any]


def export(request: Data) -> Data:
    """The file's `name`, its mime `type`, and its `text` or `base64`.

    The request has a `format`, perhaps a `step`, and a `problem` with its `findings` or else the drawn `graph`.
    """
    subject = pose(request["problem"]) if request.get("problem") else _drawn(request["graph"])
    findings = {name: read_finding(data) for name, data in request.get("findings", {}).items()}
    content = formats.export(subject, findings, request["format"], request.get("step"))
    name, mime_type = formats.FORMATS[request["format"]]
    body = {"text": content} if isinstance(content, str) else {"base64": b64encode(content).decode()}
    return {"name": name, "type": mime_type} | body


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
