"""The `%%identify`, `%identify` and `%%graph` magics."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from IPython.core.interactiveshell import ExecutionInfo, InteractiveShell
from IPython.core.magic import no_var_expand
from IPython.display import display

from causalwidgets.api import Result
from causalwidgets.errors import CausalError
from causalwidgets.notebook.cells import Failure, Namespace, Shown, Source, bundles, run_graph, run_identify
from causalwidgets.notebook.notes import note_bundle


class CellError(CausalError):
    """An error in a magic's input. It stops "Run All" as any error does, but shows no traceback."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


class _NoEstimateError(CellError):
    """The card gives the reason, so the line under it does not."""

    def _render_traceback_(self) -> list[str]:
        return ["Stopped here, since there is no estimate. The reason is under the formula."]


class _Magics:
    def __init__(self, namespace: Namespace) -> None:
        self.namespace = namespace
        self.running = ""

    def note(self, info: ExecutionInfo) -> None:
        """Keep each cell's text as typed, since IPython tidies what it hands to a magic."""
        self.running = info.raw_cell or ""

    @no_var_expand
    def identify(self, line: str, cell: str | None = None) -> Shown | None:
        """Find the formula for each query, and show its derivation on the diagram.

        ::

            %%identify [options]
            Smoking -> Tar -> Cancer
            Smoking <-> Cancer
            P(Cancer | do(Smoking))

            %identify --graph g [options] P(Cancer | do(Smoking))

        --graph g       start from the graph in the Python variable g
        --data df       estimate from a data frame, or a dictionary with one for each source
        --weights n     the data's column of counts
        --missing drop  leave out rows with missing values
        --out name      keep the result in a Python variable (a list, for several queries)
        --method m      derive the formula by c-factors (the default) or by do-calculus
        """
        with _short_errors():
            shown = run_identify(line, None if cell is None else "\n" + cell, self.namespace, _show_note)
        estimates = (each.findings.get("estimate") for each in shown if isinstance(each, Result))
        failures = [found for found in estimates if isinstance(found, Failure)]
        if cell is None and len(shown) == 1 and not failures:
            return shown[0]
        self._show(shown, cell)
        if failures:  # later cells would go on without their number
            raise _NoEstimateError(failures[0].message)
        return None

    @no_var_expand
    def graph(self, line: str, cell: str) -> None:
        """Draw a diagram, and keep it in a Python variable for `--graph`.

        ::

            %%graph g
            Smoking -> Tar -> Cancer
            Smoking <-> Cancer
        """
        with _short_errors():
            graph = run_graph(line, "\n" + cell, self.namespace, _show_note)
        self._show([graph], cell)

    def _show(self, shown: Sequence[Shown], cell: str | None) -> None:
        source = Source.split(self.running)
        # The magic may have been called by other code, and then the running cell is not its own.
        own = source and cell is not None and source.body.split() == cell.split() and source.is_editable
        display(*bundles(shown, self.running if own else None), raw=True)  # type: ignore[no-untyped-call]


def register(ipython: InteractiveShell) -> None:
    magics = _Magics(ipython.user_ns)
    ipython.register_magic_function(magics.identify, "line_cell", "identify")
    ipython.register_magic_function(magics.graph, "cell", "graph")
    ipython.events.register("pre_run_cell", magics.note)
    if _admit_empty_cell not in ipython.input_transformers_cleanup:
        ipython.input_transformers_cleanup.append(_admit_empty_cell)


def _show_note(message: str) -> None:
    display(note_bundle(message), raw=True)  # type: ignore[no-untyped-call]


def _admit_empty_cell(lines: list[str]) -> list[str]:
    """Give an empty cell a blank line, or IPython would refuse it and suggest the line magic."""
    return [*lines, "\n"] if len(lines) == 1 and re.match(r"%%(identify|graph)\s", lines[0]) else lines


@contextmanager
def _short_errors() -> Iterator[None]:
    try:
        yield
    except CausalError as error:
        raise CellError(error.message, error.span) from None
