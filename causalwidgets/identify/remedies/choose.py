"""Choose a few varied remedies, and verify each by identifying again."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice
from typing import Generic, get_args

from causalwidgets.errors import CausalError
from causalwidgets.expr.nodes import ZERO
from causalwidgets.graph.diagram import Diagram
from causalwidgets.identify.answer import Answer
from causalwidgets.identify.remedies.change import Change, sources_text
from causalwidgets.identify.remedies.costs import Costs
from causalwidgets.identify.remedies.remedy import G, Kind, Remedies, Remedy
from causalwidgets.identify.remedies.search import Search

_MOST = 6
_OF_DATA = 3
_OF_A_KIND = 2
_ANY_VALUES = (
    "the query needs two values of one variable at once, which no experiment shows. This is for variables with any "
    "number of values. With few, such as a binary treatment, an experiment may narrow the bounds, even to a point."
)


def remedies(
    answer: Answer, costs: Mapping[str, float] | None, exclude: Iterable[str], wrap: Callable[[Diagram], G]
) -> Remedies[G]:
    prices = Costs(answer, costs, exclude)
    if answer.formula is not None:
        return Remedies((), needed=False)
    search, verifier = Search(answer, prices), _Verifier(answer, prices, wrap)
    data = list(dict.fromkeys(search.data()))
    prices.keep_treatments_dearer(data)
    found = verifier.best(_spread(data, prices), _OF_DATA)
    found += verifier.best(sorted(search.structure(search.latent), key=prices.of), _OF_A_KIND)
    if not found:
        found += verifier.best(sorted(search.structure(search.latent, with_data=True), key=prices.of), _OF_A_KIND)
    assumptions = sorted(search.structure(search.links), key=prices.of)
    found += verifier.best(assumptions, min(_OF_A_KIND, _MOST - len(found)))
    if not found:
        mixed = sorted(search.structure([*search.latent, *search.links], with_data=True), key=prices.of)
        found = verifier.best(mixed, _OF_A_KIND) or verifier.vanishing[:1]
    found.sort(key=lambda remedy: (remedy.cost, get_args(Kind).index(remedy.kind)))
    return Remedies(found, list(_notes(answer, search, bool(data))))


def _spread(changes: list[Change], costs: Costs) -> list[Change]:
    """Cheapest first, but with the best that sets a treatment and the best that sets none ahead of the rest."""
    changes = sorted(changes, key=costs.of)
    best: dict[bool, Change] = {}
    for change in changes:
        best.setdefault(costs.treatments.isdisjoint(change.settings), change)
    return list(dict.fromkeys([*best.values(), *changes]))


def _notes(answer: Answer, search: Search, data_help: bool) -> Iterator[str]:
    if search.missing is None and answer.verdict == "not identifiable":
        yield f"No experiment can help on this graph: {_ANY_VALUES}"
    elif search.missing is None:
        yield f"No experiment can help to find a formula on this graph: a term of {_ANY_VALUES}"
    elif not data_help and not search.cut_short:
        yield "No experiment can help on this graph without setting a variable that is excluded."
    if search.cut_short:
        yield "The search reached its limit on this graph, so remedies with very many parts are not listed."


class _Verifier(Generic[G]):
    def __init__(self, answer: Answer, costs: Costs, wrap: Callable[[Diagram], G]) -> None:
        self._answer = answer
        self._costs = costs
        self._wrap = wrap
        self.vanishing: list[Remedy[G]] = []  # those that work by assuming the effect away

    def best(self, changes: Iterable[Change], count: int) -> list[Remedy[G]]:
        """The first few changes that give a formula and leave the effect in place."""
        return list(islice(filter(None, map(self._remedy, changes)), count))

    def _remedy(self, change: Change) -> Remedy[G] | None:
        old = self._answer
        diagram, sources = change.diagram(old.diagram), change.sources(old.sources)
        try:
            new = Answer(diagram, old.query, sources, old.method)
        except CausalError:  # without these edges the evidence is impossible
            return None
        if new.formula is None:
            return None
        vanishes = bool(change.dropped) and (new.formula.root is ZERO or _causes(new) != _causes(old))
        remedy = Remedy(
            change.kind,
            change.describe(vanishes),
            self._costs.of(change),
            self._wrap(diagram),
            sources_text(sources),
            new,
            new.formula,
            change.nodes,
            change.dropped,
        )
        if vanishes:
            self.vanishing.append(remedy)
            return None
        return remedy


def _causes(answer: Answer) -> list[set[str]]:
    """The treatments that reach an outcome at all, and those that do so past the other treatments."""
    graph, treated = answer.problem.graph, answer.problem.scope.treated
    outcomes = graph.mask(name for name, role in answer.roles.items() if role == "outcome")
    reaching = graph.ancestors(outcomes), graph.parents_of(graph.ancestors(outcomes, ~treated))
    return [set(graph.named(nodes & treated)) for nodes in reaching]
