"""The causal diagram of a model."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations

from causalwidgets.graph.diagram import Diagram, Public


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
