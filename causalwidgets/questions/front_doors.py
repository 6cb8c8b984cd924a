"""Sets of mediators that meet the front-door criterion."""

from __future__ import annotations

from collections.abc import Iterator

from causalwidgets.derivation.showing import Showing
from causalwidgets.derivation.step import Step
from causalwidgets.errors import CausalError
from causalwidgets.expr.nodes import Node, prob, product, sum_over
from causalwidgets.graph.diagram import Diagram
from causalwidgets.graph.doors import minimal_front_doors, usable_mediators
from causalwidgets.graph.paths import open_path
from causalwidgets.graph.separation import connected
from causalwidgets.questions.arguments import Names
from causalwidgets.questions.listing import Search
from causalwidgets.questions.roles import Roles
from causalwidgets.questions.wording import counted, labelled, path_step, said, verb
from causalwidgets.syntax.names import shown

_RULE = "doors/front-door"
_WORK = 5_000_000  # nodes visited between one set and the next


class FrontDoorSets(Search[tuple[str, ...]]):
    """The minimal front-door sets. The empty tuple means that no directed path leads to an outcome."""

    def _search(self) -> Iterator[tuple[str, ...] | None]:
        roles, graph, tries = self._roles, self._roles.graph, 0
        for found in minimal_front_doors(graph, roles.treatments, roles.outcomes, roles.required, roles.allowed):
            tries = tries + 1 if found is None else 0
            if tries * len(graph.names) > _WORK:
                raise CausalError(f"{tries:,} tries found no further front-door set. Narrow the search with exclude=.")
            yield None if found is None else graph.named(found)

    def _show(self) -> Showing:
        roles, graph = self._roles, self._roles.graph
        few, whole = self._few()
        if not few:
            step = self._obstacle()
            reading = f"No front-door set{roles.terms} gives {roles.effect}."
            return Showing(roles.diagram, "no front door", "no", reading, [step], roles.marks, (), [roles.otherwise()])
        if few == [()]:
            reading = f"There is no effect of {roles.x} on {roles.y} to mediate."
            step = Step(_RULE, (f"No directed path leads from {roles.x} to {roles.y}.",))
            return Showing(roles.diagram, "no effect", "plain", reading, [step], roles.marks)
        sets = list(map(graph.mask, few))
        choices = "; or through ".join(said(graph, found) for found in sets)
        more = "" if whole else " Iterate for any other sets."
        reading = f"The front-door formula gives {roles.effect} through {choices}.{more}"
        return roles.solved(counted(len(sets), "front door", whole), reading, list(map(self._way, sets)))

    def _way(self, mediators: int) -> tuple[Step, Node]:
        """Why a set is a front door, and its formula."""
        roles, names = self._roles, said(self._roles.graph, mediators, "or")
        sentence = (
            f"Every directed path from {roles.x} to {roles.y} passes through {names}. No back door is open from "
            f"{roles.x} to {names}, and given {roles.x} none is open from there to {roles.y}."
        )
        x = roles.treatments
        onward = sum_over(x, product([prob(roles.outcomes, x | mediators), prob(x)]))
        formula = sum_over(mediators, product([prob(mediators, x), onward]))
        return Step(_RULE, (sentence,), labelled(roles.graph, M=mediators)), formula

    def _obstacle(self) -> Step:
        roles, graph = self._roles, self._roles.graph
        ancestors = graph.ancestors(roles.treatments | roles.outcomes | roles.required)
        usable = usable_mediators(graph, roles.treatments, roles.outcomes, 0, roles.allowed, ancestors)
        reasons = (
            (connected(graph, roles.treatments, 0, -1, roles.treatments), f"reached by a back door from {roles.x}"),
            (~usable, f"joined to {roles.y} by a back door that is open given {roles.x}"),
        )
        if faulty := roles.required & ~usable:
            sentence = f"{said(graph, faulty)} {verb(faulty)} required.{roles.unusable(faulty, *reasons)}"
            return Step(_RULE, (sentence,), labelled(graph, M=faulty), fails=True)
        path = open_path(graph, roles.treatments, roles.outcomes, usable, directed=True)
        assert path is not None
        sentence = f"No usable mediator lies on the path {path.spelt(shown)}.{roles.unusable(path.inner, *reasons)}"
        return path_step(_RULE, sentence, path)


def front_door_sets(
    diagram: Diagram, treatment: Names, outcome: Names, require: Names = (), exclude: Names = ()
) -> FrontDoorSets:
    return FrontDoorSets(Roles(diagram, treatment, outcome, require, exclude))
