"""Measure time and memory, and print Markdown tables."""

from __future__ import annotations

import argparse
import pkgutil
from importlib import import_module
from pathlib import Path

from benchmarks import report, suites
from benchmarks.families import FAMILIES, read_families
from benchmarks.harness import Limits
from benchmarks.options import Options

_ROOT = Path(__file__).resolve().parent.parent
_PAGE = _ROOT / "docs" / "benchmarks.md"
_WORKLOADS = _ROOT.parent / "shared" / "acceptance" / "workloads.py"
_SMALLEST = 6


def main() -> None:
    known = [module.name for module in pkgutil.iter_modules(suites.__path__)]
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    add = parser.add_argument
    add("suite", nargs="?", choices=known, help="the default is all of them")
    add("--only", nargs="+", metavar="FAMILY", help="measure only these families of graphs")
    add("--sizes", nargs="+", type=int, default=[10, 100, 1000], metavar="NODES")
    add("--workloads", type=Path, metavar="FILE", help="a Python file whose FAMILIES are measured too")
    add("--timeout", type=float, default=5, metavar="SECONDS", help="CPU time for one run (default: 5)")
    add("--memory", type=float, default=4, metavar="GB", help="address space for one process (default: 4)")
    add("--no-peers", action="store_true", help="measure causalwidgets alone")
    add("--write", action="store_true", help="also rewrite the tables in docs/benchmarks.md")
    given = parser.parse_args()

    if given.workloads and not given.workloads.is_file():
        parser.error(f"there is no file {given.workloads}")
    workloads = given.workloads or _WORKLOADS
    families = {each.__name__: each for each in (read_families(workloads) if workloads.is_file() else []) + FAMILIES}
    if unknown := [name for name in given.only or () if name not in families]:
        parser.error(f"there is no family {unknown[0]}; the families are {', '.join(families)}")
    if min(given.sizes) < _SMALLEST or min(given.timeout, given.memory) <= 0:
        parser.error(f"sizes start at {_SMALLEST}, and --timeout and --memory must be positive")
    names = [given.suite] if given.suite else known
    for marker in (marker for name in names if given.write for marker in report.markers(name)):
        if _PAGE.read_text(encoding="utf-8").count(marker) != 1:
            parser.error(f"{_PAGE.name} needs one line {marker}")

    chosen = {name: families[name] for name in given.only or families}
    options = Options(chosen, given.sizes, Limits(given.timeout, given.memory), not given.no_peers)
    for name in names:
        tables = []
        for table in import_module(f"{suites.__name__}.{name}").tables(options):
            print(table, end="\n\n", flush=True)
            tables.append(table)
        if given.write:
            report.rewrite(_PAGE, name, tables)


if __name__ == "__main__":
    main()
