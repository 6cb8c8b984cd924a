"""Values that must be equal because one thing has both."""

from __future__ import annotations

from causalwidgets.expr.scope import Scope
from causalwidgets.variables import Constant, Term


class ClashError(Exception):
    """One term would need two different values, so the event is impossible."""

    def __init__(self, term: Term[int], slots: tuple[int, int]) -> None:
        super().__init__(term, slots)
        self.term = term
        self.slots = slots


class Equalities:
    """Classes of slots that hold one value. A symbol may equal a constant, but not another stated symbol."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.pairs: list[tuple[int, int]] = []  # each slot that was replaced, and what replaced it
        self._classes: dict[int, list[int]] = {}

    def __call__(self, slot: int) -> int:
        """The slot that stands for this one's class: a constant if it has one."""
        return self._classes[slot][0] if slot in self._classes else slot

    def require(self, term: Term[int], a: int, b: int) -> None:
        if self(a) == self(b):
            return
        first, second = sorted((self._classes.get(slot, [slot]) for slot in (a, b)), key=self._vagueness)
        if any(self.scope.same(one, other) is False for one in first for other in second):
            raise ClashError(term, (a, b))
        self.pairs.append((second[0], first[0]))
        self._classes.update(dict.fromkeys(first + second, first + second))

    def _vagueness(self, slots: list[int]) -> int:
        stated = self.scope.stated >> slots[0] & 1
        return 2 - stated - (stated and isinstance(self.scope.value(slots[0]), Constant))
