"""Instruments for the effect of one variable on another."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from causalwidgets.derivation.showing import Showing
from causalwidgets.derivation.step import Step
from causalwidgets.errors import CausalError
from causalwidgets.graph.adjustment import without_arrows
from causalwidgets.graph.diagram import Diagram
from causalwidgets.graph.instruments import find_instruments
from causalwidgets.graph.paths import open_path
from causalwidgets.questions.arguments import Names
from causalwidgets.questions.listing import Search
from causalwidgets.questions.roles import Roles
from causalwidgets.questions.wording import counted, labelled, said
from causalwidgets.syntax.names import shown

_RULE = "instruments/conditional"
_NAMED = 3  # the most instruments in the headline


class Instrument(NamedTuple):
    variable: str
    given: tuple[str, ...]


class Instruments(Search[Instrument]):
    """Each instrument, with a minimal set to condition on. Those that need none come first."""

    def _search(self) -> Iterator[Instrument | None]:
        roles, named = self._roles, self._roles.graph.named
        for found in find_instruments(roles.graph, roles.treatments, roles.outcomes, roles.allowed):
            yield Instrument(named(found[0])[0], named(found[1])) if found else None

    def _show(self) -> Showing:
        roles = self._roles
        few, whole = self._few()
        if not few:
            sentence = (
                f"Of the measured variables that neither {roles.x} nor {roles.y} affects, none stays linked to "
                f"{roles.x} once its other paths to {roles.y} are blocked."
            )
            reading = f"There is no instrument for {roles.effect}."
            steps = [Step(_RULE, (sentence,), cut_out_of=roles.graph.named(roles.treatments))]
            return Showing(roles.diagram, "no instrument", "no", reading, steps, roles.marks, (), [roles.otherwise()])
        if roles.identifiable():
            advice = f"Here the effect is identifiable anyway: identify {roles.query} for its formula."
        else:
            advice = (
                "A single number needs a further assumption, such as linearity. "
                f"Without one, identify {roles.query} and call .bounds(data) on the result."
            )
        every = whole and not few[_NAMED:]
        subject = ("instruments are" if few[1:] else "instrument is") if every else "instruments include"
        reading = f"For {roles.effect}, the {subject} {'; '.join(map(self._said, few[:_NAMED]))}."
        verdict, steps = counted(len(few), "instrument", whole), list(map(self._step, few))
        caveat = f"An instrument alone does not identify the effect. {advice}"
        return Showing(roles.diagram, verdict, "yes", reading, steps, roles.marks, blocks=[caveat])

    def _said(self, found: Instrument) -> str:
        graph = self._roles.graph
        return shown(found.variable) + (f" given {said(graph, graph.mask(found.given))}" if found.given else "")

    def _step(self, found: Instrument) -> Step:
        roles, graph = self._roles, self._roles.graph
        variable, given = graph.mask([found.variable]), graph.mask(found.given)
        path = open_path(without_arrows(graph, roles.treatments), variable, roles.treatments, given)
        assert path is not None
        sentence = (
            f"{self._said(found)} is linked to {roles.x} by the path {path.spelt(shown)}, "
            f"and is separated from {roles.y} once the arrows out of {roles.x} are cut."
        )
        sets = labelled(graph, I=variable, W=given)
        return Step(_RULE, (sentence,), sets, cut_out_of=graph.named(roles.treatments), path=path.edges)


def instruments(diagram: Diagram, treatment: Names, outcome: Names) -> Instruments:
    roles = Roles(diagram, treatment, outcome)
    for argument, found in (("treatment", roles.treatments), ("outcome", roles.outcomes)):
        if found.bit_count() > 1:
            raise CausalError(f"Instruments are found for one {argument}, not for {said(roles.graph, found)}.")
    return Instruments(roles)
