"""The nodes of a formula.

A node names values by slot (see `scope`), and a set of slots is an integer's bits. A sum rebinds its slots
for its body, so one node can serve both sides of Q / Σ Q. Nodes compare by identity.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_
from typing import ClassVar

from causalwidgets.bits import mask_of
from causalwidgets.variables import Term, subterms

SlotEvent = tuple[Term[int], int]


@dataclass(frozen=True, slots=True, eq=False)
class Leaf:
    free: int  # the slots that the value depends on
    terms: ClassVar[int] = 1  # how many P(...) it has, written out in full
    args: ClassVar[tuple[()]] = ()


@dataclass(frozen=True, slots=True, eq=False)
class Prob(Leaf):
    """P(of | do(do), given)."""

    of: int
    given: int
    do: int


@dataclass(frozen=True, slots=True, eq=False)
class Mean(Leaf):
    """E[variable | do(do), given]."""

    variable: str
    given: int
    do: int


@dataclass(frozen=True, slots=True, eq=False)
class CFactor(Leaf):
    """Q[of]: the distribution of `of` when its other parents, `do`, are set. `label` is the set's name."""

    of: int
    do: int
    label: str


@dataclass(frozen=True, slots=True, eq=False)
class Counterfactual(Leaf):
    """P(of | given), for events in any worlds."""

    of: tuple[SlotEvent, ...]
    given: tuple[SlotEvent, ...]


@dataclass(frozen=True, slots=True, eq=False)
class CounterfactualMean(Leaf):
    """E[term | given], for a term and events in any worlds."""

    term: Term[int]
    given: tuple[SlotEvent, ...]


@dataclass(frozen=True, slots=True, eq=False)
class Amount(Leaf):
    """A slot's value, as a number."""

    slot: int
    terms: ClassVar[int] = 0


@dataclass(frozen=True, slots=True, eq=False)
class Number(Leaf):
    value: int
    terms: ClassVar[int] = 0


@dataclass(frozen=True, slots=True, eq=False)
class Equal(Leaf):
    """1 where two values of one variable are the same, and otherwise 0."""

    slots: tuple[int, int]
    terms: ClassVar[int] = 0


@dataclass(frozen=True, slots=True, eq=False)
class Branch:
    free: int
    terms: int
    args: tuple[Node, ...]


@dataclass(frozen=True, slots=True, eq=False)
class Product(Branch):
    pass


@dataclass(frozen=True, slots=True, eq=False)
class Ratio(Branch):
    """args[0] / args[1]."""


@dataclass(frozen=True, slots=True, eq=False)
class Sum(Branch):
    """args[0], summed over all values of the slots in `over`."""

    over: int


@dataclass(frozen=True, slots=True, eq=False)
class Add(Branch):
    signs: tuple[int, ...]


@dataclass(frozen=True, slots=True, eq=False)
class Named(Branch):
    """args[0], printed as its name."""

    label: str


Node = Leaf | Branch
ZERO, ONE = Number(0, 0), Number(0, 1)


def prob(of: int, given: int = 0, do: int = 0) -> Prob:
    return Prob(of | given | do, of, given, do)


def counterfactual(of: Sequence[SlotEvent], given: Sequence[SlotEvent] = ()) -> Counterfactual:
    return Counterfactual(_slots([], (*of, *given)), tuple(of), tuple(given))


def counterfactual_mean(term: Term[int], given: Sequence[SlotEvent]) -> CounterfactualMean:
    return CounterfactualMean(_slots([term], given), term, tuple(given))


def _slots(terms: list[Term[int]], events: Sequence[SlotEvent]) -> int:
    inner = subterms(terms + [term for term, _ in events])
    return mask_of([to for term in inner for _, to in term.world if isinstance(to, int)] + [s for _, s in events])


def amount(slot: int) -> Amount:
    return Amount(1 << slot, slot)


def add(terms: Sequence[tuple[int, Node]]) -> Node:
    """The sum of the nodes, each with its sign."""
    terms = [(sign, node) for sign, node in terms if node is not ZERO]
    if not terms or (len(terms) == 1 and terms[0][0] > 0):
        return terms[0][1] if terms else ZERO
    signs, args = zip(*terms, strict=True)
    return Add(reduce(or_, (arg.free for arg in args)), sum(arg.terms for arg in args), args, signs)


def equal(a: int, b: int) -> Equal:
    return Equal(1 << a | 1 << b, (a, b))


def product(factors: Iterable[Node]) -> Node:
    args: list[Node] = []
    free = terms = 0
    for factor in factors:
        free |= factor.free
        terms += factor.terms
        if type(factor) is Product:
            args += factor.args
        elif factor is not ONE:
            args.append(factor)
    if len(args) > 1:
        return Product(free, terms, tuple(args))
    return args[0] if args else ONE


def ratio(top: Node, bottom: Node) -> Node:
    return top if bottom is ONE else Ratio(top.free | bottom.free, top.terms + bottom.terms, (top, bottom))


def sum_over(over: int, body: Node) -> Node:
    return Sum(body.free & ~over, body.terms, (body,), over) if over else body


def fraction(node: Node) -> tuple[list[Node], list[Node]]:
    """The factors above and below the line."""
    top: list[Node] = []
    bottom: list[Node] = []
    for factor in _factors(node):
        if type(factor) is Ratio:
            top += _factors(factor.args[0])
            bottom += _factors(factor.args[1])
        else:
            top.append(factor)
    return top, bottom


def _factors(node: Node) -> Sequence[Node]:
    return node.args if type(node) is Product else () if node is ONE else (node,)


def branches(root: Node) -> list[Branch]:
    """The inner nodes under `root`, each once, children before parents."""
    done: dict[Branch, None] = {}
    stack = [root] if isinstance(root, Branch) else []
    while stack:
        node = stack[-1]
        if node in done:
            stack.pop()
        elif pending := [arg for arg in node.args if isinstance(arg, Branch) and arg not in done]:
            stack += reversed(pending)
        else:
            done[stack.pop()] = None
    return list(done)


def leaves(root: Node) -> list[Leaf]:
    """The leaves under `root`. Those of a shared part come once."""
    return [node for node in (root, *(arg for inner in branches(root) for arg in inner.args)) if isinstance(node, Leaf)]
