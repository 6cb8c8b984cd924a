"""Which variables to adjust for."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from causalwidgets.derivation.showing import Showing
from causalwidgets.derivation.step import Step
from causalwidgets.expr.nodes import ONE, Node, prob, product, sum_over
from causalwidgets.graph.adjustment import Criterion, Optimal
from causalwidgets.graph.diagram import Diagram
from causalwidgets.graph.paths import Path, open_path
from causalwidgets.graph.projection import project
from causalwidgets.graph.separation import minimal_separators, nearest_separator
from causalwidgets.questions.arguments import Names, nodes
from causalwidgets.questions.inquiry import Inquiry
from causalwidgets.questions.listing import Search
from causalwidgets.questions.roles import Roles, apart
from causalwidgets.questions.wording import counted, labelled, path_step, said, verb, why_open
from causalwidgets.syntax.names import shown

_RULE = "adjustment/criterion"


class AdjustmentSets(Search[tuple[str, ...]]):
    """The minimal valid sets. The empty tuple means that no adjustment is needed."""

    def __init__(self, roles: Roles) -> None:
        self._criterion = Criterion(roles.graph, roles.treatments, roles.outcomes)
        super().__init__(roles)

    def _search(self) -> Iterator[tuple[str, ...] | None]:
        roles, criterion = self._roles, self._criterion
        if roles.required & criterion.forbidden:
            return
        allowed = roles.allowed & ~criterion.forbidden
        for found in minimal_separators(criterion.cut, roles.outcomes, roles.treatments, roles.required, allowed):
            yield None if found is None else roles.graph.named(found | roles.required)

    def _show(self) -> Showing:
        roles, graph = self._roles, self._roles.graph
        few, whole = self._few()
        if not few:
            return _no_set(roles, self._criterion)
        sets = list(map(graph.mask, few))
        if sets == [0]:
            return _valid(roles, "nothing to adjust", 0)
        choices = "; or for ".join(said(graph, found) for found in sets)
        reading = f"For {roles.effect}, adjust for {choices}.{'' if whole else ' Iterate for any other sets.'}"
        return roles.solved(counted(len(sets), "minimal set", whole), reading, [_way(roles, found) for found in sets])


class OptimalSet(Inquiry):
    """True if a valid set exists. Iterating gives its variables, and `optimal` says whether it is proved the best."""

    def __init__(self, roles: Roles) -> None:
        self._roles = roles
        ends = roles.treatments | roles.outcomes
        graph = project(roles.diagram.observed, roles.allowed | ends)
        criterion = Criterion(graph, roles.treatments, roles.outcomes)
        self._unaffected = roles.outcomes & ~criterion.causal
        self._best = None if self._unaffected else Optimal(criterion, roles.required)
        found: int | None
        if self._best:
            found = self._best.nodes if criterion.holds(self._best.nodes) else None  # it is valid if any set is
        elif roles.required & criterion.forbidden:
            found = None
        else:
            sides, ancestors = (roles.outcomes, roles.treatments), graph.ancestors(ends | roles.required)
            found = nearest_separator(criterion.cut, *sides, roles.required, ~criterion.forbidden, ancestors)
        self.variables = None if found is None else graph.named(found | roles.required)

    def __bool__(self) -> bool:
        return self.variables is not None

    def __iter__(self) -> Iterator[str]:
        return iter(self.variables or ())

    @cached_property
    def optimal(self) -> bool:
        return bool(self and self._best and self._best.proved())

    def _show(self) -> Showing:
        roles, graph, best = self._roles, self._roles.graph, self._best
        if self.variables is None:
            return _no_set(roles, Criterion(graph, roles.treatments, roles.outcomes))
        found = graph.mask(self.variables)
        start = f"For {roles.effect}, adjust for {said(graph, found)}"
        reading = f"{start}: no valid set{roles.terms} has a smaller asymptotic variance in a linear model."
        card = roles.solved("optimal set", reading, [_way(roles, found)])
        if best:
            card = replace(card, steps=[*card.steps, _precision_step(roles, best)])
        if self.optimal:
            return card
        if best:
            doubt = "with unmeasured variables, which set is most precise can depend on the strengths of the effects"
        else:
            doubt = f"no directed path leads from {roles.x} to {said(graph, self._unaffected, 'or')}"
        reading = f"{start}. The set is valid but not proved optimal: {doubt}."
        return replace(card, verdict="not proved optimal", tone="plain", reading=reading)


class AdjustmentCheck(Inquiry):
    """True if adjusting for the set gives the effect in every model of the graph."""

    def __init__(self, roles: Roles, adjusted: int) -> None:
        self._roles, self._adjusted = roles, adjusted
        self._criterion = Criterion(roles.graph, roles.treatments, roles.outcomes)
        self._valid = self._criterion.holds(adjusted)

    def __bool__(self) -> bool:
        return self._valid

    @property
    def forbidden(self) -> tuple[str, ...]:
        """The members that lie on a causal path, or descend from one."""
        return self._roles.graph.named(self._adjusted & self._criterion.forbidden)

    @property
    def path(self) -> tuple[str, ...] | None:
        """The variables on a shortest non-causal path that is open once any forbidden members are left out."""
        return self._path.names if self._path else None

    @cached_property
    def _path(self) -> Path | None:
        return _non_causal_path(self._criterion, self._adjusted & ~self._criterion.forbidden)

    def _show(self) -> Showing:
        roles, graph, criterion = self._roles, self._roles.graph, self._criterion
        if self:
            return _valid(roles, "valid set", self._adjusted)
        faulty, held = self._adjusted & criterion.forbidden, self._adjusted & ~criterion.forbidden
        steps = [_forbidden_step(roles, criterion, faulty)] if faulty else []
        fault = f"{said(graph, faulty)} {verb(faulty)} on or below a causal path."
        if path := self._path:
            spelt, why = f"the non-causal path {path.spelt(shown)}", why_open(path, held, "adjusted for")
            if faulty:
                why = f"Leaving out {said(graph, faulty)} is not enough, since {spelt} is then open. {why}"
            else:
                fault = f"It opens {spelt}." if path.colliders else f"It leaves {spelt} open."
            steps.append(path_step(_RULE, why, path, W=held))
        start = f"Adjusting for {said(graph, self._adjusted)}" if self._adjusted else "The unadjusted comparison"
        reading = f"{start} does not give {roles.effect}. {fault}"
        return Showing(roles.diagram, "invalid set", "no", reading, steps, roles.marks)


def _non_causal_path(criterion: Criterion, adjusted: int) -> Path | None:
    return open_path(criterion.cut, criterion.treatments, criterion.outcomes, adjusted)


def _valid(roles: Roles, verdict: str, adjusted: int) -> Showing:
    start = f"Adjusting for {said(roles.graph, adjusted)} gives" if adjusted else "No adjustment is needed for"
    return roles.solved(verdict, f"{start} {roles.effect}.", [_way(roles, adjusted)])


def _way(roles: Roles, adjusted: int) -> tuple[Step, Node]:
    """Why a set is valid, and its formula."""
    paths = f"non-causal path from {roles.x} to {roles.y}"
    sentence = f"No {paths} is open."
    if adjusted:
        names = said(roles.graph, adjusted)
        harmless = verb(adjusted, "It neither lies on a causal path nor", "None lies on a causal path or")
        sentence = f"Given {names}, no {paths} is open. {harmless} descends from a variable that does."
    terms = prob(roles.outcomes, roles.treatments | adjusted), prob(adjusted) if adjusted else ONE
    return Step(_RULE, (sentence,), labelled(roles.graph, W=adjusted)), sum_over(adjusted, product(terms))


def _precision_step(roles: Roles, best: Optimal) -> Step:
    graph = roles.graph
    further = best.nodes & ~(best.parents | roles.required)
    sentence = f"No usable variable is a direct cause of {roles.y}, or of a mediator."
    if best.parents:
        causes = verb(best.parents, "is a nearest usable cause", "are the nearest usable causes")
        sentence = f"{said(graph, best.parents)} {causes} of {roles.y} or of a mediator."
    if further:
        explain = verb(further, "explains", "explain")
        sentence += f" {said(graph, further)} {explain} more of the outcome, through unmeasured common causes."
    sentence += " A variable that predicts only the treatment would add variance."
    return Step("adjustment/optimal", (sentence,), labelled(graph, P=best.parents, C=further))


def _forbidden_step(roles: Roles, criterion: Criterion, adjusted: int) -> Step:
    graph, faulty = roles.graph, adjusted & criterion.forbidden
    among = faulty & criterion.causal or faulty
    culprit = among & -among
    path = open_path(graph, roles.treatments, culprit, 0, directed=True)
    if culprit & criterion.causal:
        sentence = f"{said(graph, culprit)} lies on a causal path, so adjusting for it blocks part of the effect."
    else:
        source = 1 << (graph.ancestors(culprit) & criterion.causal).bit_length() - 1
        role = "an outcome" if source & roles.outcomes else "on a causal path"
        sentence = f"{said(graph, culprit)} descends from {said(graph, source)}, which is {role}."
        path = open_path(graph, source, culprit, 0, directed=True)
    if rest := faulty ^ culprit:
        sentence += f" {said(graph, rest)} {verb(rest)} forbidden too."
    return Step(_RULE, (sentence,), labelled(graph, F=faulty), path=path.edges if path else (), fails=True)


def _no_set(roles: Roles, criterion: Criterion) -> Showing:
    widest = criterion.widest(roles.required, roles.allowed)
    if roles.required & criterion.forbidden:
        step = _forbidden_step(roles, criterion, roles.required)
    else:
        path = _non_causal_path(criterion, widest)
        assert path is not None
        sentence = f"Nothing can block the non-causal path {path.spelt(shown)}."
        if path.colliders:
            sentence = (
                f"If any set were valid, the usable ancestors would be: {said(roles.graph, widest)}. "
                f"But given them the non-causal path {path.spelt(shown)} is open at each collider."
            )
        sentence += roles.unusable(path.inner & ~path.colliders, (criterion.forbidden, "on or below a causal path"))
        step = path_step(_RULE, sentence, path, W=widest if path.colliders else 0)
    reading = f"No adjustment set{roles.terms} gives {roles.effect}."
    return Showing(roles.diagram, "no adjustment set", "no", reading, [step], roles.marks, blocks=[roles.otherwise()])


def adjustment_sets(
    diagram: Diagram, treatment: Names, outcome: Names, require: Names = (), exclude: Names = ()
) -> AdjustmentSets:
    return AdjustmentSets(Roles(diagram, treatment, outcome, require, exclude))


def optimal_adjustment_set(
    diagram: Diagram, treatment: Names, outcome: Names, require: Names = (), exclude: Names = ()
) -> OptimalSet:
    return OptimalSet(Roles(diagram, treatment, outcome, require, exclude))


def check_adjustment(diagram: Diagram, treatment: Names, outcome: Names, adjusted: Names) -> AdjustmentCheck:
    roles, held = Roles(diagram, treatment, outcome), nodes(diagram, "adjusted", adjusted, empty=True)
    apart(diagram, treatment=roles.treatments, outcome=roles.outcomes, adjusted=held)
    return AdjustmentCheck(roles, held)
