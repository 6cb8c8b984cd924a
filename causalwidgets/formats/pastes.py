"""Tell a pasted graph from the statements typed around it. Both keep the lines that they have in the cell."""

from __future__ import annotations

import re

from causalwidgets.errors import CausalError
from causalwidgets.formats import bnlearn, dagitty
from causalwidgets.formats.builder import line_span
from causalwidgets.syntax.extent import query_end
from causalwidgets.syntax.tokens import Tokens

_DECLARATION = re.compile(r"""\s*(?:latent\s+[\w"'{]|available[\s:=]+(?:observ|do\s*\(|P\s*\())""", re.IGNORECASE)
_QUERY = re.compile(r"[-+(\s]*[A-Za-z][\w-]*(?:\{[^{}]*\})?\s*[(\[]")
_EDGE = re.compile(r"""\s*(?:[\w.]+|"[^"]*"|\{[^{}]*\})[ ]*(?:<->|->|<-)[ ]*[\w"{]""")
_PIECE = re.compile(r'"(?:[^"\\]|\\.)*+"?|//.*|#.*|/\*(?s:.*?)(?:\*/|\Z)|[\[\]{}]')
_SIGNED = re.compile(r"\s*[-+]\s*[(A-Za-z]")
_ROW = re.compile(r"[^,;\t]*[,;\t]\S")


def without_statements(text: str) -> tuple[str, str]:
    """The lines that are not queries or declarations, and those that are."""
    lines = text.split("\n")
    typed: list[bool] = []
    depth, goes_on = 0, False
    for line in lines:
        own = (
            depth > 0
            or goes_on
            or _begins_statement(line)
            or (typed[-1:] == [True] and _SIGNED.match(line) is not None)
        )
        code = line.partition("#")[0].rstrip()
        if own:
            depth = max(0, depth + sum(map(code.count, "([")) - sum(map(code.count, ")]")))
        goes_on = own and code.endswith((",", "+", "-"))
        typed.append(own)
    graph = "\n".join("" if own else line for line, own in zip(lines, typed, strict=True))
    return graph, "\n".join(line if own else "" for line, own in zip(lines, typed, strict=True))


def _begins_statement(line: str) -> bool:
    if _DECLARATION.match(line):
        return True
    if not _QUERY.match(line):
        return False
    try:
        tokens = Tokens(line)
        end = query_end(tokens, 0)
    except CausalError:
        return True  # a query that goes on, or whose fault the cell will report
    return end is not None and tokens.items[end] in ("", ";")


def could_be_row(line: str) -> bool:
    """Whether a declaration could also be a row of a table, as `latent class,X` could."""
    return bool(_DECLARATION.match(line) and _ROW.match(line))


def before_edges(graph: str) -> str:
    """The text up to the first line that starts with an edge."""
    lines = graph.split("\n")
    return "\n".join(lines[: next((at for at, line in enumerate(lines) if _EDGE.match(line)), len(lines))])


def divide(text: str, graph: str, rest: str, kind: str) -> tuple[str, str]:
    """Correct `without_statements` now that the format is known: the graph is one stretch of the text."""
    lines = text.split("\n")
    first = graph.count("\n", 0, len(graph) - len(graph.lstrip()))
    head, body = "".join(line + "\n" for line in lines[:first]), "\n" * first + "\n".join(lines[first:])
    if kind in ("tetrad", "fusion"):
        return graph, rest
    if kind in ("csv", "dagitty-old"):
        graph = before_edges(graph)
        kept = graph.split("\n")
        for at, line in enumerate(lines):
            beside = any(map(str.strip, kept[max(at - 1, 0) : at + 2]))
            if kind == "csv" and beside and could_be_row(line):
                advice = "Put a blank line between the table and a statement, or put a name in quotes."
                raise CausalError(f"This could be a row or a statement. {advice}", line_span(text, at + 1))
        kept += [""] * (len(lines) - len(kept))
        return graph, "\n".join("" if taken else line for line, taken in zip(lines, kept, strict=True))
    end = _end(body, kind)
    return body[:end], head + "\n" * body.count("\n", first, end) + body[end:]


def _end(text: str, kind: str) -> int:
    """Where a graph with a closing mark ends."""
    if kind == "bnlearn":
        return bnlearn.extent(text)
    if kind in ("dagitty", "graphml"):
        found = dagitty.CALL.match(text) if kind == "dagitty" else re.search(r"</(?:\w+:)?graphml\s*>", text)
        return found.end() if found else len(text)
    opening, closing = ("{", "}") if kind == "dot" else ("[", "]")
    depth = 0
    for piece in _PIECE.finditer(text):
        depth += (piece[0] == opening) - (piece[0] == closing)
        if piece[0] == closing and not depth:
            return piece.end()
    return len(text)
