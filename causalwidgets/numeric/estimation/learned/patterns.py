"""Which terms are front-door or mediation functionals.

The graph decides, so the form that simplification left does not matter. The formula only says which variables to use.
"""

from __future__ import annotations

from collections.abc import Iterable

from causalwidgets.bits import bits, mask_of
from causalwidgets.expr.nodes import Mean, Node, Prob, leaves
from causalwidgets.graph.admg import ADMG
from causalwidgets.graph.separation import connected
from causalwidgets.identify.answer import Answer
from causalwidgets.identify.settle import minimised
from causalwidgets.identify.summands import Summand
from causalwidgets.numeric.estimation.learned.mediation import Mediation
from causalwidgets.variables import Term, subterms

Levels = dict[int | None, int]  # for each slot of the treatment, the children that respond to it. None is its own value


def recognise(answer: Answer, summand: Summand) -> Mediation | None:
    """An estimator for a term that equals its functional in every model of the graph, or else None."""
    graph, scope, solution, node = answer.problem.graph, answer.problem.scope, summand.solution, summand.node
    if node is None or solution.equalities.pairs or not (used := _observed(answer, node)):
        return None
    events = minimised(graph, solution.settled.spread(), solution.equalities)
    terms = subterms(term for term, _ in events.of)
    treatments = {name for term in terms for name, to in term.world if isinstance(to, int)}
    if len(treatments) != 1 or any(term.world for term, _ in events.given):
        return None
    (treatment,) = treatments
    x, outcomes = graph.mask(treatments), graph.mask(term.variable for term, _ in events.of)
    given = {term.variable: slot for term, slot in events.given}
    if outcomes & (x | graph.mask(given)) or outcomes.bit_count() < len(events.of):
        return None
    seen = given.pop(treatment, None)
    evidence = tuple(slot for slot in given.values() if node.free >> slot & 1)  # the rest cannot change the value
    stratum, later = scope.variables(mask_of(evidence)), graph.descendants(x)
    levels = _levels(graph, treatment, terms, seen)
    if levels is None or stratum & later:
        return None
    covariates = used & ~(later | outcomes) | stratum
    for mediated in dict.fromkeys([*levels, seen]):  # where the treatment moves no mediator, there need be none
        others = sum(children for slot, children in levels.items() if slot != mediated)
        candidates = used & later & graph.ancestors(outcomes) & ~(x | outcomes | graph.descendants(others))
        mediators = _unconfounded(graph, x, outcomes, candidates, covariates, mediated == seen)
        unmediated = graph.ancestors(outcomes, ~(mediators | x))
        reaching = [slot for slot, children in levels.items() if children & unmediated]
        direct = reaching[0] if reaching else seen
        if len(reaching) > 1 or direct == mediated:
            continue
        if direct == seen or not connected(graph, x, covariates, -1, x | mediators) & outcomes:
            names = graph.named(mediators), graph.named(covariates & ~stratum)
            asked = tuple(slot for _, slot in events.of)
            is_mean = summand.mean_of is not None
            return Mediation(scope, treatment, direct, mediated, seen, *names, asked, is_mean, evidence)
    return None


def _observed(answer: Answer, node: Node) -> int:
    """The variables in a formula's conditions and probabilities. It has none to offer if it needs an experiment."""
    slots = 0
    for leaf in leaves(node):
        if isinstance(leaf, Prob | Mean):
            if leaf.do:
                return 0
            slots |= leaf.given | (leaf.of if isinstance(leaf, Prob) else 0)
    return answer.problem.scope.variables(slots)


def _levels(graph: ADMG, treatment: str, terms: Iterable[Term[int]], seen: int | None) -> Levels | None:
    """None if a child responds to two levels. Otherwise each variable has one value, in whichever term it occurs."""
    x = graph.index[treatment]
    found: dict[int, int | None] = {}
    for term in terms:
        world = dict(term.world)
        slot = to if isinstance(to := world.get(treatment), int) else seen
        for child in bits(graph.children[x] & graph.ancestors(graph.mask([term.variable]), ~graph.mask(world))):
            if found.setdefault(child, slot) != slot:
                return None
    levels: Levels = {}
    for child, slot in sorted(found.items()):
        levels[slot] = levels.get(slot, 0) | 1 << child
    return levels


def _unconfounded(graph: ADMG, x: int, outcomes: int, candidates: int, covariates: int, factual: bool) -> int:
    """Those of the candidates that can be mediators together, once the arrows out of them and of X are cut.

    They are separated from the outcomes by X and the covariates. Unless they keep their `factual` values, they are
    also separated from X by the covariates. Dropping one gives it its arrows back, which may rule out others.
    """
    while candidates:
        cut = x | candidates
        reached = connected(graph, outcomes, x | covariates, -1, cut)
        if not factual:
            reached |= connected(graph, x, covariates, -1, cut)
        if not reached & candidates:
            break
        candidates &= ~reached
    return candidates
