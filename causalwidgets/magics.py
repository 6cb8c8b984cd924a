"""The `%%identify`, `%identify` and `%%graph` magics."""

from __future__ import annotations

import keyword
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from IPython.core.interactiveshell import InteractiveShell
from IPython.core.magic import no_var_expand
from IPython.display import display

from causalwidgets.api import Graph, Result
from causalwidgets.derivation.words import listed
from causalwidgets.errors import CausalError, Span
from causalwidgets.graph.diagram import Diagram
from causalwidgets.identify.answer import METHODS, Answer
from causalwidgets.syntax.cell import read_cell, read_diagram
from causalwidgets.syntax.names import nearest


def _is_variable(name: str) -> bool:
    return name.isidentifier() and not keyword.iskeyword(name)


class _Option(NamedTuple):
    needs: str  # what must follow the option, in words
    accepts: Callable[[str], bool]


_VARIABLE = _Option("the name of a Python variable", _is_variable)
_OPTIONS = {
    "graph": _VARIABLE,
    "out": _VARIABLE,
    "method": _Option(listed(METHODS, "or"), METHODS.__contains__),
}
_ALL_OPTIONS = listed([f"--{option}" for option in _OPTIONS])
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

            %%identify [--graph g] [--out name] [--method m]
            Smoking -> Tar -> Cancer
            Smoking <-> Cancer
            P(Cancer | do(Smoking))

            %identify --graph g [--out name] [--method m] P(Cancer | do(Smoking))

        --graph g    start from the graph in the Python variable g
        --out name   keep the result in a Python variable (a list, for several queries)
        --method m   derive the formula by c-factors (the default) or by do-calculus
        """
        with _short_errors():
            options, text = _read_options(line)
            if cell is not None:
                _require_nothing(text, f"%%identify takes only {_ALL_OPTIONS}. Type the rest on the lines below.")
                text = _body(cell)
            base = self._graph(options["graph"]) if "graph" in options else None
            results = _answer(text, base, options.get("method", METHODS[0]))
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


def _answer(text: str, base: Diagram | None, method: str) -> list[Result]:
    cell = read_cell(text, base)
    results = []
    for index, query in enumerate(cell.queries):
        try:
            results.append(Result(Answer(cell.diagram, query, cell.sources, method)))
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
            raise CausalError(f"Unknown option. The options are {_ALL_OPTIONS}.", span)
        if option in options:
            raise CausalError(f"--{option} is given twice.", span)
        if value is None or not _OPTIONS[option].accepts(value):
            raise CausalError(f"--{option} needs {_OPTIONS[option].needs} after it.", span)
        options[option] = value
        return ""

    rest = _OPTION.sub(take, line).strip()
    return options, rest


def _require_nothing(text: str, message: str) -> None:
    if text and not text.startswith("#"):
        raise CausalError(message, Span(text, 0, len(text)))
