"""Answers a card's requests. Each carries all that it needs, so none depends on what the kernel has run before."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from causalwidgets.errors import CausalError, CycleError
from causalwidgets.identify.answer import Answer
from causalwidgets.notebook import frames
from causalwidgets.notebook.cells import Namespace
from causalwidgets.notebook.editing import edit_cell
from causalwidgets.render.bundle import answer_bundle
from causalwidgets.render.findings import Finding, finding, read_finding
from causalwidgets.render.posing import pose
from causalwidgets.render.view import VERSION

Data = dict[str, Any]


def respond(request: Data, namespace: Namespace) -> Data:
    """The reply to a request, both as JSON data. `namespace` has the user's variables.

    A request has the view data's `version`, `problem` and `findings`, and says what it wants in `ask`.
    The reply to "frames" lists `sources` and `frames`. That to a finding's name is the output's new `bundle`.
    An "edit" has the cell's `source`, which `output` it was made in and the `edit`, and gets `source` and `bundles`.
    A `CausalError` becomes `{"error": message}`, with the nodes of a `cycle` if it is about one.
    """
    try:
        with _reading():
            if request["version"] != VERSION:
                raise CausalError("This output was made by another version of causalwidgets. Run its cell again.")
            name = request["ask"]
            if name == "edit":
                return edit_cell(request["source"], request["output"], request["edit"], namespace)
            if name == "export":
                from causalwidgets.notebook.exporting import export

                return export(request)
            work = None if name == "frames" else _FINDINGS[name]
            answer = pose(request["problem"])
            kept = {key: read_finding(data) for key, data in request.get("findings", {}).items()}
        if work is None:
            return frames.choices(answer, namespace)
        return {"bundle": answer_bundle(answer, kept | {name: work(answer, request, namespace)})}
    except CycleError as error:
        return {"error": error.message, "cycle": list(error.cycle)}
    except CausalError as error:
        return {"error": str(error)}


@contextmanager
def _reading() -> Iterator[None]:
    """A request is made of saved data, which may have been damaged in any way."""
    try:
        yield
    except CausalError:
        raise
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise CausalError("This output's saved data is damaged. Run its cell again.") from error


def _counterexample(answer: Answer, request: Data, namespace: Namespace) -> Finding:
    from causalwidgets.numeric.refute import counterexample

    return finding(answer, counterexample(answer))


def _remedies(answer: Answer, request: Data, namespace: Namespace) -> Finding:
    from causalwidgets.identify.remedies import remedies

    return finding(answer, remedies(answer, None, [], lambda diagram: diagram))


def _bounds(answer: Answer, request: Data, namespace: Namespace) -> Finding:
    from causalwidgets.numeric.bounds import bounds

    with _reading():
        names, weights = dict(request["data"]), request.get("weights")
        data = {source: frames.named(name, namespace) for source, name in names.items()}
    report = bounds(answer, data, weights, "raise").report()
    return Finding(report._replace(blocks=[*report.blocks, frames.provenance(names, weights)]))


_FINDINGS: dict[str, Callable[[Answer, Data, Namespace], Finding]] = {
    "counterexample": _counterexample,
    "remedies": _remedies,
    "bounds": _bounds,
}
