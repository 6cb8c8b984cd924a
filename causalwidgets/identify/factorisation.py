"""A probability as sums of products of c-factors: where the theories of effects and of counterfactuals meet."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from causalwidgets.expr.nodes import Node
from causalwidgets.graph.admg import ADMG
from causalwidgets.identify.cfactors import CFactors, Descent
from causalwidgets.identify.sources import Available, Stuck, choose_source
from causalwidgets.simplify.algebra import Algebra
from causalwidgets.simplify.compact import compact


class Factor(NamedTuple):
    """Q[component], at the values in `slots` where they are not the variables' first."""

    component: int
    slots: Mapping[int, int]


class Side(NamedTuple):
    """The product of the factors, summed over the slots in `over`."""

    over: int
    factors: tuple[Factor, ...]


NO_SIDE = Side(0, ())


class Factorisation(NamedTuple):
    top: Side
    bottom: Side = NO_SIDE


def find_descents(graph: ADMG, factorisation: Factorisation, available: Available) -> dict[int, Descent] | Stuck:
    """How to reach each c-factor. This decides identifiability, on the graph alone."""
    found: dict[int, Descent] = {}
    for component, _ in factorisation.top.factors + factorisation.bottom.factors:
        if component not in found:
            descent = choose_source(graph, component, available)
            if isinstance(descent, Stuck):
                return descent
            found[component] = descent
    return found


@dataclass(frozen=True, slots=True)
class Assembly:
    """A formula made from a factorisation, with all that a derivation needs to retrace it."""

    algebra: Algebra
    factorisation: Factorisation
    descents: Mapping[int, Descent]
    cfactors: CFactors
    rewrites: slice  # those made after the c-factors were known
    node: Node


def assemble(algebra: Algebra, factorisation: Factorisation, descents: Mapping[int, Descent]) -> Assembly:
    cfactors = CFactors(algebra)
    nodes = {component: cfactors.compute(descent) for component, descent in descents.items()}
    start = len(algebra.log)

    def side(over: int, factors: tuple[Factor, ...]) -> Node:
        return algebra.total(over, algebra.quotient([algebra.rename(nodes[c], slots) for c, slots in factors]))

    node = side(*factorisation.top)
    if factorisation.bottom.factors:
        node = algebra.quotient([node], [side(*factorisation.bottom)])
    node = compact(algebra, node)
    return Assembly(algebra, factorisation, descents, cfactors, slice(start, len(algebra.log)), node)
