"""The `%%identify`, `%identify` and `%%graph` magics."""

from __future__ import annotations

import keyword
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from IPython.core.interactiveshell import InteractiveShell
from IPython.core.magic import no_var_expand
from IPython.display import display

from causalwidgets.api import Graph, Result
from causalwidgets.errors import CausalError, Span
from causalwidgets.graph.diagram import Diagram
from causalwidgets.identify.answer import Answer
from causalwidgets.syntax.cell import read_cell, read_diagram
from causalwidgets.syntax.names import nearest

_OPTIONS = ("graph", "out")
# Quoted names and comments are matched too, so that nothing inside them is taken for an option.
_OPTION = re.compile(
    r""" "(?:[^"\\]|\\.)*"? | (?<!\w)'(?:[^'\\]|\\.)*'? | “[^”]*”? | \#.*
    | (?<!\S) (?:--?|[–—]) (?P<option>[A-Za-z][\w-]*) (?: (?:\s*=\s*|\s+) (?P<value>[^\s\#–—-]\S*) )?""",
    re.VERBOSE,
)


class CellError(CausalError):
    """An error in a magic's input. It stops "Run All" as any error does, but shows no traceback."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


class _Magics:
    def __init__(self, namespace: dict[str, Any]) -> None:
        self.namespace = namespace

    @no_var_expand
    def identify(self, line: str, cell: str | None = None) -> Result | None:
        """Find the formula for each query, and show its derivation on the diagram.

        ::

            %%identify [--graph g] [--out name]
            Smoking -> Tar -> Cancer
            Smoking <-> Cancer
            P(Cancer | do(Smoking))

            %identify --graph g [--out name] P(Cancer | do(Smoking))

        --graph g    start from the graph in the Python variable g
        --out name   keep the result in a Python variable (a list, for several queries)
        """
        with _short_errors():
            options, text = _read_options(line)
            if cell is not None:
                _require_nothing(text, "%%identify takes only --graph and --out. Type the rest on the lines below.")
                text = _body(cell)
            results = _answer(text, self._graph(options["graph"]) if "graph" in options else None)
        if "out" in options:
            self.namespace[options["out"]] = results[0] if len(results) == 1 else results
        shown = [each for result in results for each in (result, *result.parts.values())]
        if cell is None and len(shown) == 1:
            return shown[0]
        display(*shown)  # type: ignore[no-untyped-call]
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
            name = line.partition("#")[0].strip()
            if name and not _is_variable(name):
                raise CausalError("%%graph takes one Python name, as in %%graph g. Type the edges on the lines below.")
            graph = Graph.wrap(read_diagram(_body(cell)))
        if name:
            self.namespace[name] = graph
        display(graph)  # type: ignore[no-untyped-call]

    def _graph(self, name: str) -> Diagram:
        if name not in self.namespace:
            meant = nearest(name, [key for key, value in self.namespace.items() if isinstance(value, Diagram)])
            advice = f"Did you mean {meant}?" if meant else f"Run a %%graph {name} cell first."
            raise CausalError(f"There is no graph called {name}. {advice}")
        graph = self.namespace[name]
        if not isinstance(graph, Diagram):
            advice = f"Make one with %%graph {name} or cw.Graph."
            raise CausalError(f"{name} is of type {type(graph).__name__}, not a causalwidgets graph. {advice}")
        return graph


def register(ipython: InteractiveShell) -> None:
    magics = _Magics(ipython.user_ns)
    ipython.register_magic_function(magics.identify, "line_cell", "identify")
    ipython.register_magic_function(magics.graph, "cell", "graph")
    if _admit_empty_cell not in ipython.input_transformers_cleanup:
        ipython.input_transformers_cleanup.append(_admit_empty_cell)


def _admit_empty_cell(lines: list[str]) -> list[str]:
    """Give an empty cell a blank line, or IPython would refuse it and suggest the line magic."""
    return [*lines, "\n"] if len(lines) == 1 and re.match(r"%%(identify|graph)\s", lines[0]) else lines


@contextmanager
def _short_errors() -> Iterator[None]:
    try:
        yield
    except CausalError as error:
        raise CellError(error.message, error.span) from None


def _body(cell: str) -> str:
    """The cell's text with a first line in place of the magic's, so that lines are numbered as in the editor."""
    return "\n" + cell


def _answer(text: str, base: Diagram | None) -> list[Result]:
    cell = read_cell(text, base)
    results = []
    for index, query in enumerate(cell.queries):
        try:
            results.append(Result(Answer(cell.diagram, query, cell.sources)))
        except CausalError as error:
            raise CausalError(error.message, error.span or cell.span(index)) from None
    return results


def _read_options(line: str) -> tuple[dict[str, str], str]:
    """The options on a magic's line, and the line without them."""
    options: dict[str, str] = {}

    def take(match: re.Match[str]) -> str:
        option, value = match["option"], match["value"]
        if option is None:
            return match[0]
        span = Span(line, *match.span())
        if option not in _OPTIONS:
            raise CausalError("Unknown option. The options are --graph and --out.", span)
        if option in options:
            raise CausalError(f"--{option} is given twice.", span)
        if value is None or not _is_variable(value):
            raise CausalError(f"--{option} needs the name of a Python variable after it.", span)
        options[option] = value
        return ""

    rest = _OPTION.sub(take, line).strip()
    return options, rest


def _require_nothing(text: str, message: str) -> None:
    if text and not text.startswith("#"):
        raise CausalError(message, Span(text, 0, len(text)))


def _is_variable(name: str) -> bool:
    return name.isidentifier() and not keyword.iskeyword(name)
