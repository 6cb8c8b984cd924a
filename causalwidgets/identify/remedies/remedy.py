"""A remedy, and the list of them that a result gives."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, Literal, NamedTuple, TypeVar, overload

from causalwidgets.expr.formula import Formula
from causalwidgets.identify.answer import Answer
from causalwidgets.report.blocks import Block, Report, Table
from causalwidgets.report.printing import Reported

G = TypeVar("G")
Kind = Literal["observations", "experiment", "measure", "assume"]


class Link(NamedTuple):
    """An edge as it was typed."""

    a: str
    b: str
    bidirected: bool


@dataclass(frozen=True, slots=True, repr=False, eq=False)
class Remedy(Generic[G]):
    """A change that makes the query identifiable. One that combines kinds has the last of them, in `Kind`'s order."""

    kind: Kind
    description: str
    cost: float
    graph: G
    available: str  # as `identify` takes it
    answer: Answer  # under the change
    formula: Formula
    nodes: tuple[str, ...]  # the variables that it is about
    dropped: tuple[Link, ...]

    def __repr__(self) -> str:
        return f"<Remedy: {self.description}>"


class Remedies(Reported, Sequence[Remedy[G]]):
    """Alternatives, cheapest first. `notes` say what cannot help."""

    def __init__(self, found: Sequence[Remedy[G]], notes: Sequence[str] = (), needed: bool = True) -> None:
        self._found = tuple(found)
        self.notes = tuple(notes)
        self.needed = needed

    @overload
    def __getitem__(self, index: int) -> Remedy[G]: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Remedy[G]]: ...
    def __getitem__(self, index: int | slice) -> Remedy[G] | Sequence[Remedy[G]]:
        return self._found[index]

    def __len__(self) -> int:
        return len(self._found)

    def report(self) -> Report:
        if not self.needed:
            return Report("No remedy is needed.", "The query is already identifiable.")
        if not self:
            return Report("No remedy was found.", "", self.notes)
        table = Table("", ("Remedy", "Cost"), [(remedy.description, f"{remedy.cost:g}") for remedy in self])
        blocks: list[Block] = [*self.notes, table]
        if len(self) == 1:
            return Report("One remedy.", "It makes the query identifiable.", blocks)
        return Report(f"{len(self)} remedies.", "Any one of them makes the query identifiable.", blocks)
