"""Formulas at the frequencies in the data."""

from __future__ import annotations

from collections.abc import Mapping

from causalwidgets.expr.plain import Plain
from causalwidgets.numeric.contraction import Tensor, divide
from causalwidgets.numeric.data import Source, Tallies
from causalwidgets.numeric.tensors import amounts, evaluate, index, select


def plug_in(plain: Plain, tallies: Tallies, sources: Mapping[frozenset[str], Source]) -> Tensor:
    """The formula's value, which is NaN where it needs an empty stratum. `sources` has one for each set in a do()."""
    levels = tallies.levels

    def leaf(node: Plain) -> Tensor:
        conditions = node["given"] | node["do"]
        outcomes = list(node["of"]) if node["op"] == "p" else [node["variable"]]
        names = [*conditions, *outcomes]
        counts = tallies.sources[sources[frozenset(node["do"])]].table(names)
        totals = counts.sum(tuple(range(len(conditions), len(names))))
        given = [index(name, item, levels) for name, item in conditions.items()]
        if node["op"] == "p":
            top = select(counts, given + [index(name, item, levels) for name, item in node["of"].items()])
        else:
            top = select(counts @ amounts(outcomes[0], levels[outcomes[0]]), given)
        return divide(top, select(totals, given))

    return evaluate(plain, leaf, levels)
