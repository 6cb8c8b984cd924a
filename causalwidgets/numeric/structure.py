"""The causal diagram of a model. It needs no numpy, since the package names its class of graphs here on import."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import combinations
from typing import ClassVar

from causalwidgets.graph.diagram import Diagram


class Public:
    """The public `Graph` lies in a layer above, so the package hands down the way to make one."""

    graph: ClassVar[Callable[[Diagram], Diagram]]


def diagram_of(inputs: Mapping[str, Sequence[str]], latent: Iterable[str]) -> Diagram:
    """An arrow from each input that is a variable, and a bidirected edge between variables that share noise."""
    directed = []
    fed: dict[str, list[str]] = {}
    for variable, names in inputs.items():
        for name in dict.fromkeys(names):
            if name in inputs:
                directed.append((name, variable))
            else:
                fed.setdefault(name, []).append(variable)
    bidirected = [pair for variables in fed.values() for pair in combinations(variables, 2)]
    return Public.graph(Diagram(directed, bidirected, inputs, latent))
