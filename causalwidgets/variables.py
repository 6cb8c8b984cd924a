"""The values that variables take, and variables under interventions."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Generic, TypeVar


@dataclass(frozen=True, slots=True)
class Symbol:
    """An unspecified value, such as x or x'. Two symbols of one variable stand for different values."""

    name: str


@dataclass(frozen=True, slots=True)
class Constant:
    """A stated value, such as 1 or "drug"."""

    value: int | float | str


Value = Symbol | Constant
V = TypeVar("V")


@dataclass(frozen=True, slots=True, eq=False)
class Term(Generic[V]):
    """A variable in the world where others are set, each to a value or to a term: Y[X=1, M=M[X=0]]."""

    variable: str
    world: tuple[tuple[str, V | Term[V]], ...] = ()
    _hash: int = field(init=False, repr=False)

    def __post_init__(self) -> None:
        # Kept, so that a sub-term used many times is hashed once.
        object.__setattr__(self, "_hash", hash((self.variable, self.world)))

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        """Compares each pair of sub-terms once, however often they recur."""
        pending: list[tuple[object, object]] = [(self, other)]
        compared: set[tuple[int, int]] = set()
        while pending:
            a, b = pending.pop()
            if not (isinstance(a, Term) and isinstance(b, Term)):
                if isinstance(a, Term) or isinstance(b, Term) or a != b:
                    return False
            elif a is not b and (id(a), id(b)) not in compared:
                if a._hash != b._hash or a.variable != b.variable or len(a.world) != len(b.world):
                    return False
                compared.add((id(a), id(b)))
                pending += (
                    pair
                    for ours, theirs in zip(a.world, b.world, strict=True)
                    for pair in zip(ours, theirs, strict=True)
                )
        return True


def subterms(terms: Iterable[Term[V]]) -> list[Term[V]]:
    """The terms and all those nested in them, each once."""
    found = list(dict.fromkeys(terms))
    seen = set(found)
    for term in found:
        for _, to in term.world:
            if isinstance(to, Term) and to not in seen:
                seen.add(to)
                found.append(to)
    return found


def symbol_names(variables: Iterable[str]) -> dict[str, str]:
    """Each variable's own symbol: its name in lower case, with a suffix where two would collide.

    >>> symbol_names(["X", "Age", "age"])
    {'X': 'x', 'Age': 'age', 'age': 'age_2'}
    """
    names = {variable: variable.lower() for variable in variables}
    taken = set(names.values())
    if len(taken) < len(names):
        used: set[str] = set()
        for variable in sorted(names):
            name = stem = names[variable]
            suffix = 1
            while name in used or (suffix > 1 and name in taken):
                suffix += 1
                name = f"{stem}_{suffix}"
            names[variable] = name
            used.add(name)
    return names
