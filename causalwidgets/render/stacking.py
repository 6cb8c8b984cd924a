"""LaTeX in which what is too wide inside brackets or a fraction is broken into lines too."""

from __future__ import annotations

from causalwidgets.expr.latex import Latex
from causalwidgets.expr.nodes import Node


class Stacking(Latex):
    def equation(self) -> str:
        tex = super().equation()
        return tex.replace(r"\Bigl[", r"\left[").replace(r"\Bigr]", r"\right]") if r"\begin{array}" in tex else tex

    def _print(self, node: Node) -> str:
        pieces = self._pieces(node)
        return stacked(self._lines(pieces), "c") if pieces[1:] else pieces[0]


def stacked(lines: list[str], anchor: str) -> str:
    """Only a stack that is anchored at its centre, "c", can be set by KaTeX."""
    if not lines[1:]:
        return lines[0]
    rows = r" \\ ".join(r"\displaystyle " + "{}" * line.startswith(("+", "-")) + line for line in lines)
    columns = "{l}" if anchor == "c" else f"[{anchor}]{{@{{}}l@{{}}}}"
    return rf"\begin{{array}}{columns}{rows}\end{{array}}"
