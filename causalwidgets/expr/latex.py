"""Formulas as LaTeX."""

from __future__ import annotations

from math import ceil, sqrt
from typing import TYPE_CHECKING

from causalwidgets.expr.printer import Printer, Row
from causalwidgets.expr.typeset import name_latex, text_latex
from causalwidgets.variables import Constant

if TYPE_CHECKING:
    from causalwidgets.expr.formula import Formula

_INDICES = 24  # characters under a sum before they stack


def equation(*sides: Formula | None) -> str:
    """The sides joined by equals signs."""
    formulas = [side for side in sides if side is not None]
    return Latex(formulas[0].scope, formulas).equation()


class Latex(Printer):
    bar = r" \mid "
    do = r"\mathrm{do}(%s)"
    equals = "{=}"
    space = r"\, "
    times = r"\quad \times "
    brackets = r"\Bigl[%s\Bigr]"
    fraction = r"\frac{%s}{%s}"
    sum = r"\sum_{%s} "
    part = "Q_{%d}"
    indicator = r"\mathbf{1}[%s]"
    where = r"\text{where}\quad "
    mean = r"\mathrm{E}[%s]"
    ellipsis = r"\ldots"

    def upright(self, text: str) -> str:
        return text_latex(text, "rm")

    def indices(self, names: list[str]) -> str:
        listed = super().indices(names)
        rows = min(len(names), ceil(sqrt(self.width(listed) / _INDICES)))
        if rows < 2:
            return listed
        each = ceil(len(names) / rows)
        lines = (", ".join(names[start : start + each]) for start in range(0, len(names), each))
        return r"\substack{" + r", \\ ".join(lines) + "}"

    def nested(self, variable: str, term: str) -> str:
        return super().nested(variable, term) if term == variable else term

    def name(self, name: str) -> str:
        # X1 and X_1 look alike as subscripts, so where a graph has both the second is spelt out.
        return name_latex(name, "_" not in name or not self.scope.knows(name.rstrip("'").replace("_", "")))

    def constant(self, constant: Constant) -> str:
        value = constant.value
        return text_latex(value, "rm") if isinstance(value, str) else f"{{{value}}}" if value < 0 else str(value)

    def world(self, variable: str, settings: str) -> str:
        return f"{variable if len(variable) == 1 else '{' + variable + '}'}_{{{settings}}}"

    def width(self, printed: str) -> int:
        return max(1, len(printed) - 5 * printed.count("\\") - 2 * printed.count("{") - printed.count("_"))

    def join(self, rows: list[Row]) -> str:
        if len(rows) == 1:
            return " ".join(rows[0]).lstrip()
        lines = " \\\\\n".join(f"{head} &{rest}".lstrip() for head, rest in rows)
        return f"\\begin{{aligned}}\n{lines}\n\\end{{aligned}}"
