"""Mathematics for an output: whole where it can be read, and otherwise with dots in place of most of it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple, TypeVar

from causalwidgets.bits import bits
from causalwidgets.expr import latex, text
from causalwidgets.expr.formula import Formula, Notation
from causalwidgets.expr.nodes import ONE, Add, Branch, Counterfactual, Named, Node, Product, SlotEvent
from causalwidgets.expr.printer import Printer
from causalwidgets.expr.tagged import Links, Sets, Tagged, untagged_length
from causalwidgets.render.stacking import Stacking
from causalwidgets.variables import Term

T = TypeVar("T")
LONGEST = 12_000  # characters in an equation
_LONGEST_PHRASE = 600  # and in a term that stands in a sentence or a drawing
_ITEMS = 4  # a longer list keeps its first two items and its last
_NODES = 14  # about how many are kept of each side
_GAP = Named(0, 0, (ONE,), "…")
_Maker = Callable[..., Printer]


class Printed(NamedTuple):
    text: str
    whole: bool


def equation_latex(*sides: Formula | None, links: Links | None = None, sets: Sets | None = None) -> Printed:
    """With `links` it is tagged for the card, and `sets` are coloured."""
    return fitted(sides, *_latex_printers(links, sets), LONGEST)


def equation_text(*sides: Formula | None) -> Printed:
    return fitted(sides, text.Text, _Text, LONGEST)


def phrase_latex(phrase: Formula | Notation, links: Links | None = None) -> str:
    return fitted_phrase(phrase, *_latex_printers(links, None))


def phrase_text(phrase: Formula | Notation) -> str:
    return fitted_phrase(phrase, text.Text, _Text)


def ends(items: Sequence[T], gap: T) -> list[T]:
    """
    >>> "".join(ends("abcd", "…")), "".join(ends("abcde", "…"))
    ('abcd', 'ab…e')
    """
    return [*items] if len(items) <= _ITEMS else [items[0], items[1], gap, items[-1]]


class _Card(Tagged, Stacking):
    """What the card typesets."""


def _latex_printers(links: Links | None, sets: Sets | None) -> tuple[_Maker, _Maker]:
    if links is None:
        return Stacking, _Latex
    return partial(_Card, links=links, sets=sets or {}), partial(_Tagged, links=links, sets={})


def fitted_phrase(phrase: Formula | Notation, full: _Maker, short: _Maker) -> str:
    if isinstance(phrase, Formula):
        return fitted([phrase], full, short, _LONGEST_PHRASE).text
    whole = full(phrase.scope).phrase(phrase.subject)
    return whole if untagged_length(whole) <= _LONGEST_PHRASE else short(phrase.scope).phrase(phrase.subject)


def fitted(sides: Sequence[Formula | None], full: _Maker, short: _Maker, room: int) -> Printed:
    formulas = [side for side in sides if side is not None]
    if _might_fit([formula.root for formula in formulas], room):
        whole = full(formulas[0].scope, formulas).equation()
        if len(whole) <= room or untagged_length(whole) <= room:
            return Printed(whole, True)
    pruned = [replace(formula, root=_prune(formula.root, _NODES)) for formula in formulas]
    return Printed(short(formulas[0].scope, pruned).equation(), False)


def _might_fit(stack: list[Node], room: int) -> bool:
    """Counts symbols, which spares printing a formula that is far too long."""
    seen = set()
    while stack and room >= 0:
        node = stack.pop()
        if node not in seen:
            seen.add(node)
            room -= 1 + node.free.bit_count()
            if isinstance(node, Counterfactual):
                room -= sum(len(term.world) for term, _ in node.of + node.given)
            stack += () if isinstance(node, Named) else node.args
    return room >= 0


def _prune(node: Node, room: int) -> Node:
    """The top of a tree. Its leaves share the room, and each level takes some, so the recursion is shallow."""
    if not isinstance(node, Branch) or isinstance(node, Named):
        return node
    if room <= 1:
        return _GAP
    if isinstance(node, Add):
        node = replace(node, signs=tuple(ends(node.signs, 1)))
    args = ends(node.args, _GAP)
    inner = sum(isinstance(arg, Branch) and arg is not _GAP for arg in args)
    kept = tuple(_prune(arg, (room - 1) // (inner or 1)) for arg in args)
    if isinstance(node, Product) and all(arg is _GAP for arg in kept):
        return _GAP
    # With no terms to its name, the printer writes it out and names none of its parts.
    return replace(node, terms=0, args=kept)


class Short(Printer):
    """Prints only the ends of each long list."""

    def _ends(self, items: Sequence[T], spell: Callable[[T], str]) -> str:
        places = ends(range(len(items)), None)
        return ", ".join(self.ellipsis if place is None else spell(items[place]) for place in places)

    def indices(self, names: list[str]) -> str:
        return self._ends(names, str)

    def _each(self, slots: Sequence[int], spell: Callable[[int], str]) -> str:
        return self._ends(slots, spell)

    def term(self, term: Term[int]) -> str:
        def setting(to: int | Term[int]) -> str:
            if isinstance(to, int):
                return self._label(to)
            name = self.name(to.variable)
            return self.nested(name, self.world(name, self.ellipsis) if to.world else name)

        name = self.name(term.variable)
        return self.world(name, self._ends([to for _, to in term.world], setting)) if term.world else name

    def _list(self, slots: int) -> str:
        return self._ends(bits(slots), self._label)

    def _events(self, events: Sequence[SlotEvent]) -> str:
        spell = super()._events
        return self._ends(events, lambda event: spell([event]))

    def _leaf(self, node: Node) -> str:
        return self.ellipsis if node is _GAP else super()._leaf(node)


class _Latex(Short, latex.Latex):
    pass


class _Tagged(Short, Tagged):
    pass


class _Text(Short, text.Text):
    pass
