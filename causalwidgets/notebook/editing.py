"""An edit is stateless: a cell's text and an operation give the new text and the new outputs."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from causalwidgets.errors import CausalError
from causalwidgets.notebook.cells import Namespace, Source, bundles, run_graph, run_identify
from causalwidgets.syntax.cell import read_cell
from causalwidgets.syntax.edits.apply import apply_edit


def edit_cell(text: str, output: int, edit: Mapping[str, Any], namespace: Namespace) -> dict[str, Any]:
    """`output` says which of the cell's outputs was edited. The cell's Python variable gets the new value."""
    source = Source.split(text)
    if source is None or not source.is_editable:
        raise CausalError("This graph is not typed in the cell, so edit it where it is defined.")
    query = 0
    if source.magic == "identify" and edit["op"] == "role":
        queries = enumerate(read_cell(source.body).queries)
        query = [index for index, each in queries for _ in range(1 + len(getattr(each, "parts", ())))][output]
    body = apply_edit(source.body, edit, query)
    if source.magic == "graph":
        found = bundles([run_graph(source.line, body, namespace)], source.head + body)
    else:
        found = bundles(run_identify(source.line, body, namespace), source.head + body)
    return {"source": source.head + body, "bundles": found}
