"""Causal Fusion's text format, in which `--` is a bidirected edge."""

from __future__ import annotations

import re

from causalwidgets.formats.builder import Builder
from causalwidgets.formats.lines import NUMBER, POINT, left_out, numbered, point
from causalwidgets.graph.diagram import Diagram
from causalwidgets.syntax.names import shown
from causalwidgets.syntax.tokens import clip

_START = re.compile(r"^[ \t]*<NODES>[ \t]*$", re.MULTILINE)
_HEADING = re.compile(r"<([A-Za-z_ ]+)>")
_NODE = re.compile(rf'(\S+)(?:\s+"[^"]*")?(?:\s+([A-Za-z_]+))?(?:\s+({POINT}))?')
_EDGE = re.compile(rf'(\S+)\s+([-<>o@]+)\s+(\S+)(?:\s+(?:"[^"]*"|{NUMBER}))*')
_TIGHT_EDGE = re.compile(r"([\w.]+)\s*(<->|->|<-|--)\s*([\w.]+)")
_ADVICE = {
    "EXPERIMENTS": 'List experiments beside the query, as in "available observations, do(Z)".',
    "CONSTRAINTS": "Give them with require and exclude in a question about sets.",
}


def recognises(text: str) -> bool:
    return _START.search(text) is not None


def read(text: str) -> Diagram:
    """
    >>> read("<NODES>\\nX\\nY\\n<EDGES>\\nX -- Y").bidirected
    (('X', 'Y'),)
    """
    builder = Builder(text)
    section = None
    for number, line in numbered(text):
        if heading := _HEADING.fullmatch(line):
            section = heading[1].upper()
        elif section == "NODES":
            _node(builder, line, number)
        elif section == "EDGES":
            if not (edge := _EDGE.fullmatch(line) or _TIGHT_EDGE.fullmatch(line)):
                raise builder.error('Expected an edge, such as "X -> Y" or "X -- Y".', number)
            left, right = (_known(builder, name, number) for name in (edge[1], edge[3]))
            builder.edge(left, "<->" if edge[2] == "--" else edge[2], right, number)
        elif _TIGHT_EDGE.match(line):
            raise builder.error("This edge is outside the section <EDGES>.", number)
        elif section == "TASK":
            _task(builder, line, number)
        elif section:
            left_out(f"the section <{clip(section)}>", _ADVICE.get(section, ""))
    return builder.diagram()


def _node(builder: Builder, line: str, number: int) -> None:
    if not (node := _NODE.fullmatch(line)):
        raise builder.error('Expected a node, such as X or U "label" latent 30,60. Edges come after <EDGES>.', number)
    kind = (node[2] or "basic").lower()
    if kind not in ("basic", "latent"):
        fault = f'The node {shown(node[1])} is of the kind "{clip(kind)}", and only plain and latent nodes can be read.'
        raise builder.error(f"{fault} Selection bias, transport and clusters are not supported.", number)
    builder.node(node[1], number, latent=kind == "latent", position=point(node[3]))


def _task(builder: Builder, line: str, number: int) -> None:
    key, colon, names = line.partition(":")
    role = key.strip().lower()
    if not colon:
        raise builder.error('Expected a part of the task, such as "treatment: X".', number)
    for name in names.replace(",", " ").split():
        if role in ("treatment", "outcome"):
            builder.node(_known(builder, name, number), exposure=role == "treatment", outcome=role == "outcome")
        else:
            left_out(f'"{clip(role)}" in the section <TASK>', "Put it in the query.")


def _known(builder: Builder, name: str, number: int) -> str:
    if name not in builder.nodes:
        raise builder.error(f"{shown(name)} is not listed under <NODES>.", number)
    return name
