"""Graphviz's DOT language, as nodes and edges with their attributes.

pydot is no help here: its parser takes time exponential in the depth of braces, and it applies no defaults.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise, product
from typing import NamedTuple

from causalwidgets.errors import CausalError, Span
from causalwidgets.graph.diagram import MAX_EDGES
from causalwidgets.syntax.tokens import clip

MAX_DEPTH = 50
MAX_ATTRIBUTES = 200
GAP = r"(?:[\s\ufeff]|//[^\n]*|\#[^\n]*|/\*.*?\*/)*+"

_TOKEN = re.compile(
    rf"""{GAP}(?: (?P<arrow><?->|--|<-) | (?P<word>(?:(?<![\w.])-(?=[\d.]))?(?:[\w.]|[^\x00-\x7f\s])++)
    | "(?P<string>(?:[^"\\]|\\.)*+)" | (?P<html><) | (?P<sign>.|\Z) )""",
    re.VERBOSE | re.DOTALL,
)
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)
_ANGLE = re.compile("[<>]")
_KEYWORDS = ("strict", "graph", "digraph", "subgraph", "node", "edge")
_NAMES = ("word", "string", "html")

Attributes = dict[str, str]


class Html(str):
    """A value that was written between angle brackets."""


class _Token(NamedTuple):
    kind: str  # a keyword or sign itself, "arrow", one of _NAMES, or "" at the end
    value: str
    start: int
    line: int


class Edge(NamedTuple):
    source: str
    arrow: str
    target: str
    attributes: Attributes
    line: int


@dataclass
class _Scope:
    defaults: dict[str, Attributes] = field(default_factory=lambda: {"node": {}, "edge": {}})
    members: dict[str, None] = field(default_factory=dict)
    named: dict[str, _Scope] = field(default_factory=dict)
    outer: _Scope | None = None

    def inherited(self, kind: str) -> Attributes:
        return (self.outer.inherited(kind) if self.outer else {}) | self.defaults[kind]


def _tokens(text: str) -> Iterator[_Token]:
    at, line, counted = 0, 1, 0
    while match := _TOKEN.match(text, at):
        kind = match.lastgroup or ""
        value, start, at = match[kind], match.start(kind) - (kind == "string"), match.end()
        line += text.count("\n", counted, start)
        counted = start
        if kind == "string":
            value = _ESCAPE.sub(lambda escape: {'"': '"', "\n": ""}.get(escape[1], escape[0]), value)
        elif kind == "html":
            depth = 0
            for angle in _ANGLE.finditer(text, start):
                depth += 1 if angle[0] == "<" else -1
                if not depth:
                    value, at = Html(text[start + 1 : angle.start()]), angle.end()
                    break
            else:
                raise CausalError("This < is never closed.", Span(text, start, at))
        elif kind == "sign" or (kind == "word" and value.lower() in _KEYWORDS):
            kind = value.lower()
        yield _Token(kind, value, start, line)


class Dot:
    """One graph. Defaults apply to what is first mentioned after them, within their braces."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.nodes: dict[str, Attributes] = {}
        self.lines: dict[str, int] = {}
        self.edges: list[Edge] = []
        self._tokens = _tokens(text)
        self._next = next(self._tokens)
        self._accept("strict")
        if not (self._accept("digraph") or self._accept("graph")):
            raise self._expected("digraph")
        if self._next.kind in _NAMES:
            self._name()
        self._block(_Scope(), 0)
        self._accept(";")
        if self._next.kind:
            raise self._expected("nothing after the graph's closing brace")

    def _error(self, message: str) -> CausalError:
        start = self._next.start
        return CausalError(message, Span(self.text, start, start + len(self._next.value)))

    def _expected(self, what: str) -> CausalError:
        kind = self._next.kind
        if kind == '"':
            return self._error("This quote is never closed.")
        found = repr(clip(self._next.value)) if kind else "the end"
        advice = " Put a name in quotes if it is a keyword or has punctuation." if kind in ("-", *_KEYWORDS) else ""
        return self._error(f"DOT needs {what} here, not {found}.{advice}")

    def _take(self) -> _Token:
        token, self._next = self._next, next(self._tokens)
        return token

    def _accept(self, kind: str) -> bool:
        return self._next.kind == kind and bool(self._take())

    def _name(self, what: str = "a name") -> str:
        if self._next.kind not in _NAMES:
            raise self._expected(what)
        first = self._take()
        parts = [first.value]
        while first.kind == "string" and self._accept("+"):
            if self._next.kind != "string":
                raise self._expected("a quoted string")
            parts.append(self._take().value)
        return "".join(parts) if len(parts) > 1 else first.value

    def _attributes(self, found: Attributes) -> Attributes:
        """Add any lists in square brackets to `found`."""
        while self._accept("["):
            while not self._accept("]"):
                if not (self._accept(",") or self._accept(";")):
                    key = self._name("an attribute or ]")
                    found[key] = self._name("a value") if self._accept("=") else "true"
                    if len(found) > MAX_ATTRIBUTES:
                        raise self._error(f"This is past the limit of {MAX_ATTRIBUTES} attributes.")
        return found

    def _block(self, scope: _Scope, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise self._error(f"Subgraphs are nested past the limit of {MAX_DEPTH}.")
        if not self._accept("{"):
            raise self._expected("{")
        while not self._accept("}"):
            if self._next.kind in ("graph", "node", "edge"):
                kind = self._take().kind
                if self._next.kind != "[":
                    raise self._expected(f"[ after the keyword {kind}")
                self._attributes(scope.defaults.get(kind, {}))
            elif not (self._accept(";") or self._accept(",")):
                self._statement(scope, depth)

    def _statement(self, scope: _Scope, depth: int) -> None:
        braced = self._next.kind not in _NAMES
        groups, arrows = [self._group(scope, depth, first=True)], []
        while self._next.kind == "arrow":
            arrows.append(self._take())
            groups.append(self._group(scope, depth))
        attributes = self._attributes({})
        if not arrows:
            for name in () if braced else groups[0]:
                self.nodes[name].update(attributes)
            if braced and attributes:
                raise self._error("Attributes after braces apply to no node. Put node [...] first inside the braces.")
            return
        attributes = scope.inherited("edge") | attributes
        for arrow, (left, right) in zip(arrows, pairwise(groups), strict=True):
            if len(self.edges) + len(left) * len(right) > MAX_EDGES:
                raise self._error(f"This takes the graph past the limit of {MAX_EDGES:,} edges.")
            self.edges += [Edge(a, arrow.value, b, attributes, arrow.line) for a, b in product(left, right)]

    def _group(self, scope: _Scope, depth: int, *, first: bool = False) -> list[str]:
        """A subgraph's nodes, or names with commas between. None for a setting such as `rankdir=LR`."""
        if self._next.kind in ("subgraph", "{"):
            inner = _Scope(outer=scope)
            if self._accept("subgraph") and self._next.kind in _NAMES:
                inner = scope.named.setdefault(self._name(), inner)
            self._block(inner, depth + 1)
            scope.members.update(inner.members)
            return list(inner.members)
        names: list[str] = []
        while not names or (self._accept(",") and self._next.kind in _NAMES):
            line = self._next.line
            name = self._name("a node or }" if first else "a node")
            if first and not names and self._accept("="):
                self._name("a value")
                if self._next.kind == "arrow":
                    raise self._expected("a node")
                break
            while self._accept(":"):
                self._name("a port")
            if name not in self.nodes:
                self.nodes[name], self.lines[name] = scope.inherited("node"), line
            scope.members[name] = None
            names.append(name)
        return names
