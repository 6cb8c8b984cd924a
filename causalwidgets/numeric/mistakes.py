"""What can be told of a wrong formula from its shape and the graph, each in one sentence."""

from __future__ import annotations

from typing import NamedTuple

from causalwidgets.derivation.words import agree, listed
from causalwidgets.expr.plain import Plain
from causalwidgets.graph.admg import ADMG
from causalwidgets.graph.paths import Path, open_path
from causalwidgets.identify.answer import Answer
from causalwidgets.numeric.tensors import free_symbols, subjects_of
from causalwidgets.query import Quantity
from causalwidgets.syntax.factors import events_of
from causalwidgets.syntax.formulas import Typed
from causalwidgets.syntax.names import shown
from causalwidgets.variables import Term


def beyond_the_data(answer: Answer, typed: Typed) -> str | None:
    """Why the available data do not give one of the formula's factors."""
    experiments = set(map(frozenset, answer.sources.experiments))
    for factor in typed.factors:
        if latent := sorted(factor.variables.intersection(answer.diagram.latent)):
            return f"{typed.quote(factor)} needs {_names(latent)}, which {agree(len(latent), 'is', 'are')} latent."
        if factor.experiment is None:
            return f"{typed.quote(factor)} is a counterfactual that no single experiment shows."
        if not (answer.sources.every or factor.experiment in experiments):
            source = f"an experiment on {_names(sorted(factor.experiment))}" if factor.experiment else "observations"
            return f"{typed.quote(factor)} needs {source}, which the available data do not include."
    return None


def hidden_value(question: Plain, plain: Plain) -> str | None:
    """A sum whose index has the name of one of the query's values, and leaves that value unused."""
    summed = {index for node in plain["nodes"] for index in node.get("over", ())}
    for symbol in free_symbols(question):
        if symbol in summed and symbol not in free_symbols(plain):
            name = shown(symbol)
            return f"It sums over {name}, so the query's own {name} is lost: call the index {name}' to keep them apart."
    return None


class _Effect(NamedTuple):
    outcomes: frozenset[str]
    treatments: frozenset[str]
    strata: frozenset[str]


def bad_adjustment(answer: Answer, plain: Plain) -> str | None:
    """Where the formula has the shape Σ_z P(y | x, z) P(z), or just P(y | x), what is wrong with z or its weights."""
    effects = {_effect(quantity) for _, quantity in answer.query.terms}
    effect = effects.pop()
    nodes = plain["nodes"]
    if effect is None or effects or any(node["op"] in ("ratio", "counterfactual", "expectation") for node in nodes):
        return None
    factors = [node for node in nodes if node["op"] in ("p", "mean")]
    responses = [node for node in factors if subjects_of(node) == effect.outcomes]
    weights = [node for node in factors if node not in responses]
    conditions = {frozenset(node["given"]) for node in responses}
    if len(conditions) != 1 or any(node["do"] for node in factors):
        return None
    given = conditions.pop()
    adjusted = given - effect.treatments - effect.strata
    weighted = [name for node in weights for name in subjects_of(node)]
    summed = {plain["symbols"][index] for node in nodes for index in node.get("over", ())}
    graph = answer.diagram.whole
    if not (effect.strata <= given and {*weighted} <= adjusted == summed - effect.outcomes):
        return None
    if not effect.treatments <= given:
        chained = given == {*weighted} and all(node["given"].keys() == effect.treatments for node in weights)
        return _chained(graph, effect, given) if weights and chained else None
    if missing := sorted(adjusted.difference(weighted)):
        return f"It sums over {_names(missing)} without weighting each value by its probability."
    if tilted := [node for node in weights if effect.treatments.intersection(node["given"])]:
        return _tilted(graph, effect, tilted, len(weights))
    if fault := _bad_set(graph, effect, adjusted):
        return fault
    if len(adjusted) > 1 and len(weights) > 1 and not any(adjusted.intersection(node["given"]) for node in weights):
        return f"It weights {_names(sorted(adjusted))} as if they were independent: use their joint distribution."
    return None


def _tilted(graph: ADMG, effect: _Effect, tilted: list[Plain], weights: int) -> str | None:
    """Weights that are conditional on a treatment. For a mediator that may be as it should be."""
    subjects, given = subjects_of(tilted[0]), frozenset(tilted[0]["given"])
    start = f"It weights {_names(sorted(subjects))} conditionally on {_names(sorted(given & effect.treatments))}"
    if weights == 1 and given == effect.treatments | effect.strata:
        return f"{start}, so the sum collapses and adjusts for nothing."
    if graph.mask(subjects) & graph.descendants(graph.mask(effect.treatments)):
        return None
    return f"{start}, where an adjustment takes the distribution over all treatments."


def _chained(graph: ADMG, effect: _Effect, mediators: frozenset[str]) -> str | None:
    """Σ_m P(m | x) P(y | m): the front door without its inner adjustment."""
    if path := _open_back_door(graph, graph.mask(mediators), graph.mask(effect.outcomes), 0):
        names = _names(sorted(mediators))
        return (
            f"It takes conditioning on {names} for setting {names}, but the back-door path {path.spelt(shown)} is open."
        )
    return None


def _effect(quantity: Quantity) -> _Effect | None:
    """The quantity as P(outcomes | do(treatments), strata), if it is one."""
    terms = [term for term, _ in events_of(quantity)]
    cut = len(terms) - len(quantity.given)
    world = dict(terms[0].world)
    if not world or any(isinstance(to, Term) for to in world.values()) or any(dict(t.world) != world for t in terms):
        return None
    outcomes, strata = (frozenset(term.variable for term in side) for side in (terms[:cut], terms[cut:]))
    return None if (outcomes | strata) & world.keys() else _Effect(outcomes, frozenset(world), strata)


def _bad_set(graph: ADMG, effect: _Effect, adjusted: frozenset[str]) -> str | None:
    outcomes, treatments, strata = map(graph.mask, effect)
    held = graph.mask(adjusted)
    later = held & graph.descendants(treatments)
    mediators = later & graph.ancestors(outcomes)
    path = None if mediators else _open_back_door(graph, treatments, outcomes, held | strata)
    if later and not (path and _open_back_door(graph, treatments, outcomes, held & ~later | strata)):
        culprit = graph.named(mediators or later)[0]
        cause = graph.named(treatments & graph.ancestors(graph.mask([culprit])))[0]
        harm = ", which blocks part of the effect" if mediators else ""
        return f"It adjusts for {shown(culprit)}, a descendant of the treatment {shown(cause)}{harm}."
    if path is None:
        return None
    spelt = path.spelt(shown)
    if openers := held & graph.descendants(path.colliders):
        return f"Adjusting for {_names(graph.named(openers))} opens the back-door path {spelt} at a collider."
    subject = f"Adjusting for {_names(graph.named(held))}" if held else "It adjusts for nothing, which"
    return f"{subject} leaves the back-door path {spelt} open."


def _open_back_door(graph: ADMG, treatments: int, outcomes: int, given: int) -> Path | None:
    return open_path(graph, treatments, outcomes, given, back_door=True)


def _names(names: list[str] | tuple[str, ...]) -> str:
    return listed([shown(name) for name in names])
