"""Questions about a graph that is already built, beside networkx and pgmpy."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from math import inf

import causalwidgets as cw
from benchmarks import report
from benchmarks.families import Case
from benchmarks.harness import Measurement, measure
from benchmarks.options import Options

Calls = dict[str, Callable[[], object]]
_SECONDS = 2.0  # the most for one run
_COMPARED = {
    "separated": "Separation, given every other one of the outcome's parents",
    "adjustment_sets": "A minimal adjustment set",
    "check_adjustment": "Checking the treatment's parents as an adjustment set",
    "ancestors": "The outcome's ancestors",
    "implications": "An independence for each pair that can be separated",
}


def _asked(case: Case) -> tuple[str, str, list[str], list[str]]:
    """The first treatment, the outcome, a set to condition on and a set to adjust for."""
    x, y = case.treatments[0], case.outcome
    return x, y, [a for a, b in case.directed if b == y and a != x][1::2], [a for a, b in case.directed if b == x]


def _causalwidgets(case: Case) -> Calls:
    graph = cw.Graph(case.directed, case.bidirected)
    x, y, given, parents = _asked(case)
    return {
        "separated": lambda: bool(graph.separated(x, y, given)),
        "adjustment_sets": lambda: next(iter(graph.adjustment_sets(x, y)), None),
        "check_adjustment": lambda: bool(graph.check_adjustment(x, y, parents)),
        "ancestors": lambda: list(graph.ancestors(y)),
        "implications": lambda: list(graph.implications()),
        "optimal_adjustment_set": lambda: graph.optimal_adjustment_set(x, y).optimal,
        "front_door_sets": lambda: next(iter(graph.front_door_sets(x, y)), None),
        "instruments": lambda: next(iter(graph.instruments(x, y)), None),
        "c_components": lambda: list(graph.c_components()),
    }


def _with_latents(case: Case) -> list[tuple[str, str]]:
    return case.directed + [(f"latent{i}", end) for i, pair in enumerate(case.bidirected) for end in pair]


def _networkx(case: Case) -> Calls:
    import networkx as nx

    graph = nx.DiGraph(_with_latents(case))
    x, y, given, parents = _asked(case)
    cut = graph.copy()
    cut.remove_edges_from(list(graph.out_edges(x)))
    allowed = set(case.nodes) - nx.descendants(graph, x) - {x, y}
    return {
        "separated": lambda: nx.is_d_separator(graph, x, y, set(given)),
        "adjustment_sets": lambda: nx.find_minimal_d_separator(cut, x, y, restricted=allowed),
        "check_adjustment": lambda: nx.is_d_separator(cut, x, y, set(parents)),
        "ancestors": lambda: nx.ancestors(graph, y),
    }


def _pgmpy(case: Case) -> Calls:
    from pgmpy.base import DAG

    edges = _with_latents(case)
    latents = {cause for cause, _ in edges}.difference(case.nodes)
    x, y, given, parents = _asked(case)
    graph, cut = DAG(), DAG()
    for each in (graph, cut):
        each.add_edges_from(edges)  # the constructor's search for cycles takes many seconds
        each.latents = latents
    cut.remove_edges_from(list(graph.out_edges(x)))
    return {
        "separated": lambda: graph.is_dconnected(x, y, given),
        "adjustment_sets": lambda: cut.minimal_dseparator(x, y),
        "check_adjustment": lambda: cut.is_dconnected(x, y, parents),
        "ancestors": lambda: graph.get_ancestors(y),
        "implications": graph.get_independencies,
    }


def _run(call: Callable[[], object]) -> None:
    call()


def _seconds(found: Measurement) -> float:
    return found.figures.get("seconds", found.exceeded or inf)


def tables(options: Options) -> Iterator[str]:
    size = max(options.sizes)
    timed = partial(measure, _run, limits=replace(options.limits, seconds=min(options.limits.seconds, _SECONDS)))
    cases = {f"`{name}`": Case.of(family, size) for name, family in options.families.items()}
    ours = {name: _causalwidgets(case) for name, case in cases.items()}
    builders = {"networkx": _networkx, "pgmpy": _pgmpy} if options.peers else {}
    peers = {peer: {name: build(case) for name, case in cases.items()} for peer, build in builders.items()}
    first = next(iter(cases))

    def row(name: str, question: str, rivals: list[str]) -> list[str]:
        own, others = timed(ours[name][question]), [timed(peers[peer][name][question]) for peer in rivals]
        lead = report.ratio(min(others, key=_seconds), own) if others else "–"
        return [name, *map(report.milliseconds, [own, *others]), lead]

    yield report.setting("causalwidgets", *peers)
    for question, title in _COMPARED.items():
        rivals = [peer for peer in peers if question in peers[peer][first]]
        header = ["Family", "causalwidgets", *rivals, "Faster peer ÷ causalwidgets"]
        yield report.table(f"{title}, at {size:,} nodes, in ms", header, (row(n, question, rivals) for n in cases))
    rest = [question for question in ours[first] if question not in _COMPARED]
    rows = ([name, *(report.milliseconds(timed(calls[each])) for each in rest)] for name, calls in ours.items())
    yield report.table(f"Other questions, at {size:,} nodes, in ms", ["Family", *(f"`{each}`" for each in rest)], rows)
