"""What a change costs, and which variables it may touch."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from numbers import Real
from sys import float_info

from causalwidgets.errors import CausalError
from causalwidgets.identify.answer import Answer
from causalwidgets.identify.remedies.change import Change
from causalwidgets.identify.remedies.remedy import Link
from causalwidgets.syntax.names import nearest, shown

_OBSERVATIONS = _VARIABLE = 1.0
_TREATMENT = 10.0
_CONFOUNDING = 20.0  # a bidirected edge, or an arrow from a latent node
_ARROW = 50.0


class Costs:
    def __init__(self, answer: Answer, given: Mapping[str, float] | None, exclude: Iterable[str]) -> None:
        if not isinstance(given, Mapping | None):
            raise CausalError(f'costs= takes a dictionary such as {{"Z": 5}}, not {type(given).__name__}.')
        self._diagram = answer.diagram
        self._given = {self._known("costs", name): _amount(name, cost) for name, cost in (given or {}).items()}
        self._latent = frozenset(answer.diagram.latent)
        self._treatment = _TREATMENT
        self.excluded = frozenset(self._known("exclude", name) for name in exclude)
        self.treatments = frozenset(answer.problem.graph.named(answer.problem.scope.treated))

    def _known(self, argument: str, name: object) -> str:
        if not isinstance(name, str):
            raise CausalError(f"{argument}= has {name!r}, but a variable's name is text.")
        if name not in self._diagram.whole.index:
            meant = nearest(name, self._diagram.nodes)
            hint = f" Did you mean {shown(meant)}?" if meant else ""
            raise CausalError(f"{argument}= names {shown(name)}, which is not in the graph.{hint}")
        return name

    def keep_treatments_dearer(self, changes: Iterable[Change]) -> None:
        """Raise a treatment's default cost above that of each change that avoids the treatments, however large."""
        for change in changes:
            if self.treatments.isdisjoint(change.settings):
                self._treatment = max(self._treatment, _VARIABLE * (len(change.settings) + 1) + _OBSERVATIONS)

    def of_part(self, part: str | Link) -> float:
        if isinstance(part, Link):
            return _CONFOUNDING if part.bidirected or part.a in self._latent else _ARROW
        return self._given.get(part, self._treatment if part in self.treatments else _VARIABLE)

    def of(self, change: Change) -> float:
        parts: list[str | Link] = [*change.settings, *change.measured, *change.dropped]
        return sum(map(self.of_part, parts), _OBSERVATIONS * (() in change.experiments))


def _amount(name: str, cost: object) -> float:
    if isinstance(cost, bool) or not isinstance(cost, Real) or cost < 0 or not cost <= float_info.max:
        raise CausalError(
            f"costs= gives {shown(name)} the cost {cost!r}, but a cost is a finite number that is 0 or more. "
            "To rule a variable out, use exclude=."
        )
    return float(cost)
