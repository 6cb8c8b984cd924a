"""What printing a formula takes in any notation: naming the indices of sums, brackets, and breaking lines."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from causalwidgets.bits import bits
from causalwidgets.expr.nodes import (
    Add,
    Amount,
    CFactor,
    Counterfactual,
    CounterfactualMean,
    Equal,
    Mean,
    Named,
    Node,
    Number,
    Prob,
    Product,
    Ratio,
    SlotEvent,
    Sum,
)
from causalwidgets.expr.parts import named_parts
from causalwidgets.expr.scope import Scope
from causalwidgets.variables import Constant, Symbol, Term

if TYPE_CHECKING:
    from causalwidgets.expr.formula import Formula

WIDTH = 80  # characters on a line
_TERM = 2000  # the longest inner term that is printed; repeated ones could otherwise grow exponentially
Row = tuple[str, str]  # what stands before a line's point of alignment, and after it


class Printer(ABC):
    """Prints one equation. A subclass gives the signs of its notation."""

    bar: str
    do: str
    equals: str
    space: str  # between factors
    times: str  # starts a line that goes on with a product
    brackets: str
    fraction: str
    sum: str
    part: str
    indicator: str
    where: str
    mean: str
    ellipsis: str

    @abstractmethod
    def name(self, name: str) -> str: ...

    @abstractmethod
    def constant(self, constant: Constant) -> str: ...

    @abstractmethod
    def upright(self, text: str) -> str: ...

    @abstractmethod
    def world(self, variable: str, settings: str) -> str: ...

    @abstractmethod
    def width(self, printed: str) -> int: ...

    @abstractmethod
    def join(self, rows: list[Row]) -> str: ...

    def set_name(self, label: str) -> str:
        return self.name(label)

    def mark(self, variable: str, printed: str) -> str:
        return printed

    def link(self, subject: Node | Term[int] | int, printed: str) -> str:
        """What a reader can point at: a term of a formula, a counterfactual term, or a slot."""
        return printed

    def indices(self, names: list[str]) -> str:
        """What stands under a sum."""
        return ", ".join(names)

    def side(self, node: Node, printed: str) -> str:
        """One side of a fraction."""
        return printed

    def __init__(self, scope: Scope, formulas: Sequence[Formula] = ()) -> None:
        self.formulas = formulas
        self.scope = scope
        self.parts: dict[Node, int] = {}
        self._labels: dict[int, str] = {}  # each slot as printed at this point
        self._indices: dict[int, str] = {}  # the names that the enclosing sums gave their slots
        self._taken: set[str] = set()
        self._general = False

    def equation(self) -> str:
        """The formulas joined by equals signs, then the definitions of their named parts."""
        free = 0
        for formula in self.formulas:
            free |= formula.root.free
            for part in named_parts(formula.root):
                self.parts.setdefault(part, len(self.parts) + 1)
        general = self.formulas[0].general
        self._open(free if general else free | self.scope.stated, general)
        rows = self._rows([self._pieces(formula.root) for formula in self.formulas])
        for position, part in enumerate(reversed(self.parts)):
            self._open(part.free, general=True)
            (head, first), *rest = self._rows([self._pieces(part), self._spelt(part)], aligned=True)
            rows += [(head if position else self.where + head, first), *rest]
        return self.join(rows)

    def phrase(self, subject: Term[int] | Sequence[int]) -> str:
        """A term, or some variables with their values, for use outside an equation."""
        if isinstance(subject, Term):
            return self.link(subject, self.term(subject))
        return self._each(subject, lambda slot: self.link(slot, self._label(slot)))

    def _each(self, slots: Sequence[int], spell: Callable[[int], str]) -> str:
        return ", ".join(map(spell, slots))

    def _open(self, fixed: int, general: bool) -> None:
        self._general = general
        self._labels = {}
        values = (self.scope.value(slot, general) for slot in bits(fixed))
        self._taken = {value.name for value in values if type(value) is Symbol}

    def _rows(self, sides: list[list[str]], aligned: bool = False) -> list[Row]:
        """Lay out a = b = c: on one line where it fits, and otherwise with each later side on lines of its own."""
        whole = [self.space.join(side) for side in sides]
        if len(sides) == 1:
            lines = self._lines(sides[0]) if len(whole[0]) > WIDTH else whole
            return [("", line) for line in lines]
        if not (aligned or self.parts) and self.width(" = ".join(whole[1:])) <= WIDTH:
            return [("", " = ".join(whole))]
        wide = self.width(whole[0]) > WIDTH // 2
        rows = [("", line) for line in self._lines(sides[0])] if wide else []
        for side in sides[1:]:
            first, *rest = self._lines(side)
            rows += [("" if rows else whole[0], "= " + first), *(("", line) for line in rest)]
        return rows

    def _lines(self, pieces: list[str]) -> list[str]:
        lines: list[list[str]] = [[]]
        used = 0
        for piece in pieces:
            width = self.width(piece)
            if used and used + width > WIDTH:
                lines.append([piece if piece.startswith(("+ ", "- ")) else self.times + piece])
                used = width
            else:
                lines[-1].append(piece)
                used += width
        return [self.space.join(line) for line in lines]

    def _print(self, node: Node) -> str:
        return self.space.join(self._pieces(node))

    def _pieces(self, node: Node) -> list[str]:
        """The node in print, in the pieces between which a line may break."""
        if node in self.parts:
            name = self.part % self.parts[node]
            return [self.link(node, f"{name}({self._list(node.free)})" if node.free else name)]
        return self._spelt(node)

    def _spelt(self, node: Node) -> list[str]:
        if type(node) is Product:
            pieces = []
            for factor in node.args[:-1]:
                if type(factor) is Prob:
                    pieces.append(self.link(factor, self._prob(factor)))
                elif type(factor) in (Sum, Add) and factor not in self.parts:
                    pieces.append(self.brackets % self._print(factor))  # a sum reaches to the end of its product
                else:
                    pieces.append(self._print(factor))
            return pieces + self._operand(node.args[-1])
        if type(node) is Sum:
            return self._sum(node)
        if type(node) is Add:
            pieces = []
            for sign, arg in zip(node.signs, node.args, strict=True):
                first, *rest = self._operand(arg)
                pieces += [("- " if sign < 0 else "+ " if pieces else "") + first, *rest]
            return pieces
        if type(node) is Ratio:
            return [self.fraction % tuple(self.side(arg, self._print(arg)) for arg in node.args)]
        return [self.link(node, self._leaf(node))]

    def _operand(self, node: Node) -> list[str]:
        return (
            [self.brackets % self._print(node)] if type(node) is Add and node not in self.parts else self._pieces(node)
        )

    def _sum(self, node: Sum) -> list[str]:
        labels, indices, taken = self._labels, self._indices, self._taken
        self._labels, self._indices, self._taken = dict(labels), dict(indices), set(taken)
        names = []
        for slot in bits(node.over):
            name = self.scope.symbol(slot)
            while name in self._taken:
                name += "'"
            self._taken.add(name)
            self._indices[slot] = name
            self._labels[slot] = self.mark(self.scope.name(slot), self.name(name))
            names.append(self.link(slot, self._labels[slot]))
        pieces = self._operand(node.args[0])
        self._labels, self._indices, self._taken = labels, indices, taken
        pieces[0] = self.sum % self.indices(names) + pieces[0]
        return pieces

    def _leaf(self, node: Node) -> str:
        match node:
            case Prob():
                return self._prob(node)
            case CFactor():
                return f"Q[{self.set_name(node.label)}]"
            case Counterfactual():
                return self._conditional("P(%s)", self._events(node.of), self._events(node.given))
            case Mean():
                return self._conditional(self.mean, self.name(node.variable), self._conditions(node.given, node.do))
            case CounterfactualMean():
                return self._conditional(self.mean, self.term(node.term), self._events(node.given))
            case Amount():
                return self._value(node.slot)
            case Named():
                return self.upright(node.label)
            case Number():
                return str(node.value)
            case Equal():
                return self.indicator % " = ".join(map(self._value, node.slots))
        raise TypeError(type(node).__name__)

    def _prob(self, node: Prob) -> str:
        return self._conditional("P(%s)", self._list(node.of), self._conditions(node.given, node.do))

    def _conditional(self, form: str, of: str, given: str) -> str:
        return form % (of + self.bar + given if given else of)

    def _conditions(self, given: int, do: int) -> str:
        treated = self.scope.select(given, self.scope.treated)
        listed = self._list(given) if treated in (0, given) else f"{self._list(treated)}, {self._list(given ^ treated)}"
        if not do:
            return listed
        return self.do % self._list(do) + (", " + listed if listed else "")

    def _list(self, slots: int) -> str:
        labels = self._labels
        return ", ".join([labels.get(slot) or self._label(slot) for slot in bits(slots)])

    def _label(self, slot: int) -> str:
        """A variable with its value: X=1, or just x where the symbol shows whose value it is."""
        if slot not in self._labels:
            variable, value = self.scope.name(slot), self.scope.value(slot, self._general)
            if type(value) is Symbol and value.name.startswith(variable.lower()):
                label = self.name(value.name)
            else:
                label = self.name(variable) + self.equals + self._value(slot)
            self._labels[slot] = self.mark(variable, label)
        return self._labels[slot]

    def _value(self, slot: int) -> str:
        if slot in self._indices:
            return self.name(self._indices[slot])
        value = self.scope.value(slot, self._general)
        return self.name(value.name) if isinstance(value, Symbol) else self.constant(value)

    def _events(self, events: Sequence[SlotEvent]) -> str:
        return ", ".join(
            self.term(term) + self.equals + self._value(slot) if term.world else self._label(slot)
            for term, slot in events
        )

    def term(self, term: Term[int]) -> str:
        printed: dict[Term[int], str] = {}

        def spell(term: Term[int]) -> str:
            if term not in printed:
                name = self.name(term.variable)
                settings = [self._label(to) if isinstance(to, int) else inner(to) for _, to in term.world]
                printed[term] = self.world(name, ", ".join(settings)) if settings else name
            return printed[term]

        def inner(term: Term[int]) -> str:
            name, spelt = self.name(term.variable), spell(term)
            return self.nested(name, spelt if len(spelt) <= _TERM else self.world(name, self.ellipsis))

        return spell(term)

    def nested(self, variable: str, term: str) -> str:
        """A variable set to a term."""
        return variable + self.equals + term
