"""A diagram for dagitty, Graphviz, networkx and DoWhy."""

from __future__ import annotations

import re
from collections.abc import Callable
from urllib.parse import quote

from causalwidgets.graph.diagram import Diagram
from causalwidgets.graph.marked import marked

_POINTS = 40  # positions that reach past this are taken for points, and others for inches
_CONTROLS = r"\x00-\x1f\x7f\x85\u2028\u2029"


def dagitty(diagram: Diagram) -> str:
    roles = {"exposure": set(diagram.exposures), "outcome": set(diagram.outcomes), "latent": set(diagram.latent)}
    names = {name: _dagitty_name(name) for name in diagram.nodes}
    lines = []
    for name, written in names.items():
        marks = [role for role, members in roles.items() if name in members]
        if place := diagram.positions.get(name):
            marks.append(f'pos="{_number(place[0])},{_number(place[1])}"')
        lines.append(f"{written} [{','.join(marks)}]" if marks else written)
    lines += [f"{names[a]} -> {names[b]}" for a, b in diagram.directed]
    lines += [f"{names[a]} <-> {names[b]}" for a, b in diagram.bidirected]
    return "\n".join(["dag {", *lines, "}\n"])


def _dagitty_name(name: str) -> str:
    """dagitty's only escape is for a quote. What it cannot hold is spelled as a cell spells it, by its code."""
    if name == "graph":  # whose marks dagitty would take for the whole graph's, quoted or not
        return r'"\u0067raph"'
    if re.fullmatch(r"(?!(?:node|edge|latent|available)\Z)[A-Za-z]\w*", name, re.ASCII):
        return name
    coded = re.sub(rf"[{_CONTROLS}]|\\(?![ \w])|\\(?=u[0-9a-fA-F]{{4}})", lambda sign: f"\\u{ord(sign[0]):04x}", name)
    return '"' + coded.replace('"', '\\"') + '"'


def dot(diagram: Diagram) -> str:
    """A bidirected edge is a latent point with two dashed arrows, since DoWhy reads `dir=both` as a direct effect."""
    nodes, edges = marked(diagram)
    names = _dot_names(list(nodes))
    lines = ["inputscale=72"] if any(abs(n) > _POINTS for place in diagram.positions.values() for n in place) else []
    for name, marks in nodes.items():
        attributes = dict(marks)
        if "bidirected" in marks:
            attributes["shape"] = "point"
        elif "observed" in marks:
            attributes["style"] = "dashed"
        if place := diagram.positions.get(name):
            attributes["pos"] = f"{_number(place[0])},{_number(0 - place[1])}!"
        if names[name] != name or re.search(r"[&\\]|^%", name):  # which Graphviz would not draw as they are
            label = re.sub(f"[{_CONTROLS}]", " ", name.replace("\\", "\\\\").replace("\n", "\\n"))
            attributes |= {"label": label.replace("&", "&amp;"), "variable": quote(name)}
        listed = ", ".join(f"{key}={_dot_string(value)}" for key, value in attributes.items())
        lines.append(_dot_string(names[name]) + (f" [{listed}]" if listed else ""))
    for a, b in edges:
        style = " [style=dashed]" if "bidirected" in nodes[a] else ""
        lines.append(f"{_dot_string(names[a])} -> {_dot_string(names[b])}{style}")
    return "digraph {\n" + "".join(f"  {line};\n" for line in lines) + "}\n"


def _dot_names(names: list[str]) -> dict[str, str]:
    """Each name's id: itself, unless DOT's strings cannot hold it."""
    ids, taken = {}, set(names)
    for name in names:
        written = re.sub(rf'[{_CONTROLS}]|\\(?=["\\]|\Z)', "_", name)
        while written != name and written in taken:
            written += "_"
        taken.add(written)
        ids[name] = written
    return ids


def _dot_string(text: str) -> str:
    return '"' + text.replace('"', '\\"') + '"'


def gml(diagram: Diagram) -> str:
    nodes, edges = marked(diagram)
    ids = {name: number for number, name in enumerate(nodes)}
    lines = ["directed 1"]
    for name, marks in nodes.items():
        label = re.sub(r'[^ -~]|["&]', lambda sign: f"&#{ord(sign[0])};", name)
        parts = [f'id {ids[name]} label "{label}"', *(f'{key} "{value}"' for key, value in marks.items())]
        if place := diagram.positions.get(name):
            parts.append(f"graphics [ x {_number(place[0])} y {_number(place[1])} ]")
        lines.append(f"node [ {' '.join(parts)} ]")
    lines += [f"edge [ source {ids[a]} target {ids[b]} ]" for a, b in edges]
    return "graph [\n" + "".join(f"  {line}\n" for line in lines) + "]\n"


def _number(value: float) -> str:
    """Exact, and with the point that GML needs before an exponent."""
    return re.sub(r"^(-?\d+)e", r"\1.0e", repr(float(value)))


WRITERS: dict[str, Callable[[Diagram], str]] = {"dagitty": dagitty, "dot": dot, "gml": gml}
