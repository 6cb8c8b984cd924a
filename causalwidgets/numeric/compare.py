"""Whether two formulas have the same value in random models of a graph."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from numbers import Integral

import numpy as np

from causalwidgets.bits import bits
from causalwidgets.errors import CausalError
from causalwidgets.expr.plain import Plain
from causalwidgets.graph.diagram import Diagram
from causalwidgets.graph.projection import project
from causalwidgets.numeric.contraction import OVERHEAD, Tensor, TooLargeError, sizes_of, spend
from causalwidgets.numeric.model import Model
from causalwidgets.numeric.tensors import Label, free_symbols, mentions

MAX_VARIABLES = 200  # in one random model
_SMALL = 12  # a graph of this many nodes is always taken whole
_WIDE, _BUNDLE = 12, 4  # the most parents and confounders of one node, and how many go through one latent node
_OPEN = 256  # the most combinations of the free symbols' values that one model compares
_RELATIVE, _ABSOLUTE = 1e-10, 1e-13  # rounding; the second only where terms can offset each other


@dataclass(frozen=True, slots=True)
class Disagreement:
    """A model, and values of the free symbols, at which two formulas differ. `right` is NaN if it is undefined."""

    model: Model  # of the graph or, if that is large, of the part that the formulas are about
    values: Mapping[str, Label]
    left: float
    right: float


def disagreement(diagram: Diagram, left: Plain, right: Plain, seed: int = 0, models: int = 3) -> Disagreement | None:
    """Where the formulas differ, or None. Raises `CausalError` if they cannot be compared."""
    found = compare(diagram, left, right, seed, models)
    return found if isinstance(found, Disagreement) else None


def compare(diagram: Diagram, left: Plain, right: Plain, seed: int = 0, models: int = 3) -> Disagreement | float:
    """Where the formulas differ, or else the largest gap that rounding left between them.

    They must agree wherever `left` is defined, at all values of the free symbols of either that `distinct` allows.
    Where there are too many combinations, symbols take random values. The first model has the fewest states
    that will do, and the others have more, so that what holds only for binary variables fails.
    """
    check_options(seed, models)
    equation = _Equation(left, right)
    if unknown := [variable for variable in equation.constants if variable not in diagram.whole.index]:
        raise CausalError(f"The graph has no variable {unknown[0]}.")
    if len(equation.constants) > MAX_VARIABLES:
        raise TooLargeError(f"This is about {len(equation.constants):,} variables. The limit is {MAX_VARIABLES}.")
    graphs = [diagram] if len(diagram.nodes) <= _SMALL else _reductions(diagram, list(equation.constants))
    rng = np.random.default_rng(seed)
    gaps: list[float] = []
    for turn in range(models + 10):  # evidence across worlds may be impossible in some models
        found = _try(equation, graphs[turn % len(graphs) :] + graphs[: turn % len(graphs)], rng, spare=turn > 0)
        if isinstance(found, Disagreement):
            return found
        gaps += [] if found is None else [found]
        if len(gaps) == models:
            return max(gaps)
    raise CausalError("The condition has probability 0 in the random models.")


def check_options(seed: object, models: object) -> None:
    for name, value, least in (("seed", seed, 0), ("models", models, 1)):
        if not isinstance(value, Integral) or int(value) < least:
            raise CausalError(f"{name}= takes a whole number from {least} up, not {value!r}.")


class _Equation:
    def __init__(self, left: Plain, right: Plain) -> None:
        self.sides = left, right
        self.free = {symbol: side["symbols"][symbol] for side in self.sides for symbol in free_symbols(side)}
        pairs = [pair for side in self.sides for pair in side.get("distinct", ())]
        self.distinct = [(a, b) for a, b in pairs if a in self.free and b in self.free]
        self.constants: dict[str, dict[Label, None]] = {}  # for every variable that is named
        self.signed = False
        for side in self.sides:
            for variable in side["symbols"].values():
                self.constants.setdefault(variable, {})
            for node in side["nodes"]:
                self.signed |= node["op"] in ("add", "mean", "expectation", "value")
                beside = [side["symbols"][item] for item in node.get("values", ()) if isinstance(item, str)]
                for named, item in mentions(node):
                    for variable in [named] if named else beside:
                        labels = self.constants.setdefault(variable, {})
                        labels.update({item["value"]: None} if isinstance(item, dict) else {})
        self.symbols: dict[str, list[str]] = {variable: [] for variable in self.constants}
        for symbol, variable in self.free.items():
            self.symbols[variable].append(symbol)

    def levels(self, rng: np.random.Generator, spare: bool) -> dict[str, list[Label]]:
        """Enough for each variable's constants and symbols. With `spare`, some have one more."""
        taken = {v: len(labels) + len(self.symbols[v]) for v, labels in self.constants.items()}
        ranked = sorted(taken, key=lambda v: -min(taken[v], 2) - bool(self.constants[v]) - 1.5 * rng.random())
        larger = ranked[:4] if spare else []
        return {
            v: state_labels(list(labels), max(2, len(labels), len(self.symbols[v])) + (v in larger))
            for v, labels in self.constants.items()
        }

    def test(self, model: Model, rng: np.random.Generator, cells: int) -> Disagreement | float | None:
        """None where the left side is nowhere defined."""
        fixed: dict[str, Label] = {}
        for variable in sorted(self.symbols, key=lambda v: -len(self.symbols[v]) - len(self.constants[v])):
            symbols, labels = self.symbols[variable], model.levels[variable]
            if (needed := len(labels) ** len(symbols)) <= cells:
                cells //= needed
            else:
                fixed.update(zip(symbols, (labels[state] for state in rng.permutation(len(labels))), strict=False))
        try:
            with np.errstate(under="raise"):
                tensors = [model.evaluate(side, fixed) for side in self.sides]
        except FloatingPointError:
            raise TooLargeError("The probabilities are too small for floating-point numbers.") from None
        sizes = sizes_of(tensors)
        axes = tuple(sizes)
        left, right = np.broadcast_arrays(*(tensor.along(axes).astype(float) for tensor in tensors))
        allowed = ~np.isnan(left)
        for a, b in self.distinct:
            if a in sizes:
                allowed = allowed & Tensor((a, b), ~np.eye(sizes[a], dtype=bool)).along(axes)
        if not allowed.any():
            return None
        gaps = np.where(allowed, np.nan_to_num(abs(left - right), nan=np.inf), 0)
        scale = max([1, *(abs(x) for labels in model.levels.values() for x in labels if not isinstance(x, str))])
        wrong = gaps > _RELATIVE * abs(left) + _ABSOLUTE * scale * self.signed
        if not wrong.any():
            return float(gaps.max())
        worst = np.unravel_index(np.argmax(np.where(wrong, gaps, 0)), gaps.shape)
        values = fixed | {axis: model.levels[self.free[axis]][state] for axis, state in zip(axes, worst, strict=True)}
        return Disagreement(model, {s: values[s] for s in self.free}, float(left[worst]), float(right[worst]))


def _try(
    equation: _Equation, graphs: Sequence[Diagram], rng: np.random.Generator, spare: bool
) -> Disagreement | float | None:
    """The test in one random model: the first of the graphs, and then the most states and values, that fits."""
    refusals = []
    for graph in graphs:
        for more, cells in _efforts(equation, spare):
            spend(OVERHEAD * (4 * len(graph.nodes) + sum(len(side["nodes"]) for side in equation.sides)))
            try:
                model = Model.random(graph, int(rng.integers(2**32)), levels=equation.levels(rng, more))
                return equation.test(model, rng, cells)
            except TooLargeError as error:
                refusals.append(error.message)
    raise TooLargeError(refusals[-1])


def _efforts(equation: _Equation, spare: bool) -> Iterator[tuple[bool, int]]:
    if len(equation.constants) <= _SMALL:
        yield spare, _OPEN
    yield False, 1


def state_labels(constants: list[Label], size: int) -> list[Label]:
    """Levels that include the constants. A constant that is the number of a state names that state."""
    others = [label for label in constants if label not in range(size)]
    names = dict(zip([state for state in range(size) if state not in constants], others, strict=False))
    return [names.get(state, state) for state in range(size)]


def _reductions(diagram: Diagram, variables: list[str]) -> list[Diagram]:
    """Smaller graphs with the same laws for the variables: their ancestors, and the projection on them alone.

    In the second, a long path is one arrow, so that what it carries does not fade below rounding.
    """
    whole = diagram.whole
    named = whole.mask(variables)
    ancestors = whole.ancestors(named)
    graphs = []
    for keep in dict.fromkeys((ancestors, named)):
        if keep.bit_count() <= MAX_VARIABLES:
            graph = whole if keep == ancestors else project(whole, keep)
            directed, bidirected = (
                [(other, whole.names[node]) for node in bits(keep) for other in whole.named(links[node] & keep)]
                for links in (graph.parents, graph.siblings)
            )
            graphs.append(_narrowed(Diagram(directed, bidirected, whole.named(keep))))
    return graphs


def _narrowed(diagram: Diagram) -> Diagram:
    """The same graph once latent nodes are projected out, where a node's many causes reach it through a few."""
    directed, bidirected = ([list(edge) for edge in edges] for edges in (diagram.directed, diagram.bidirected))
    heads: dict[str, list[tuple[list[str], int]]] = {node: [] for node in diagram.nodes}  # the arrowheads at each
    for edges, ends in ((directed, [1]), (bidirected, [0, 1])):
        for edge, end in product(edges, ends):
            heads[edge[end]].append((edge, end))
    latent: list[str] = []
    for node, causes in heads.items():
        while len(causes) > _WIDE:
            latent.append(f"{node} ({len(latent)})")
            while latent[-1] in heads:
                latent[-1] += "'"
            for edge, end in causes[:_BUNDLE]:
                edge[end] = latent[-1]
            directed.append([latent[-1], node])
            causes[:] = [*causes[_BUNDLE:], (directed[-1], 1)]
    return Diagram(((a, b) for a, b in directed), ((a, b) for a, b in bidirected), diagram.nodes, latent)
