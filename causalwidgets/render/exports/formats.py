"""The formats, and what writes each."""

from __future__ import annotations

from collections.abc import Mapping
from copy import copy
from numbers import Integral
from typing import NamedTuple

from causalwidgets.derivation.step import Step
from causalwidgets.errors import CausalError
from causalwidgets.expr import latex
from causalwidgets.graph.diagram import Diagram
from causalwidgets.identify.answer import Answer
from causalwidgets.render.exports import appendix, graph_files, saved
from causalwidgets.render.exports.pictures import picture_file
from causalwidgets.render.figure import Figure
from causalwidgets.render.findings import Finding


class Format(NamedTuple):
    filename: str
    mime_type: str


FORMATS = {
    "appendix": Format("derivation.tex", "application/x-tex"),
    "latex": Format("formula.tex", "application/x-tex"),
    "bibtex": Format("references.bib", "application/x-bibtex"),
    "tikz": Format("diagram.tikz", "application/x-tex"),
    "svg": Format("diagram.svg", "image/svg+xml"),
    "png": Format("diagram.png", "image/png"),
    "html": Format("causalwidgets.html", "text/html"),
    "json": Format("causalwidgets.json", "application/json"),
    "dagitty": Format("diagram.dag", "text/plain"),
    "dot": Format("diagram.dot", "text/vnd.graphviz"),
    "gml": Format("diagram.gml", "text/plain"),
}
_PICTURES = ("tikz", "svg", "png")


def format_for(suffix: str, subject: Diagram | Answer) -> str:
    by_suffix = {"." + each.filename.split(".")[1]: name for name, each in FORMATS.items()}
    by_suffix[".gv"] = "dot"
    by_suffix[".tex"] = "appendix" if isinstance(subject, Answer) else "tikz"
    if suffix.lower() not in by_suffix:
        raise CausalError(f"No format has the suffix {suffix!r}. Use one of {', '.join(by_suffix)}, or give format=.")
    return by_suffix[suffix.lower()]


def export(subject: Diagram | Answer, findings: Mapping[str, Finding], name: str, step: object = None) -> str | bytes:
    if not isinstance(name, str) or name not in FORMATS:
        raise CausalError(f"There is no format {name!r}. The formats are {', '.join(FORMATS)}.")
    if name in _PICTURES:
        return _picture(subject, name, step)
    if step is not None:
        raise CausalError(f"step= chooses what a picture shows ({', '.join(_PICTURES)}), and {name} is not one.")
    if name == "json":
        return saved.dumps(subject, findings)
    if name in graph_files.WRITERS:
        return graph_files.WRITERS[name](_with_roles(subject) if isinstance(subject, Answer) else subject)
    if name == "html":
        return _page(subject, findings)
    if not isinstance(subject, Answer):
        raise CausalError(f"A graph alone has no {name}. Export the result of a query, or the graph as tikz.")
    if name == "latex":
        return latex.equation(*subject.headline)
    return appendix.references(subject) if name == "bibtex" else appendix.appendix(subject, findings)


def _with_roles(answer: Answer) -> Diagram:
    """The graph, with the query's treatments and outcomes marked."""
    diagram = copy(answer.diagram)
    diagram.exposures, diagram.outcomes = (
        tuple(name for name, role in answer.roles.items() if role == wanted) for wanted in ("treatment", "outcome")
    )
    return diagram


def _picture(subject: Diagram | Answer, name: str, step: object) -> str | bytes:
    diagram, roles = (subject.diagram, subject.roles) if isinstance(subject, Answer) else (subject, None)
    return picture_file(Figure(diagram, roles), None if step is None else _step(subject, step), name)


def _step(subject: Diagram | Answer, step: object) -> Step:
    steps = subject.steps if isinstance(subject, Answer) else ()
    if not steps:
        raise CausalError("There are no steps to show. Leave step= out.")
    if isinstance(step, bool) or not isinstance(step, Integral) or not -len(steps) <= int(step) < len(steps):
        raise CausalError(f"step= is a place in result.steps, from 0 to {len(steps) - 1}, not {step!r}.")
    return steps[int(step)]


def _page(subject: Diagram | Answer, findings: Mapping[str, Finding]) -> str:
    from causalwidgets.render.abridge import phrase_text
    from causalwidgets.render.bundle import answer_bundle, graph_bundle
    from causalwidgets.render.page import page

    if isinstance(subject, Answer):
        return page(answer_bundle(subject, findings), phrase_text(subject.question))
    return page(graph_bundle(subject), "Causal diagram")
