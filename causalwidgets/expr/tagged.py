r"""LaTeX for the card, in which `\htmlData` ties parts of a formula to the drawing.

`set=1` marks what belongs to a step's second set. `nodes=0-2 5` marks a term with the numbers of its variables.
`responses=2.7` adds that it is about variable 2 in one world, which is the answer's counterfactual term number 7.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby

from causalwidgets.bits import bits
from causalwidgets.expr.formula import Formula
from causalwidgets.expr.latex import Latex
from causalwidgets.expr.nodes import CFactor, Counterfactual, CounterfactualMean, Mean, Named, Node, leaves
from causalwidgets.expr.scope import Scope
from causalwidgets.expr.typeset import name_latex
from causalwidgets.variables import Term, subterms

_TAG = re.compile(r"\\htmlData\{[^}]*\}")
Sets = Mapping[str, Sequence[str]]


class Links:
    """The numbers that one output gives its nodes and its counterfactual terms."""

    def __init__(self, nodes: Sequence[str]) -> None:
        self.index = {name: number for number, name in enumerate(nodes)}
        self._terms: dict[Term[int], int] = {}

    def tag(self, printed: str, variables: Iterable[str], terms: Sequence[Term[int]] = ()) -> str:
        r"""
        >>> print(Links("ABCDE").tag("P", "EABC"))
        \htmlData{nodes=0-2 4}{P}
        """
        numbers = sorted({self.index[name] for name in variables})
        if not numbers:
            return printed
        runs = ([number for _, number in run] for _, run in groupby(enumerate(numbers), lambda at: at[1] - at[0]))
        data = "nodes=" + " ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)
        if terms:
            data += ",responses=" + " ".join(
                f"{self.index[term.variable]}.{self._terms.setdefault(term, len(self._terms))}" for term in terms
            )
        return f"\\htmlData{{{data}}}{{{printed}}}"


def untagged_length(printed: str) -> int:
    bare, tags = _TAG.subn("", printed)
    return len(bare) - len("{}") * tags


class Tagged(Latex):
    """Tags each term with its nodes. Of sets, it tags the names where the equation has any, or else the members."""

    def __init__(self, scope: Scope, formulas: Sequence[Formula] = (), *, links: Links, sets: Sets) -> None:
        super().__init__(scope, formulas)
        self._links = links
        self._sets = {label: position for position, label in enumerate(sets)}
        self._members: dict[str, int] = {}
        if sets and not any(isinstance(leaf, CFactor) for formula in formulas for leaf in leaves(formula.root)):
            self._members = {name: self._sets[label] for label in reversed(list(sets)) for name in sets[label]}

    def set_name(self, label: str) -> str:
        return _coloured(self._sets.get(label), name_latex(label))

    def mark(self, variable: str, printed: str) -> str:
        return _coloured(self._members.get(variable), printed)

    def link(self, subject: Node | Term[int] | int, printed: str) -> str:
        slots, named, terms = 0, [], []
        parts = leaves(subject.args[0]) if isinstance(subject, Named) else [subject]
        for part in parts:
            if isinstance(part, int):
                slots |= 1 << part
            elif isinstance(part, Term):
                terms.append(part)
            else:
                slots |= part.of if isinstance(part, CFactor) else part.free
            if isinstance(part, Mean):
                named.append(part.variable)
            elif isinstance(part, Counterfactual):
                terms += [term for term, _ in part.of + part.given]
            elif isinstance(part, CounterfactualMean):
                terms += [part.term, *(term for term, _ in part.given)]
        for term in subterms(terms):
            named += [term.variable, *(variable for variable, _ in term.world)]
        return self._links.tag(printed, [*named, *map(self.scope.name, bits(slots))], terms)

    def width(self, printed: str) -> int:
        return super().width(_TAG.sub("", printed))


def _coloured(position: int | None, printed: str) -> str:
    return printed if position is None else f"\\htmlData{{set={position}}}{{{printed}}}"
