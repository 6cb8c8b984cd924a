"""What a user waits for besides an effect's formula: the import, counterfactuals, steps and the whole magic."""

from __future__ import annotations

import json
import subprocess
import sys
from collections.abc import Iterator
from functools import partial

from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from traitlets.config import Config

import causalwidgets as cw
from benchmarks import report
from benchmarks.families import Case
from benchmarks.harness import Figures, Measurement, Work, measure, measure_prepared
from benchmarks.options import Options

_MB = 1e6
_IMPORT = """
import psutil, time
process = psutil.Process()
memory, start = process.memory_info().rss, time.process_time()
import causalwidgets
print(time.process_time() - start, process.memory_info().rss - memory)
"""


def _import() -> Figures:
    seconds, memory = map(float, subprocess.check_output([sys.executable, "-c", _IMPORT]).split())
    return {"seconds": seconds, "memory": memory}


def _identify(case: Case, query: str) -> cw.Result:
    return cw.identify(cw.Graph(case.directed, case.bidirected), query)


def _answer(case: Case, query: str) -> Figures:
    formula = _identify(case, query).formula
    return {"characters": len(formula.latex()) if formula else 0}


def _steps(case: Case, query: str) -> Work:
    result = _identify(case, query)
    return lambda: {"steps": len(result.steps)}


def _magic(case: Case, query: str) -> Work:
    shell = InteractiveShell.instance(config=Config({"HistoryManager": {"enabled": False}}))
    shell.display_formatter.active_types = shell.display_formatter.format_types
    cw.load_ipython_extension(shell)

    def run() -> Figures:
        with capture_output() as captured:
            shell.run_cell_magic("identify", "", f"{case.text}\n{query}")
        (output,) = captured.outputs
        if captured.stdout:  # IPython prints a failure to render, and goes on
            raise RuntimeError(captured.stdout)
        return {"bytes": len(json.dumps(output.data))}

    return run


def _cost(found: Measurement) -> list[str]:
    return [report.milliseconds(found), report.figure(found, "memory", _MB)]


def _rows(options: Options, kind: str) -> Iterator[list[str]]:
    for family, size, case in options.cases():
        query = getattr(case, kind)
        answer = measure(_answer, case, query, limits=options.limits)
        steps, magic = (
            Measurement(failure="not run")
            if answer.failure
            else measure_prepared(partial(prepare, case, query), options.limits)
            for prepare in (_steps, _magic)
        )
        row = [f"`{family}`", f"{size:,}", *_cost(answer), report.figure(steps, "steps"), *_cost(steps), *_cost(magic)]
        yield [*row, report.figure(magic, "bytes", 1000)]


def tables(options: Options) -> Iterator[str]:
    yield report.setting("causalwidgets", "ipython")
    imported = measure(_import, limits=options.limits)
    yield report.table("Start-up", ["Statement", "ms", "MB"], [["`import causalwidgets`", *_cost(imported)]])
    header = ["Family", "Nodes", "Answer, ms", "MB", "Steps", "`.steps`, ms", "MB", "Magic, ms", "MB", "Output, kB"]
    for kind in ("effect", "counterfactual"):
        yield report.table(f"{kind.capitalize()}s", header, _rows(options, kind))
