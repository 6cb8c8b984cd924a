"""A formula: a tree of nodes, and what its slots stand for."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from causalwidgets.expr import latex, text
from causalwidgets.expr.nodes import Node
from causalwidgets.expr.plain import to_plain
from causalwidgets.expr.scope import Scope
from causalwidgets.variables import Term

if TYPE_CHECKING:
    import sympy


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Formula:
    """An immutable expression in probabilities. A part that it repeats is stored once."""

    root: Node
    scope: Scope
    general: bool = False  # every variable takes its own symbol, whatever value the query gives it

    @property
    def terms(self) -> int:
        """How many P(...) the formula has when written out in full."""
        return self.root.terms

    def latex(self) -> str:
        """LaTeX for math mode. It needs amsmath."""
        return latex.equation(self)

    def to_dict(self) -> dict[str, Any]:
        """Plain data: a list of nodes, children before parents."""
        return to_plain(self)

    def to_sympy(self) -> sympy.Expr:
        """A sympy expression. Each distribution is a function, and X runs from 0 to n_X - 1."""
        from causalwidgets.expr.symbolic import to_sympy

        return to_sympy(self.to_dict())

    def __str__(self) -> str:
        return text.equation(self)

    __repr__ = __str__

    def _repr_latex_(self) -> str:
        return f"$\\displaystyle {self.latex()}$"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Formula) and self.to_dict() == other.to_dict()

    def __hash__(self) -> int:
        return hash(self.root.terms)


@dataclass(frozen=True, slots=True, repr=False)
class Notation:
    """A counterfactual term such as Y_x, or some variables with their values, to be printed alone."""

    subject: Term[int] | tuple[int, ...]
    scope: Scope

    def latex(self) -> str:
        return latex.Latex(self.scope).phrase(self.subject)

    def __str__(self) -> str:
        return text.Text(self.scope).phrase(self.subject)

    __repr__ = __str__
