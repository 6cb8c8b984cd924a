"""What running a cell does, for a magic and for an edit alike."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, MutableMapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from causalwidgets.api import Graph, Result
from causalwidgets.errors import CausalError, Span
from causalwidgets.formats import dagitty
from causalwidgets.formats.reading import split
from causalwidgets.graph.diagram import Diagram
from causalwidgets.identify.answer import METHODS, Answer
from causalwidgets.notebook.notes import Note, noting
from causalwidgets.notebook.options import ALL_OPTIONS, is_variable, read_options
from causalwidgets.query import Query, Question
from causalwidgets.questions.inquiry import Inquiry
from causalwidgets.render.view import MIME_TYPE
from causalwidgets.report.blocks import Report
from causalwidgets.report.printing import Reported
from causalwidgets.syntax.cell import Cell, read_cell, read_diagram
from causalwidgets.syntax.names import nearest

Namespace = MutableMapping[str, Any]
Bundle = dict[str, Any]
Shown = Graph | Result | Inquiry
_Data = tuple[object, str | None, str]  # a frame, its column of counts, and what to do with missing values
_MAGIC = re.compile(r"\s*%%(?P<name>identify|graph)(?!\S)(?P<line>[^\r\n]*)")
_MOST_SAVED = 400_000  # characters of a cell's text in all its outputs together; past that they cannot be edited


class Source(NamedTuple):
    """A cell's text. Its body starts with the magic's line break, so that lines are numbered as in the editor."""

    head: str
    magic: str
    line: str
    body: str

    @classmethod
    def split(cls, text: str) -> Source | None:
        found = _MAGIC.match(text)
        return cls(found[0], found["name"], found["line"].strip(), text[found.end() :]) if found else None

    @property
    def is_editable(self) -> bool:
        """Whether the whole graph is typed in it, in the cell's own language."""
        with noting(None):
            return (self.magic == "graph" or "graph" not in read_options(self.line)[0]) and not split(self.body)


def run_graph(line: str, body: str, namespace: Namespace, note: Note | None = None) -> Graph:
    name = line.partition("#")[0].strip()
    if name and not is_variable(name):
        raise CausalError("%%graph takes one Python name, as in %%graph g. Type the edges on the lines below.")
    base, text = _pasted(body, note) or (None, body)
    graph = Graph.wrap(read_diagram(text, base, empty=True))
    if name:
        namespace[name] = graph
    return graph


class Failure(Reported):
    """Stands in the card for a number that the data did not give."""

    def __init__(self, heading: str, error: CausalError) -> None:
        self.heading = heading
        self.message = _for_a_cell(str(error))

    def report(self) -> Report:
        return Report(self.heading, self.message)


def run_identify(line: str, body: str | None, namespace: Namespace, note: Note | None = None) -> list[Shown]:
    """What to show: an answer for each query, followed by any parts. Without a body, the line holds the query."""
    options, text = read_options(line)
    if body is not None:
        if text and not text.startswith("#"):
            message = f"%%identify takes only {ALL_OPTIONS}. Type the rest on the lines below."
            raise CausalError(message, Span(text, 0, len(text)))
        text = body
    base = _graph(options["graph"], namespace) if "graph" in options else None
    if pasted := _pasted(text, note):
        if base is not None:
            raise CausalError("The cell has a pasted graph and --graph. Keep one of them.")
        base, text = pasted
    cell = read_cell(text, base)
    data = _data(options, namespace)
    answers: list[Shown] = []
    for index, query in enumerate(cell.queries):
        try:
            if isinstance(query, Question):
                answers.append(_ask(cell, query, data))
            else:
                answers.append(_identify(cell, query, options.get("method", METHODS[0]), data))
        except CausalError as error:
            raise CausalError(_for_a_cell(error.message), error.span or cell.span(index)) from None
    if "out" in options:
        namespace[options["out"]] = answers[0] if len(answers) == 1 else answers
    return [each for one in answers for each in (one, *(one.parts.values() if isinstance(one, Result) else ()))]


def bundles(shown: Sequence[Shown], text: str | None) -> list[Bundle]:
    """The outputs. Given the text of the cell that made them, they can be edited."""
    found = [subject._repr_mimebundle_() for subject in shown]
    if text is not None and len(text) * len(found) <= _MOST_SAVED:
        for output, bundle in enumerate(found):
            data = bundle[MIME_TYPE]
            data["cell"] = {"source": text, "output": output}
            if data.get("answer", {}).get("verdict") == "projection":  # it draws edges that are not in the cell
                data["cell"]["derived"] = True
    return found


def _pasted(text: str, note: Note | None) -> tuple[Diagram, str] | None:
    """As `split`, with a note of whatever in the text has no effect."""
    with noting(note):
        pasted = split(text)
        if not pasted and dagitty.ADJUSTED.search(text):
            dagitty.note_adjusted()
    return pasted


def _identify(cell: Cell, query: Query, method: str, data: _Data | None) -> Result:
    """With data, an estimate where there is a formula, and otherwise bounds. A fault in them loses no derivation."""
    result = Result(Answer(cell.diagram, query, cell.sources, method))
    if data:
        kind, work = ("estimate", result.estimate) if result.identifiable else ("bounds", result.bounds)
        try:
            work(*data)
        except CausalError as error:
            result.findings[kind] = Failure(f"No {kind}.", error)
    return result


def _ask(cell: Cell, question: Question, data: _Data | None) -> Inquiry:
    from causalwidgets.questions import blocks

    graph = Graph.wrap(cell.diagram)
    functions: dict[str, Callable[..., Inquiry]] = {
        "c_factor": partial(blocks.c_factor, graph, sources=cell.sources),
        "counterfactual_ancestors": partial(blocks.counterfactual_ancestors, graph),
    }
    if data:
        functions["implications"] = partial(graph.check_implications, *data)
    return (functions.get(question.function) or getattr(graph, question.function))(**question.arguments)


def _for_a_cell(message: str) -> str:
    return message.replace('Pass missing="drop"', "Add --missing drop")


def _data(options: Mapping[str, str], namespace: Namespace) -> _Data | None:
    if (name := options.get("data")) is None:
        return None
    if name not in namespace:
        meant = nearest(name, [key for key, value in namespace.items() if hasattr(type(value), "columns")])
        advice = f"Did you mean {meant}?" if meant else "Run the cell that makes it."
        raise CausalError(f"There is no data frame called {name}. {advice}")
    return namespace[name], options.get("weights"), options.get("missing", "raise")


def _graph(name: str, namespace: Namespace) -> Diagram:
    if name not in namespace:
        meant = nearest(name, [key for key, value in namespace.items() if isinstance(value, Diagram)])
        advice = f"Did you mean {meant}?" if meant else f"Run a %%graph {name} cell first."
        raise CausalError(f"There is no graph called {name}. {advice}")
    graph = namespace[name]
    if not isinstance(graph, Diagram):
        advice = f"Make one with %%graph {name} or cw.Graph."
        raise CausalError(f"{name} is of type {type(graph).__name__}, not a causalwidgets graph. {advice}")
    return graph
