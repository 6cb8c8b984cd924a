"""The answer to a question about a diagram, as a card shows it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from causalwidgets.derivation.step import Step
from causalwidgets.expr.formula import Formula
from causalwidgets.graph.diagram import Diagram
from causalwidgets.report.blocks import Block


@dataclass(frozen=True, slots=True)
class Showing:
    diagram: Diagram  # the one to draw
    verdict: str  # two or three words, such as "not separated"
    tone: Literal["yes", "no", "plain"]
    reading: str  # the answer, in one sentence
    steps: Sequence[Step] = ()  # the first is shown at once
    roles: Mapping[str, str] = field(default_factory=dict)  # "treatment", "outcome" or "evidence"
    equation: Sequence[Formula] = ()  # sides that are equal
    blocks: Sequence[Block] = ()  # further remarks and tables
