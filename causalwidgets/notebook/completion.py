"""Tab completion inside the magics."""

from __future__ import annotations

import re
from collections.abc import Iterable

from IPython.core.completer import CompletionContext, SimpleCompletion, SimpleMatcherResult, context_matcher
from IPython.core.interactiveshell import InteractiveShell

from causalwidgets.api import Graph
from causalwidgets.errors import CausalError
from causalwidgets.expr.text import name_text
from causalwidgets.graph.diagram import Diagram
from causalwidgets.identify.answer import METHODS
from causalwidgets.notebook.cells import Namespace, Source
from causalwidgets.notebook.options import OPTIONS
from causalwidgets.syntax.tokens import END, Tokens, is_name, is_quoted
from causalwidgets.syntax.unfinished import choices

_IDENTIFIER = "causalwidgets"
_LINE_MAGIC = re.compile(r"\s*(?:[\w.]+\s*=\s*)?%identify(?=\s)")
_OPTION = r"(?<!\S)(?:--|[–—])"
_GIVEN = re.compile(rf"{_OPTION}(\w+)(?:\s*=\s*|\s+)([^\s#-]\S*)")
_TYPING_OPTION = re.compile(rf"(?:{_OPTION}\w*|(?<!\S)-)$")
_TYPING_VALUE = re.compile(rf"{_OPTION}(\w+)(?:\s*=\s*|\s+)(\S*)$")

Found = tuple[str, list[SimpleCompletion]]  # the text before the cursor that is replaced, and what may replace it


def register(ipython: InteractiveShell) -> None:
    @context_matcher(identifier=_IDENTIFIER, priority=100)  # type: ignore[untyped-decorator]
    def match(context: CompletionContext) -> SimpleMatcherResult:
        lines = context.full_text.split("\n")
        cursor = sum(len(line) + 1 for line in lines[: context.cursor_line]) + context.cursor_position
        found = _complete(context.full_text, cursor, ipython.user_ns)
        if found is None:
            return {"completions": []}
        typed, completions = found
        # IPython suppresses other matches only for a matcher that has some, so the typed text stands for none.
        completions = completions or [SimpleCompletion(typed, type="text")]
        return {"completions": completions, "matched_fragment": typed, "suppress": True, "ordered": True}

    matchers = ipython.Completer.custom_matchers
    matchers[:] = [*(old for old in matchers if getattr(old, "matcher_identifier", None) != _IDENTIFIER), match]


def _complete(text: str, cursor: int, namespace: Namespace) -> Found | None:
    """None where the cursor is not in one of the magics."""
    line_start = text.rfind("\n", 0, cursor) + 1
    before, after = text[line_start:cursor], text[cursor:].partition("\n")[0]
    if re.search(r"\\\w+$", before[-40:]):
        return None  # IPython turns \alpha into a letter
    try:
        if source := Source.split(text):
            body = len(text) - len(source.body)
            if cursor > body:
                base = _base(source.line, namespace)
                return _in_statements(text[body:cursor], text[cursor:], base, queries=source.magic == "identify")
            if cursor <= body - len(source.line):
                return None
            if source.magic == "graph":
                typed = before.rsplit(None, 1)[-1] if before[-1].strip() else ""
                return typed, _starting(typed, _values("graph", namespace), "instance")
            return _in_options(before, after, namespace) or ("", _options("", before + after))
        if magic := _LINE_MAGIC.match(before):
            before = before[magic.end() :]
            base = _base(before + after, namespace)
            return _in_options(before, after, namespace) or _in_statements(
                _GIVEN.sub("", before), _GIVEN.sub("", after), base, queries=True
            )
    except CausalError:  # the text is past a limit
        return "", []
    return None


def _in_options(before: str, after: str, namespace: Namespace) -> Found | None:
    if typing := _TYPING_OPTION.search(before):
        return typing[0], _options(typing[0], before[: typing.start()] + after)
    if typing := _TYPING_VALUE.search(before):
        return typing[2], _starting(typing[2], _values(typing[1], namespace), "instance")
    return ("", []) if before[-1].strip() and before.lstrip().startswith("%%") else None


def _options(typed: str, line: str) -> list[SimpleCompletion]:
    given = dict(_GIVEN.findall(line))
    unused = (f"--{option}" for option in OPTIONS if option not in given)
    return _starting(re.sub("[–—]", "--", typed), unused, "param")


def _values(option: str, namespace: Namespace) -> Iterable[str]:
    if option == "method":
        return METHODS
    if option == "missing":
        return ["drop"]
    # Only types are asked, so that no code of the user's objects runs.
    types = {name: type(value) for name, value in namespace.items() if not name.startswith("_")}
    if option == "graph":
        return sorted(name for name, kind in types.items() if issubclass(kind, Graph))
    if option == "data":
        return sorted(name for name, kind in types.items() if hasattr(kind, "columns"))
    return ()


def _base(line: str, namespace: Namespace) -> Diagram:
    graph = namespace.get(dict(_GIVEN.findall(line)).get("graph", ""))
    return graph if isinstance(graph, Graph) else Diagram()


def _in_statements(before: str, after: str, base: Diagram, *, queries: bool) -> Found:
    line = before.rpartition("\n")[2]
    tokens = Tokens(line)
    count = tokens.items.index(END)
    start, end = tokens.offsets()[count - 1] if count else (0, 0)
    if "#" in line[end:]:
        return "", []
    typed = line[start:] if end == len(line) and is_name(tokens.items[count - 1]) else ""
    quoted = is_quoted(typed)
    closed = typed.startswith('"') and after.startswith('"')  # by the editor, as the quote was opened
    variables, keywords = choices(before.removesuffix(typed), after[closed:], base, queries=queries)
    wanted = typed[quoted:].casefold()
    names = [name_text(name) for name in variables if name.casefold().startswith(wanted)]
    if closed:
        names = [name.removesuffix('"') if is_quoted(name) else f'"{name}' for name in names]
    return typed, _starting("", names, "instance") + _starting(typed, keywords, "keyword")


def _starting(typed: str, words: Iterable[str], kind: str) -> list[SimpleCompletion]:
    return [SimpleCompletion(word, type=kind) for word in words if word.casefold().startswith(typed.casefold())]
