"""The card beside ipycytoscape, in one JupyterLab: the first picture, a step's highlight, dragging, and saved bytes."""

from __future__ import annotations

import json
import runpy
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from typing import Any

import nbformat

from benchmarks import report
from benchmarks.families import Case, mediators, tangled
from benchmarks.options import Options

_HELPERS = Path(__file__).parents[2] / "tests" / "browser" / "lab.py"
_PROBES = Path(__file__).with_suffix(".js")
_SIZES = {10: 3, 100: 1, 500: 1}  # nodes, and the runs whose median is given
_DRAGGED = 100
_MOVES = 40
_STEPS = 8
_OUTPUTS = 20
_SET_UP = "%load_ext causalwidgets"
_PEER_SET_UP = """import ipycytoscape

def draw(nodes, edges):
    widget = ipycytoscape.CytoscapeWidget()
    data = {
        "nodes": [{"data": {"id": name}} for name in nodes],
        "edges": [{"data": {"source": a, "target": b}} for a, b in edges],
    }
    widget.graph.add_graph_from_json(data, directed=True, multiple_edges=True)
    widget.set_layout(name="dagre")
    return widget"""


def _cell(case: Case) -> str:
    return f"%%identify\n{case.text}\n{case.effect}"


def _peer_cell(case: Case) -> str:
    return f"draw({case.nodes!r}, {case.directed + case.bidirected!r})"


def _first_picture(page: Any, source: str, runs: int, peer_edges: int = 0) -> float:
    return median(page.evaluate("given => probes.firstPicture(...given)", [source, peer_edges]) for _ in range(runs))


def _spread(times: list[float]) -> list[str]:
    return [report.number(median(times)), report.number(quantiles(times, n=10, method="inclusive")[-1])]


def _saved_bytes(lab: Any) -> int:
    with lab.run(_SET_UP, *[_cell(Case.of(mediators, 10))] * _OUTPUTS) as notebook:
        notebook.card(_OUTPUTS)
        saved = notebook.save()
        full = notebook.path.stat().st_size
    for cell in saved.cells:
        cell.outputs = []
    return int(full - len(nbformat.writes(saved).encode()))


@contextmanager
def _lab() -> Iterator[Any]:
    helpers = runpy.run_path(str(_HELPERS))
    if not helpers["find_chromium"]():
        raise SystemExit(helpers["NO_BROWSER"])
    with TemporaryDirectory() as folder, helpers["chromium"]() as browser:
        # At the default limit the server drops ipycytoscape's messages for 500 nodes, and it draws nothing.
        settings = Path(folder) / "config" / "jupyter_server_config.json"
        settings.parent.mkdir()
        settings.write_text(json.dumps({"ZMQChannelsWebsocketConnection": {"limit_rate": False}}))
        with helpers["jupyterlab"](browser, Path(folder)) as lab:
            yield lab


def tables(options: Options) -> Iterator[str]:
    cases = [(family.__name__, size, Case.of(family, size)) for family in (mediators, tangled) for size in _SIZES]
    pictures, steps, drags = {}, [], []
    with _lab() as lab:
        saved = _saved_bytes(lab)
        with lab.run(f"{_SET_UP}\n{_PEER_SET_UP if options.peers else ''}", "") as notebook:
            page = notebook.page
            notebook.cells.first.locator(".jp-InputPrompt", has_text="[1]").wait_for(timeout=20_000)
            page.evaluate(_PROBES.read_text(encoding="utf-8"))
            _first_picture(page, _cell(cases[0][2]), 1)
            for name, size, case in cases:
                pictures[name, size] = [_first_picture(page, _cell(case), _SIZES[size])]
                steps.append([name, str(size), *_spread(page.evaluate("most => probes.steps(most)", _STEPS))])
                if size == _DRAGGED:
                    work, frames = page.evaluate("moves => probes.drag(moves)", _MOVES)
                    drags.append([name, *_spread(work), *_spread(frames)])
            # The smallest case is drawn once more at the start, so that loading the widget's code is not timed.
            for name, size, case in [cases[0], *sorted(cases, key=lambda each: each[1])] * options.peers:
                edges = len(case.directed + case.bidirected)
                if name == "mediators" or size <= _DRAGGED:
                    pictures[name, size][1:] = [_first_picture(page, _peer_cell(case), _SIZES[size], edges)]
        version = lab.browser.version

    def row(name: str, size: int, ours: float, peer: float | None = None) -> list[str]:
        beside = [report.number(peer), f"{report.number(peer / ours)}×"] if peer else ["–", "–"]
        return [name, str(size), report.number(ours), *beside]

    packages = ["causalwidgets", "jupyterlab", *["ipycytoscape"] * options.peers]
    yield f"{report.setting(*packages)} The browser was Chromium {version}."
    yield report.table(
        "From running the cell to the first picture, in ms",
        ["Family", "Nodes", "causalwidgets", "ipycytoscape", "Ratio"],
        (row(*key, *times) for key, times in pictures.items()),
    )
    yield report.table("From choosing a step to its frame, in ms", ["Family", "Nodes", "Median", "90th centile"], steps)
    yield report.table(
        f"Dragging a node at {_DRAGGED} nodes with halos, in ms",
        ["Family", "Script, median", "Script, 90th centile", "Frame, median", "Frame, 90th centile"],
        drags,
    )
    yield f"{_OUTPUTS} outputs of 10 nodes add {saved / 1000:,.0f} kB to a saved notebook."
