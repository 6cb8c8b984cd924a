"""Named graphs, and one small data set. Each has its description as its docstring: try `cw.examples.napkin?`.

The numbered figures are those whose edges the papers' text fixes. They are from Tian and Pearl, "On the Identification
of Causal Effects", and from Correa, Lee and Bareinboim, "Nested Counterfactual Identification from Arbitrary Surrogate
Experiments".

>>> front_door
Graph.parse('X -> M; M -> Y; X <-> Y')
"""

from __future__ import annotations

from typing import Any

from causalwidgets.api import Graph


def _graph(source: str, description: str) -> Graph:
    graph = Graph.parse(source)
    graph.__doc__ = description
    return graph


back_door = _graph("Z -> X -> Y; Z -> Y", "A measured common cause of the treatment and the outcome.")
front_door = _graph("X -> M -> Y; X <-> Y", "A hidden common cause, and a mediator that it does not reach.")
napkin = _graph("W -> Z -> X -> Y; X <-> W <-> Y", "Neither a back door nor a front door, yet a formula: a ratio.")
bow = _graph("X -> Y; X <-> Y", "The smallest graph in which an effect is not identifiable.")
instrument = _graph("Z -> X -> Y; X <-> Y", "Z moves Y only through X, which bounds the effect of X.")
mediation = _graph("X -> M -> Y; X -> Y", "A direct and an indirect path, with no confounding.")
recanting_witness = _graph(
    "X -> L -> M -> Y; X -> {M Y}; L -> Y",
    "L is on a direct and an indirect path, so the natural effects via M are not identifiable.",
)

tian_pearl_1 = _graph("X -> Z -> Y; X <-> Y", "Tian and Pearl, Figure 1: the front door.")
tian_pearl_3 = _graph(
    "X -> Z1 -> Z2 -> Y; {X Z1} -> Y; X <-> Z2; Z1 <-> Y",
    "Tian and Pearl, Figure 3: X has confounded children, but none in its own c-component.",
)
tian_pearl_4 = _graph(
    "X1 -> X2 -> X3 -> X4 -> Y; X1 <-> X3 <-> Y; X2 <-> X4",
    "Tian and Pearl, Figure 4: two c-components that alternate along a chain.",
)
tian_pearl_5 = _graph(
    "X -> Y; X <-> Z <-> Y",
    "Tian and Pearl, Figure 5: the effects of X on Y and on Z are identifiable, and the joint effect is not.",
)
tian_pearl_6 = _graph(
    "W1 -> W2 -> X -> Z -> Y; X <-> W1 <-> Z",
    "Tian and Pearl, Figure 6(a): an identifiable effect that their Theorem 4 misses.",
)
tian_pearl_18 = _graph(
    "X -> Y; X <-> Z1 <-> Z2 <-> Y",
    "Tian and Pearl, Figure 18 with k = 2: a longer bidirected path from X to its child.",
)

correa_4a = _graph(
    "Z -> {X Y}; X -> W -> Y; X -> Y",
    "Correa, Lee and Bareinboim, Figure 4(a): mediation with a measured confounder.",
)
correa_4b = _graph(f"{correa_4a}; Z <-> Y", "Correa, Lee and Bareinboim, Figure 4(b): as 4(a), with Z <-> Y.")
correa_4c = _graph(f"{correa_4a}; X <-> W", "Correa, Lee and Bareinboim, Figure 4(c): as 4(a), with X <-> W.")
correa_5a = _graph(
    "X -> Z -> Y; X -> Y; X <-> Z",
    "Correa, Lee and Bareinboim, Figure 5(a): a natural direct effect that needs an experiment on X.",
)

nhefs = _graph(
    "{sex race age education smokeintensity smokeyrs exercise active wt71} -> {qsmk wt82_71}; qsmk -> wt82_71; "
    "latent background; background -> {sex race age education smokeintensity smokeyrs exercise active wt71}",
    "Quitting smoking (qsmk) and weight gain (wt82_71) in NHEFS. A latent background relates the nine covariates.",
)


def vitamin_a() -> Any:
    """The counts of a trial of vitamin A for children in northern Sumatra, as a pandas frame for `instrument`.

    Z is 1 if the child's village was assigned vitamin A, X if the child received it, and Y if the child survived.
    `n` counts the children. From Sommer and Zeger, "On Estimating Efficacy from Clinical Trials", Statistics in
    Medicine 10 (1991).
    """
    import pandas as pd

    rows = [(0, 0, 0, 74), (0, 0, 1, 11514), (1, 0, 0, 34), (1, 0, 1, 2385), (1, 1, 0, 12), (1, 1, 1, 9663)]
    frame = pd.DataFrame(rows, columns=["Z", "X", "Y", "n"])
    frame.attrs["credit"] = "Sommer and Zeger, On Estimating Efficacy from Clinical Trials (1991)"
    return frame


def __dir__() -> list[str]:
    """The examples alone, without what this module imports."""
    return [*(name for name, value in globals().items() if isinstance(value, Graph)), "vitamin_a"]
