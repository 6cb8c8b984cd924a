"""The card as an ipywidget."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from anywidget import AnyWidget
from ipywidgets import widget_serialization
from traitlets import Dict, Instance, TraitType, Unicode, observe

from causalwidgets.api import Graph, Result, identify
from causalwidgets.errors import CausalError
from causalwidgets.graph.diagram import Diagram
from causalwidgets.identify.answer import METHODS
from causalwidgets.notebook.cells import Source, bundles
from causalwidgets.notebook.requests import respond
from causalwidgets.render.page import built
from causalwidgets.render.view import MIME_TYPE, Data
from causalwidgets.syntax.cell import read_cell, read_diagram
from causalwidgets.widgets import steps
from causalwidgets.widgets.assets import Assets
from causalwidgets.widgets.source import OUT, answer_source, graph_source, query_text, sources_text

_STALE = "The widget was changed meanwhile. Try again."
_MEND_FIRST = "Correct what the message above names, and then edit the graph."


class _GraphTrait(TraitType[Graph, Graph | str]):
    """Takes a graph or its text. Text that cannot be read leaves the graph as it was."""

    def validate(self, obj: CausalWidget, value: object) -> Graph:
        if not isinstance(value, str | Diagram):
            raise CausalError(f"A widget's graph is a cw.Graph or its text, not {type(value).__name__}.")
        try:
            diagram = read_diagram(value, empty=True) if isinstance(value, str) else value
        except CausalError as error:
            obj._report(graph=str(error))
            return obj.graph
        obj._report(graph="")
        return diagram if isinstance(diagram, Graph) else Graph.wrap(diagram)

    def set(self, obj: Any, value: Graph | str) -> None:
        old = obj.graph if obj.trait_has_value("graph") else None
        super().set(obj, value)
        # Equal graphs are no change to an observer, but they may be drawn differently.
        if old == obj.graph and graph_source(old) != graph_source(obj.graph):
            obj._identify()


class CausalWidget(AnyWidget):
    """The card, with traits to link and observe. Setting `graph`, `query` or `available` identifies again.

    `step` is an index into `result.steps`, or -1 for none. With an empty `query` the graph is shown alone.
    Where the query cannot be asked, `error` says why, `result` is None, and the last answer stays in view.
    """

    graph = _GraphTrait()
    query = Unicode()
    available = Unicode("observations")
    step = steps.StepTrait().tag(sync=True)
    result = Instance(Result, allow_none=True, read_only=True)
    error = Unicode(read_only=True)

    _esm = built("loader.js")
    _assets = Instance(Assets).tag(sync=True, **widget_serialization)
    _view: Any = Dict(read_only=True).tag(sync=True)
    _notice = Unicode(read_only=True).tag(sync=True)

    def __init__(self, subject: Graph | Result) -> None:
        self._errors = {"graph": "", "query": ""}
        self._adopting = True
        super().__init__(_assets=Assets.shared())
        self._method = METHODS[0]
        self.graph = subject.graph if isinstance(subject, Result) else subject
        if isinstance(subject, Result):
            self._method = subject.answer.method
            self.query = query_text(subject.answer.query, self.graph)
            self.available = sources_text(subject.answer.sources)
        self._adopting = False
        self._show(subject)
        self.on_msg(self._answer)

    def __repr__(self) -> str:
        return f"CausalWidget({self.result or self.graph!r})"

    @observe("graph", "query", "available")
    def _identify(self, _: object = None) -> None:
        if self._adopting:
            return
        try:
            asked = self.query.strip()
            subject = identify(self.graph, self.query, self.available, self._method) if asked else self.graph
        except CausalError as error:
            self._report(query=str(error))
            self.set_trait("result", None)
        else:
            self._show(subject)

    def _show(self, subject: Graph | Result) -> None:
        if isinstance(subject, Result):
            result, source = subject, answer_source(subject.answer, self.query)
            data = bundles([subject], source)[0][MIME_TYPE]
        else:
            result, source = None, graph_source(subject)
            data = bundles([subject], source)[0][MIME_TYPE]
        with self.hold_sync(), self.hold_trait_notifications():
            self._publish(data, source, result)
            self._report(query="")
            self.set_trait("result", result)
            self.step = steps.opening(result, data)

    def _publish(self, data: Data, source: str, result: Result | None, origin: str | None = None) -> None:
        revision = self._view.get("revision", 0) + 1
        view = {"data": data, "source": source, "revision": revision, "origin": origin, "gap": steps.gap(result, data)}
        self.set_trait("_view", view)

    def _report(self, **errors: str) -> None:
        self._errors |= errors
        message = "\n".join(filter(None, self._errors.values()))
        self.set_trait("_notice", message and f"{message}\nBelow is the last view that could be made.")
        self.set_trait("error", message)

    def _answer(self, _: object, message: Data, buffers: object) -> None:
        """Replies to a card's request, and keeps what it changes."""
        request, origin = message["request"], message["origin"]
        editing = request.get("ask") == "edit"
        assigned: dict[str, Any] = {}
        reply: Data = {"error": "The kernel could not answer."}
        try:
            if message["revision"] != self._view["revision"]:
                reply = {"error": _STALE}
            elif editing and self.error:
                reply = {"error": _MEND_FIRST}
            else:
                reply = respond(request, assigned if editing else vars(sys.modules["__main__"]))
            if "bundles" in reply:
                result = assigned[OUT] if isinstance(assigned[OUT], Result) else None
                self._publish(reply["bundles"][0][MIME_TYPE], reply["source"], result, origin)
            elif "bundle" in reply:
                data = self._view["data"] | reply["bundle"][MIME_TYPE]
                self.set_trait(
                    "_view", self._view | {"data": data, "origin": origin, "revision": message["revision"] + 1}
                )
        finally:
            self.send({"id": message["id"], "reply": reply})
        # Only now do the user's observers run, so that one which fails cannot leave the card waiting.
        if "bundles" in reply:
            self._adopt(assigned[OUT], reply["source"])

    def _adopt(self, subject: Graph | Result, source: str) -> None:
        """Sets the traits to what an edit made. Observers see all of them changed."""
        before = self.graph, self.query, self.available
        with self._at_once():
            self.graph = subject.graph if isinstance(subject, Result) else subject
            if isinstance(subject, Result) and self.result and (parts := Source.split(source)):
                if subject.answer.query != self.result.answer.query and (span := read_cell(parts.body).span(0)):
                    self.query = span.source[span.start : span.end]
                if subject.answer.sources != self.result.answer.sources:
                    self.available = sources_text(subject.answer.sources)
                self.set_trait("result", subject)
            adopted = self.graph, self.query, self.available
            if adopted != before:
                self.step = steps.opening(self.result, self._view["data"])
        if (self.graph, self.query, self.available) != adopted:  # by an observer
            self._identify()

    @contextmanager
    def _at_once(self) -> Iterator[None]:
        self._adopting = True
        try:
            with self.hold_trait_notifications():
                yield
        finally:
            self._adopting = False


def widget(subject: Graph | Result) -> CausalWidget:
    return CausalWidget(subject)
