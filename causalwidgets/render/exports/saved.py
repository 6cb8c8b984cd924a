"""A graph or an answer as versioned JSON that loads back."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any

from causalwidgets.errors import CausalError
from causalwidgets.graph.diagram import Diagram
from causalwidgets.identify.answer import Answer
from causalwidgets.render.findings import Finding, finding_data, findings, read_finding
from causalwidgets.render.posing import diagram_data, problem_data, read_diagram, read_problem
from causalwidgets.report.blocks import Report
from causalwidgets.report.printing import Reported

VERSION = 1
_GRAPH, _RESULT = "causalwidgets graph", "causalwidgets result"


class Saved(Reported):
    """A finding that was read from a file: its report, without the data or the models behind it."""

    def __init__(self, finding: Finding) -> None:
        self.finding = finding

    def report(self) -> Report:
        return self.finding.report


def shown_findings(answer: Answer, found: Mapping[str, Reported]) -> dict[str, Finding]:
    """The findings as an output keeps them. A saved one still has its previews."""
    shown = findings(answer, found)
    saved = {name: each.finding.previews for name, each in found.items() if isinstance(each, Saved)}
    return shown | {name: shown[name]._replace(previews=previews) for name, previews in saved.items()}


def whole_findings(answer: Answer, found: Mapping[str, Reported]) -> dict[str, Finding]:
    """The same, with no row left out."""
    return {name: each._replace(report=found[name].report()) for name, each in shown_findings(answer, found).items()}


def dumps(subject: Diagram | Answer, found: Mapping[str, Finding]) -> str:
    if isinstance(subject, Diagram):
        data = {"format": _GRAPH, "version": VERSION} | diagram_data(subject)
    else:
        formula = subject.formula
        data = {"format": _RESULT, "version": VERSION} | problem_data(subject)
        data |= {"formula": formula and formula.to_dict(), "printed": formula and str(formula)}
        data["findings"] = {name: finding_data(each) for name, each in found.items()}
    return "{\n" + ",\n".join(f'  "{key}": {json.dumps(value)}' for key, value in data.items()) + "\n}\n"


def loads(text: str | bytes, place: str) -> tuple[Diagram | Answer, dict[str, Reported]]:
    """`place` names the file in messages."""
    try:
        return _read(json.loads(text))
    except (json.JSONDecodeError, CausalError) as error:
        raise CausalError(f"{place} cannot be loaded. {error}") from error
    except KeyError as error:
        raise CausalError(f"{place} is damaged: it lacks {error}.") from error
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, RecursionError) as error:
        raise CausalError(f"{place} is damaged: {error}.") from error


def _read(data: Any) -> tuple[Diagram | Answer, dict[str, Reported]]:
    if not isinstance(data, dict) or data.get("format") not in (_GRAPH, _RESULT):
        raise CausalError("It is not a graph or a result saved by causalwidgets.")
    if data["version"] != VERSION:
        raise CausalError(f"It has format {data['version']!r}, and this causalwidgets reads format {VERSION}.")
    if data["format"] == _GRAPH:
        return read_diagram(data), {}
    answer = read_problem(data)
    found: dict[str, Reported] = {name: Saved(read_finding(each)) for name, each in data["findings"].items()}
    # A file is never taken at its word: the formula is derived again.
    if (answer.formula is None) != (data["formula"] is None):
        raise CausalError("Its verdict is not the one that its graph and query give.")
    if answer.formula and json.loads(json.dumps(answer.formula.to_dict())) != data["formula"]:
        lead = "The one above was derived afresh from its graph and query. The file's own, unchecked, reads:"
        found["saved"] = Saved(Finding(Report("The file holds another formula.", lead, [str(data["printed"])])))
    return answer, found
