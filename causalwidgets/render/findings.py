"""What was worked out on request, as an output keeps it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from causalwidgets.expr.tagged import Links
from causalwidgets.identify.answer import Answer
from causalwidgets.identify.remedies import Remedies, Remedy
from causalwidgets.render.abridge import equation_latex
from causalwidgets.report.blocks import Block, Plot, Report, Table
from causalwidgets.report.printing import Reported, signs
from causalwidgets.report.repeats import plotted
from causalwidgets.report.stored import read_report, report_data

Data = dict[str, Any]
QUESTIONS = {"counterexample": "Why not?", "remedies": "What would fix it?", "bounds": "What can be said anyway?"}
_ROOM = 30_000  # characters of one report's tables
_MOST_INTERVALS = 100


class Finding(NamedTuple):
    report: Report
    previews: Sequence[Data] = ()  # for remedies: what each one changes in the drawing, and its formula


def finding(answer: Answer, found: Reported) -> Finding:
    report = found.report()
    previews = [_preview(answer, remedy) for remedy in found] if isinstance(found, Remedies) else []
    return Finding(report._replace(blocks=list(fitted(report.blocks))), previews)


def findings(answer: Answer, found: Mapping[str, Reported]) -> dict[str, Finding]:
    return {name: finding(answer, each) for name, each in found.items()}


def finding_data(finding: Finding) -> Data:
    return {"report": report_data(finding.report), "previews": list(finding.previews)}


def shown_finding(finding: Finding) -> Data:
    """Its data for the card. The report stays as typed, for plain text, beside the one in print if that differs."""
    heading, lead, blocks = finding.report
    data = finding_data(finding)
    signed = report_data(Report(signs(heading), signs(lead), plotted(signed_blocks(blocks))))
    return data if signed == data["report"] else data | {"signed": signed}


def signed_blocks(blocks: Sequence[Block]) -> list[Block]:
    def signed(block: Block) -> Block:
        if isinstance(block, str):
            return signs(block)
        if isinstance(block, Table):
            return Table(signs(block.title), block.header, [list(map(signs, row)) for row in block.rows])
        intervals = [each._replace(label=signs(each.label)) for each in block.intervals]
        return block._replace(title=signs(block.title), intervals=intervals)

    return list(map(signed, blocks))


def read_finding(data: Data) -> Finding:
    return Finding(read_report(data["report"]), list(data["previews"]))


def titled(findings: Mapping[str, Finding]) -> list[tuple[str, Report]]:
    """The reports in the card's order, each with the question that it answers, if any."""
    names = [name for name in findings if name not in QUESTIONS] + [name for name in QUESTIONS if name in findings]
    return [(QUESTIONS.get(name, ""), findings[name].report) for name in names]


def fitted(blocks: Sequence[Block]) -> Iterator[Block]:
    """The blocks, less the rows of tables and plots for which there is no room."""
    room, omitted = _ROOM, 0
    for block in blocks:
        if isinstance(block, Table):
            rows = []
            for row in block.rows:
                room -= sum(len(cell) + 10 for cell in row)
                rows += [row] * (room >= 0)
            omitted += len(block.rows) - len(rows)
            if rows or not block.rows:
                yield block._replace(rows=rows)
        elif isinstance(block, Plot):
            omitted += len(block.intervals[_MOST_INTERVALS:])
            yield block._replace(intervals=block.intervals[:_MOST_INTERVALS])
        else:
            yield block
    if omitted:
        yield f"Rows left out here: {omitted:,}. The same call from Python shows them all."


def _preview(answer: Answer, remedy: Remedy[Any]) -> Data:
    links = Links(answer.diagram.nodes)
    index = links.index
    measured = set(answer.diagram.latent) - set(remedy.answer.diagram.latent)
    known = set(map(frozenset, answer.sources.experiments))
    added = [names for names in remedy.answer.sources.experiments if names and frozenset(names) not in known]
    question, formula = (equation_latex(side) for side in remedy.answer.headline)
    direct = question.whole and question == formula
    equation = equation_latex(*remedy.answer.headline[: 1 if direct else None], links=links).text
    return {
        "kind": remedy.kind,
        "description": signs(remedy.description),
        "cost": f"{remedy.cost:g}",
        "equation": equation + (r"\ \text{is read off the data}" if direct else ""),
        "remarks": list(remedy.answer.remarks),
        "measured": sorted(index[name] for name in measured),
        "experiments": [[index[name] for name in names] for names in added],
        "dropped": [{"from": index[a], "to": index[b], "bidirected": both} for a, b, both in remedy.dropped],
    }
