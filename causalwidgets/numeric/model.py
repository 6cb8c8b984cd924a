"""A discrete structural causal model, in which any query has an exact value."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from graphlib import CycleError as GraphCycleError
from graphlib import TopologicalSorter
from typing import TYPE_CHECKING, Any, Self

from causalwidgets.errors import CausalError, CycleError
from causalwidgets.expr.formula import Formula
from causalwidgets.expr.plain import Plain
from causalwidgets.graph.diagram import Diagram
from causalwidgets.numeric import model_frames, model_storage
from causalwidgets.numeric.contraction import Array, Tensor
from causalwidgets.numeric.functions import tabulate
from causalwidgets.numeric.model_frames import Experiment
from causalwidgets.numeric.model_parts import by_name, read_levels, read_mechanism, read_names, read_noise, read_size
from causalwidgets.numeric.model_report import model_report
from causalwidgets.numeric.random_models import noise_name, random_parts
from causalwidgets.numeric.structure import diagram_of
from causalwidgets.numeric.tensors import Label, Levels, evaluate, mentions
from causalwidgets.numeric.worlds import Mechanism, Worlds
from causalwidgets.report.blocks import Report
from causalwidgets.report.printing import Reported
from causalwidgets.syntax.cell import read_diagram

if TYPE_CHECKING:
    import pandas as pd

__all__ = ["Model", "noise_name"]


class Model(Reported):
    """Variables with states 0, 1, ..., each a function of other variables and of independent noise.

    `noise` gives each noise variable's probabilities: floats, or fractions or sympy expressions for exact results.
    A mechanism has `inputs` and a `table` of states, with an axis for each input. `levels` may give states other
    names, such as "placebo" and "drug", which queries then use. Variables in `latent` are left out of the data.

    >>> from fractions import Fraction
    >>> coin = Model({"X": 2}, {"U": [Fraction(1, 3), Fraction(2, 3)]}, {"X": {"inputs": ["U"], "table": [1, 0]}})
    >>> coin.value("E[X]")
    Fraction(1, 3)
    """

    sizes: dict[str, int]
    noise: dict[str, Array]
    mechanisms: dict[str, Mechanism]
    levels: dict[str, tuple[Label, ...]]
    noise_levels: dict[str, tuple[Label, ...]]
    latent: tuple[str, ...]

    def __init__(
        self,
        sizes: Mapping[str, int],
        noise: Mapping[str, Sequence[Any] | Array],
        mechanisms: Mapping[str, Mapping[str, Any]],
        levels: Levels | None = None,
        latent: Iterable[str] = (),
    ) -> None:
        self.sizes = {variable: read_size(variable, size) for variable, size in by_name("sizes", sizes).items()}
        self.noise = {name: read_noise(name, weights) for name, weights in by_name("noise", noise).items()}
        self.latent = tuple(dict.fromkeys(read_names("latent", latent)))
        if both := [name for name in noise if name in sizes]:
            raise CausalError(f"{both[0]} is both a variable and noise.")
        named = read_levels(levels)
        variables = (*by_name("mechanisms", mechanisms), *(name for name in named if name not in noise))
        if unknown := [name for name in variables if name not in sizes]:
            raise CausalError(f"The model gives no size for {unknown[0]}.")
        if unknown := [name for name in self.latent if name not in sizes]:
            raise CausalError(f"The model has no variable {unknown[0]} to be latent.")
        states = self.sizes | {name: len(weights) for name, weights in self.noise.items()}
        self.mechanisms = {variable: read_mechanism(variable, mechanisms.get(variable), states) for variable in sizes}
        try:
            TopologicalSorter({variable: rule.inputs for variable, rule in self.mechanisms.items()}).prepare()
        except GraphCycleError as error:
            raise CycleError(error.args[1][:-1]) from None
        for name, labels in named.items():
            if not len(labels) == len(set(labels)) == states[name]:
                raise CausalError(f"{name} needs {states[name]} different levels, one for each state.")
        self.levels = {name: named.get(name) or tuple(range(states[name])) for name in sizes}
        self.noise_levels = {name: named.get(name) or tuple(range(states[name])) for name in noise}

    @classmethod
    def from_functions(
        cls,
        functions: Mapping[str, Callable[..., Any]],
        noise: Mapping[str, Sequence[Any] | Mapping[Any, Any]] | None = None,
        *,
        inputs: Mapping[str, Sequence[str]] | None = None,
        levels: Levels | None = None,
        latent: Iterable[str] = (),
    ) -> Self:
        """A model with a function for each variable, whose parameters name its inputs unless `inputs` lists them.

        Noise is a list of the probabilities of 0, 1, ..., or a dictionary of each value's probability.
        A variable's levels are the values that its function can return, sorted, unless `levels` lists them.

        >>> noise = {"U": [0.5, 0.5], "E": {0: 0.75, 1: 0.25}}
        >>> Model.from_functions({"X": lambda U: U, "Y": lambda X, E: X ^ E}, noise).value("ATE(X -> Y)")
        0.5
        """
        parts = tabulate(functions, {} if noise is None else noise, {} if inputs is None else inputs, levels)
        return cls(*parts, latent)

    @classmethod
    def random(
        cls, graph: Diagram | str, seed: int = 0, sizes: int | Mapping[str, int] = 2, levels: Levels | None = None
    ) -> Self:
        """A model of the graph in which every variable can take every state, whatever its causes are.

        A variable has a state for each of its `levels`, or else as many as `sizes` says, or else two.
        Latent nodes have mechanisms like any other, and each bidirected edge is a binary noise variable.
        The longer the graph's paths, the less noise there is, so that an effect still shows at their far end.
        """
        if not isinstance(graph, Diagram | str):
            raise CausalError(f"The graph must be a Graph or text, not {type(graph).__name__}.")
        diagram = read_diagram(graph) if isinstance(graph, str) else graph
        return cls(*random_parts(diagram, seed, sizes, levels), diagram.latent)

    @classmethod
    def from_dict(cls, plain: Plain) -> Self:
        """The model that `to_dict` stored."""
        return cls(*model_storage.read(plain), plain.get("latent", ()))

    def to_dict(self) -> Plain:
        """Plain data for JSON. `noise` holds floats, and `exact` any fractions and expressions that they stand for."""
        return model_storage.write(self)

    @cached_property
    def graph(self) -> Diagram:
        """The model's `Graph`: an arrow for each input, and a bidirected edge wherever noise is shared."""
        return diagram_of({variable: rule.inputs for variable, rule in self.mechanisms.items()}, self.latent)

    def value(self, query: str | Formula, at: Mapping[str, Label] | None = None) -> Any:
        """The true value of a query, such as "P(Y[X=1]=1 | X=0)", or of a result's formula.

        It is a float, a fraction or a sympy expression, as the noise is. Where there are symbols that `at` gives
        no value, it is a data frame with a column for each of them and one named "value".
        """
        return model_frames.value(self, query, {} if at is None else at)

    def sample(self, n: int, do: Experiment = None, seed: int | None = None) -> pd.DataFrame:
        """`n` simulated rows. `do="Z"` or `do=["Z", "W"]` randomises those variables, and `do={"Z": 1}` fixes one."""
        return model_frames.sample(self, n, do, seed)

    def distribution(
        self,
        variables: str | Iterable[str] | None = None,
        *,
        do: Experiment = None,
        weights: str = "weight",
        exact: bool = False,
    ) -> pd.DataFrame:
        """The table that `sample` draws from, or its margin over some variables and those in `do`.

        The column `weights` holds each row's probability. Fractions stay fractions there only with `exact=True`.
        """
        return model_frames.distribution(self, variables, do, weights, exact)

    def evaluate(self, formula: Formula | Plain, at: Mapping[str, Label] | None = None) -> Tensor:
        """A formula's value, with an axis for each free symbol that `at` gives no value. NaN is undefined."""
        plain = formula.to_dict() if isinstance(formula, Formula) else formula
        named = [variable for node in plain["nodes"] for variable, _ in mentions(node) if variable]
        if unknown := [variable for variable in (*named, *plain["symbols"].values()) if variable not in self.sizes]:
            raise CausalError(f"The model has no variable {unknown[0]}.")
        return evaluate(plain, Worlds(self.mechanisms, self.noise, self.levels).table, self.levels, at)

    def report(self) -> Report:
        return model_report(self)

    def _key(self) -> tuple[object, ...]:
        noise = {name: weights.tolist() for name, weights in self.noise.items()}
        mechanisms = {variable: (rule.inputs, rule.table.tolist()) for variable, rule in self.mechanisms.items()}
        return self.levels, self.noise_levels, set(self.latent), noise, mechanisms

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Model) and self._key() == other._key()
