"""What the slots of a formula stand for."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from causalwidgets.bits import bits
from causalwidgets.errors import CausalError
from causalwidgets.variables import Symbol, Value


class Scope:
    """A slot is one value of one variable. Slot i is variable i's first, and further ones follow the variables'.

    So where each variable takes one value, as in any causal effect, a set of slots is a set of nodes.
    A first slot has the value that the query states for it. Where it has none, or a sum rebinds it, it is
    the variable's own symbol. Slots are only ever added.
    """

    def __init__(self, names: Sequence[str], symbols: Mapping[str, str], stated: Iterable[tuple[int, Value]]) -> None:
        self.names = names
        self.first = (1 << len(names)) - 1  # all the first slots
        self.values: dict[int, Value] = {}
        self.stated = 0  # the slots that the query gives
        self.treated = 0  # the variables that the query sets, which a condition lists first
        self._symbols = symbols
        self._further: list[int] = []  # the variable of each further slot
        self._slots: dict[tuple[int, Value], int] = {}
        others = []
        for pair in stated:
            variable, value = pair
            if type(value) is Symbol and value.name == symbols[names[variable]]:
                self._slots[pair] = variable
                self.values[variable] = value
                self.stated |= 1 << variable
            else:
                others.append(pair)
        for pair in others:
            if pair not in self._slots:
                slot = self._slots[pair] = self._add(*pair)
                self.stated |= 1 << slot
        if any(type(value) is Symbol for _, value in others):
            self._check_symbols()

    def _check_symbols(self) -> None:
        owners = {symbol: name for name, symbol in self._symbols.items()}
        for variable, value in self._slots:
            name = self.names[variable]
            if type(value) is Symbol and owners.setdefault(value.name, name) != name:
                raise CausalError(f"{value.name} stands for a value of {owners[value.name]}, so {name} needs another.")

    def _add(self, variable: int, value: Value) -> int:
        if variable in self.values:
            return self._add_further(variable, value)
        self.values[variable] = value
        return variable

    def _add_further(self, variable: int, value: Value) -> int:
        slot = len(self.names) + len(self._further)
        self._further.append(variable)
        self.values[slot] = value
        return slot

    def slot(self, variable: int, value: Value) -> int:
        """The slot of a value that the query states."""
        return self._slots[variable, value]

    def index(self, variable: int, busy: int) -> int:
        """A slot to sum the variable over, which the query does not state and which is not in `busy`."""
        if not (self.stated | busy) >> variable & 1:
            return variable
        own = [slot for slot, owner in enumerate(self._further, len(self.names)) if owner == variable]
        for slot in own:
            if not (self.stated | busy) >> slot & 1:
                return slot
        taken = {self.value(slot) for slot in (variable, *own)}
        name = self.symbol(variable) + "'"
        while Symbol(name) in taken or self.knows(name):
            name += "'"
        return self._add_further(variable, Symbol(name))

    def variable(self, slot: int) -> int:
        return slot if slot < len(self.names) else self._further[slot - len(self.names)]

    def variables(self, slots: int) -> int:
        if slots <= self.first:
            return slots
        found = slots & self.first
        for further in bits(slots >> len(self.names)):
            found |= 1 << self._further[further]
        return found

    def further(self, slots: int) -> dict[int, int]:
        """Those of the slots that are not their variable's first, by variable."""
        return {self.variable(slot): slot for slot in bits(slots & ~self.first)}

    def select(self, slots: int, variables: int) -> int:
        """Those of the slots that belong to the variables."""
        found = slots & variables & self.first
        if slots > self.first:
            for slot in bits(slots & ~self.first):
                found |= (variables >> self.variable(slot) & 1) << slot
        return found

    def name(self, slot: int) -> str:
        return self.names[self.variable(slot)]

    def value(self, slot: int, rebound: bool = False) -> Value:
        if slot in self.values and not (rebound and slot < len(self.names)):
            return self.values[slot]
        return Symbol(self._symbols[self.names[slot]])

    def symbol(self, slot: int) -> str:
        """The name of a slot as the index of a sum."""
        if slot < len(self.names):
            return self._symbols[self.names[slot]]
        value = self.values[slot]
        return value.name if type(value) is Symbol else self._symbols[self.name(slot)]

    def knows(self, name: str) -> bool:
        """Whether a variable has this name or this symbol."""
        return name in self._symbols or name in self._own_symbols

    @cached_property
    def _own_symbols(self) -> frozenset[str]:
        return frozenset(self._symbols.values())

    def same(self, a: int, b: int) -> bool | None:
        """Whether two slots of one variable hold the same value. None where that depends on a symbol."""
        if a == b:
            return True
        known = self.stated >> a & self.stated >> b & 1 and type(self.values[a]) is type(self.values[b])
        return False if known else None
