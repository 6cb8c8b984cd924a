"""From an edge list to an effect's formula in LaTeX, beside pyAgrum and y0."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from math import log

import causalwidgets as cw
from benchmarks import report
from benchmarks.families import Case
from benchmarks.harness import Figures, Measurement, measure
from benchmarks.options import Options

Tool = Callable[[Case], str | None]  # None where it finds no formula
_GROWTH = 20, 50, 100, 200


class NoFormulaError(Exception):
    """Every case has a formula, so a tool that finds none gets no time."""


def _causalwidgets(case: Case) -> str | None:
    formula = cw.identify(cw.Graph(case.directed, case.bidirected), case.effect).formula
    return formula.latex() if formula else None


def _peers() -> dict[str, Tool]:
    import pyagrum
    from pyagrum.causal_model import CausalImpact, CausalModel
    from y0.algorithm.identify import identify_outcomes
    from y0.dsl import Variable
    from y0.graph import NxMixedGraph

    def with_pyagrum(case: Case) -> str | None:
        dag = pyagrum.DAG()
        numbers = {name: dag.addNode() for name in case.nodes}
        for name, number in numbers.items():
            dag.setName(number, name)
        for cause, effect in case.directed:
            dag.addArc(numbers[cause], numbers[effect])
        latents = [(f"latent{i}", list(pair)) for i, pair in enumerate(case.bidirected)]
        model = CausalModel(dag, latents, True)  # keeps an arrow between two nodes that share a latent cause
        impact = CausalImpact(model, on={case.outcome}, doing=set(case.treatments))
        return impact.toLatex() if impact.isIdentified() else None

    def with_y0(case: Case) -> str | None:
        graph = NxMixedGraph.from_str_edges(directed=case.directed, undirected=case.bidirected)
        found = identify_outcomes(graph, set(map(Variable, case.treatments)), Variable(case.outcome))
        return None if found is None else str(found.to_latex())

    return {"pyAgrum": with_pyagrum, "y0": with_y0}


def _solve(tool: Tool, case: Case) -> Figures:
    latex = tool(case)
    if latex is None:
        raise NoFormulaError
    return {"characters": len(latex)}


def tables(options: Options) -> Iterator[str]:
    peers = _peers() if options.peers else {}
    tools = {"causalwidgets": _causalwidgets, **peers}
    yield report.setting(*tools)
    lengths = []

    def rows() -> Iterator[list[str]]:
        too_slow = set()
        for family, size, case in options.cases():
            found = []
            for name, tool in tools.items():
                skipped = (family, name) in too_slow
                found.append(
                    Measurement(failure="not run") if skipped else measure(_solve, tool, case, limits=options.limits)
                )
                if found[-1].exceeded:
                    too_slow.add((family, name))
            head = [f"`{family}`", f"{size:,}"]
            lengths.append([*head, *(report.figure(each, "characters") for each in found)])
            yield [*head, *map(report.milliseconds, found), *(report.ratio(each, found[0]) for each in found[1:])]

    header = ["Family", "Nodes", *tools]
    yield report.table("Edge list to LaTeX, in ms", [*header, *(f"{name} ÷ causalwidgets" for name in peers)], rows())
    yield report.table("Characters of LaTeX", header, lengths)
    if "napkins" in options.families:
        yield report.table("Growth on `napkins`", ["Nodes", "ms", "Characters", "Exponent of time"], _growth(options))


def _growth(options: Options) -> Iterator[list[str]]:
    """With the k for which time has grown as size to the power k, since the first size."""
    cases = (Case.of(options.families["napkins"], size) for size in _GROWTH)
    runs = [measure(_solve, _causalwidgets, case, limits=options.limits) for case in cases]
    for size, found in zip(_GROWTH, runs, strict=True):
        exponent = "–"
        if size > _GROWTH[0] and not (found.failure or runs[0].failure):
            exponent = f"{log(found.figures['seconds'] / runs[0].figures['seconds'], size / _GROWTH[0]):.1f}"
        yield [str(size), report.milliseconds(found), report.figure(found, "characters"), exponent]
