"""What an output says, whether of an effect or of a question about the diagram. Every printer starts from this."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from causalwidgets.derivation.showing import Showing
from causalwidgets.derivation.step import Step
from causalwidgets.expr.formula import Formula
from causalwidgets.graph.diagram import Diagram
from causalwidgets.identify.answer import Answer
from causalwidgets.render.findings import fitted, signed_blocks
from causalwidgets.report.blocks import Block
from causalwidgets.report.printing import signs


class Account(NamedTuple):
    diagram: Diagram
    verdict: str
    reading: str
    equation: Sequence[Formula | None]
    steps: Sequence[Step]
    opening: int | None  # the step that is shown at once
    remarks: Sequence[str] = ()
    blocks: Sequence[Block] = ()
    tone: str | None = None  # only a question about the diagram has one

    @classmethod
    def of_answer(cls, answer: Answer) -> Account:
        obstacle = len(answer.steps) - 1 if answer.formula is None and answer.steps else None
        return cls(
            answer.diagram, answer.verdict, answer.reading, answer.headline, answer.steps, obstacle, answer.remarks
        )

    @classmethod
    def of_showing(cls, showing: Showing) -> Account:
        # What was asked about stays lit beside the sets that a step marks.
        asked = tuple(showing.roles) or None
        steps = [replace(step, within=asked) if step.sets and step.within is None else step for step in showing.steps]
        said = showing.diagram, showing.verdict, showing.reading, showing.equation
        return cls(*said, steps, 0 if steps else None, blocks=list(fitted(showing.blocks)), tone=showing.tone)

    @property
    def title(self) -> str:
        return self.verdict[:1].upper() + self.verdict[1:]

    def signed(self) -> Account:
        """With true minus signs and arrows in its prose."""
        steps = [
            replace(step, sentence=tuple(signs(each) if isinstance(each, str) else each for each in step.sentence))
            for step in self.steps
        ]
        return self._replace(reading=signs(self.reading), steps=steps, blocks=signed_blocks(self.blocks))
