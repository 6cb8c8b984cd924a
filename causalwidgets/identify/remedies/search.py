"""The search for minimal changes of each kind."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from functools import cache

from causalwidgets.errors import CausalError
from causalwidgets.identify.answer import Answer
from causalwidgets.identify.problem import Problem
from causalwidgets.identify.remedies.change import Change
from causalwidgets.identify.remedies.costs import Costs
from causalwidgets.identify.remedies.experiments import Planner, missing_factors
from causalwidgets.identify.remedies.remedy import Link
from causalwidgets.identify.remedies.subsets import OutOfWorkError, Work, earliest
from causalwidgets.identify.witness import Hedge

Part = str | Link  # a variable to set or to measure, or an edge to drop
_TRIES = 12  # for each kind


class Search:
    def __init__(self, answer: Answer, costs: Costs) -> None:
        self._answer = answer
        self._costs = costs
        self.cut_short = False
        self.missing = missing_factors(answer.problem, answer.query)
        diagram, scope = answer.diagram, answer.problem.scope
        whole = diagram.whole
        named = whole.mask(term.variable for term in answer.problem.terms) | scope.variables(scope.stated)
        relevant = set(whole.named(whole.ancestors(named)))
        witness = answer.witness
        suspects = () if witness is None else witness.outer if isinstance(witness, Hedge) else witness.nodes
        self._near = set(whole.named(whole.ancestors(whole.mask(suspects), whole.mask(diagram.latent))))
        self.latent = [node for node in diagram.latent if node in relevant and node not in costs.excluded]
        links = [Link(*edge, True) for edge in diagram.bidirected] + [Link(*edge, False) for edge in diagram.directed]
        self.links = [link for link in links if link.a in relevant and link.b in relevant]

    def data(self) -> Iterator[Change]:
        """Observations and experiments alone."""
        if self.missing is None:
            return
        work, costs = Work(), self._costs
        planner = Planner(self._answer.problem.graph, self.missing, work)

        def find(barred: frozenset[Part], cost: Callable[[str], float] = costs.of_part) -> Change | None:
            plan = planner.plan(costs.excluded | {part for part in barred if isinstance(part, str)}, cost)
            return None if plan is None else Change(plan)

        yield from self._varied(find, work, costs.treatments)
        # The experiment on the treatments themselves, which the cheaper ones would hide.
        yield from self._varied(lambda _: find(frozenset(), lambda name: name not in costs.treatments), work)

    def structure(self, parts: Sequence[Part], with_data: bool = False) -> Iterator[Change]:
        """Nodes to measure and edges to drop, out of `parts`. `with_data` adds the experiments that they still need."""
        answer, costs, work = self._answer, self._costs, Work()
        old = answer.diagram
        order = sorted(parts, key=self._rank)

        def chosen(kept: Sequence[Part]) -> Change:
            kept = sorted(kept, key=places.__getitem__)
            measured = tuple(part for part in kept if isinstance(part, str))
            return Change((), measured, tuple(part for part in kept if isinstance(part, Link)))

        def lacks(change: Change) -> tuple[Problem, list[int] | None]:
            work.spend(len(old.nodes) + len(old.directed) + len(old.bidirected))
            problem = Problem(change.diagram(old), answer.query, answer.sources)
            try:
                return problem, missing_factors(problem, answer.query)
            except CausalError:
                # The evidence has become impossible. That is refused later: here, dropping more must never hurt.
                return problem, []

        @cache
        def enough(change: Change) -> bool:
            problem, missing = lacks(change)
            if missing and with_data:
                return Planner(problem.graph, missing, work).possible(costs.excluded)
            return missing == []

        def find(barred: frozenset[Part]) -> Change | None:
            kept = earliest([part for part in order if part not in barred], lambda kept: enough(chosen(kept)))
            if not kept:
                return None
            change = chosen(kept)
            if not with_data:
                return change
            problem, missing = lacks(change)
            plan = Planner(problem.graph, missing or (), work).plan(costs.excluded, costs.of_part)
            return change._replace(experiments=plan or ())

        places = {part: place for place, part in enumerate(parts)}
        return self._varied(find, work)

    def _rank(self, part: Part) -> tuple[bool, float, bool, bool]:
        """Measuring before assuming, the cheap before the dear, and then what is near the witness."""
        if isinstance(part, str):
            return False, self._costs.of_part(part), False, part not in self._near
        return True, self._costs.of_part(part), not part.bidirected, not self._near.issuperset((part.a, part.b))

    def _varied(
        self, find: Callable[[frozenset[Part]], Change | None], work: Work, *avoid: frozenset[Part]
    ) -> Iterator[Change]:
        """What `find` gives with nothing barred, without each set in `avoid`, and without a part of an earlier find."""
        queue = deque(dict.fromkeys([frozenset[Part](), *avoid]))
        required, tried, seen = len(queue), set(queue), set[Change]()
        for turn in range(_TRIES):
            if not queue or (turn >= required and work.plenty):
                return
            barred = queue.popleft()
            try:
                change = find(barred)
            except OutOfWorkError:
                self.cut_short |= not seen
                return
            if change is not None and change not in seen:
                seen.add(change)
                yield change
                parts: list[Part] = [*change.dropped, *change.measured, *change.settings]
                further = [more for part in parts[:_TRIES] if (more := barred | {part}) not in tried]
                tried.update(further)
                queue += further
