"""The options on a magic's line."""

from __future__ import annotations

import keyword
import re
from collections.abc import Callable
from typing import NamedTuple

from causalwidgets.derivation.words import listed
from causalwidgets.errors import CausalError, Span
from causalwidgets.identify.answer import METHODS


def is_variable(name: str) -> bool:
    return name.isidentifier() and not keyword.iskeyword(name)


class _Option(NamedTuple):
    needs: str  # what must follow the option, in words
    accepts: Callable[[str], bool]


_VARIABLE = _Option("the name of a Python variable", is_variable)
OPTIONS = {
    "graph": _VARIABLE,
    "data": _VARIABLE,
    "weights": _Option("the name of a column", bool),
    "missing": _Option("drop", ("drop", "raise").__contains__),
    "out": _VARIABLE,
    "method": _Option(listed(METHODS, "or"), METHODS.__contains__),
}
ALL_OPTIONS = listed([f"--{option}" for option in OPTIONS])
# Quoted names and comments are matched too, so that nothing inside them is taken for an option.
_OPTION = re.compile(
    r""" "(?:[^"\\]|\\.)*"? | (?<!\w)'(?:[^'\\]|\\.)*'? | “[^”]*”? | \#.*
    | (?<!\S) (?:--?|[–—]) (?P<option>[A-Za-z][\w-]*)
      (?: (?:\s*=\s*|\s+) (?P<value> "[^"]*" | '[^']*' | [^\s\#–—-]\S* ) )?""",
    re.VERBOSE,
)


def read_options(line: str) -> tuple[dict[str, str], str]:
    """The options on a magic's line, and the line without them."""
    options: dict[str, str] = {}

    def take(match: re.Match[str]) -> str:
        option, value = match["option"], match["value"]
        if option is None:
            return match[0]
        span = Span(line, *match.span())
        if option not in OPTIONS:
            raise CausalError(f"Unknown option. The options are {ALL_OPTIONS}.", span)
        if option in options:
            raise CausalError(f"--{option} is given twice.", span)
        if value is None or not OPTIONS[option].accepts(value):
            raise CausalError(f"--{option} needs {OPTIONS[option].needs} after it.", span)
        options[option] = value[1:-1] if value[0] == value[-1] and value[0] in "\"'" else value
        return ""

    rest = _OPTION.sub(take, line).strip()
    if idle := [option for option in ("weights", "missing") if option in options and "data" not in options]:
        raise CausalError(f"--{idle[0]} is about the data. Name a data frame with --data too.")
    return options, rest
