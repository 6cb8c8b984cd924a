"""The LaTeX of a label as runs of text, for a format that sets no mathematics."""

from __future__ import annotations

import re
from typing import NamedTuple

from causalwidgets.expr.typeset import SIGNS
from causalwidgets.graph.layout.shapes import FONT_SIZE, text_width

_SIGNS = {command.strip("{}") if len(command) > 2 else command: sign for sign, command in SIGNS.items()}
_SIGNS |= {r"\ldots": "…", "'": "′", "-": "−"}
_TOKEN = re.compile(r"\\(?:math|text)(it|rm)\{([^{}]*)\}|_\{|\\[A-Za-z]+|\\.|.", re.DOTALL)
_SCALES = (1, 0.72, 0.58)


class Run(NamedTuple):
    text: str
    italic: bool
    depth: int  # of subscripts

    @property
    def scale(self) -> float:
        return _SCALES[min(self.depth, 2)]


def runs(tex: str) -> list[Run]:
    r"""Reads what the printers write for names, values and counterfactual terms.

    >>> [tuple(run) for run in runs(r"Y_{\mathit{age}{=}1}")]
    [('Y', True, 0), ('age', True, 1), ('=1', False, 1)]
    """
    found: list[Run] = []
    depths = [0]
    for match in _TOKEN.finditer(tex):
        token = match[0]
        if token in ("{", "_{"):
            depths.append(depths[-1] + (token == "_{"))
        elif token == "}":
            depths.pop()
        else:
            text = match[2] if match[1] else _SIGNS.get(token, token.removeprefix("\\"))
            run = Run(text, match[1] == "it" if match[1] else text.isalpha(), depths[-1])
            if found and found[-1][1:] == run[1:]:
                run = run._replace(text=found.pop().text + text)
            found.append(run)
    return found


def width(tex: str, size: float) -> float:
    return sum(text_width(run.text) * run.scale for run in runs(tex)) * size / FONT_SIZE
