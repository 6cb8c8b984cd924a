"""A query's value and interval, from the scores of its terms."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from math import prod, sqrt
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from tqdm import tqdm  # type: ignore[import-untyped]

from causalwidgets.bits import bits
from causalwidgets.derivation.words import agree, listed
from causalwidgets.errors import CausalError
from causalwidgets.expr.nodes import ZERO, Mean, Prob, leaves
from causalwidgets.identify.answer import Answer
from causalwidgets.numeric.contraction import Array, TooLargeError
from causalwidgets.numeric.data.frames import Frames, Source, some
from causalwidgets.numeric.data.levels import ContinuousError
from causalwidgets.numeric.data.rows import load
from causalwidgets.numeric.estimation.fit import LEVEL, EmptyStratumError, Fit, Options, Row
from causalwidgets.numeric.estimation.learned import adjustment, overlap, patterns
from causalwidgets.numeric.estimation.learned.learners import Learners
from causalwidgets.numeric.estimation.learned.sample import Estimator, Sample
from causalwidgets.numeric.tensors import Label
from causalwidgets.syntax.names import shown
from causalwidgets.variables import Symbol

MAX_SETTINGS = 200  # of the symbols: each takes its own regressions
_QUIET = 2  # seconds before progress is shown
_Symbols = Mapping[str, str]  # each symbol's variable


class _Term(NamedTuple):
    sign: int
    estimator: Estimator
    source: Source
    spare: _Symbols  # those that the formula may give any value
    probability: bool


def fit(answers: Sequence[Answer], frames: Frames, options: Options) -> Fit | None:
    """Estimate each answer from the same folds and regressions. None where learners cannot serve some formula."""
    plans = [terms for answer in answers if (terms := _terms(answer)) is not None]
    if len(plans) < len(answers) or not any(plans):
        return None
    symbols = [_symbols(answer, answer.question.root.free) for answer in answers]
    needed: dict[Source, list[str]] = {}
    for terms, own in zip(plans, symbols, strict=True):
        for term in terms:
            needed.setdefault(term.source, []).extend([*term.estimator.variables, *term.spare.values(), *own.values()])
    with tqdm(desc="Estimating", bar_format="{desc}: {n} models fitted in {elapsed}", delay=_QUIET, leave=False) as bar:
        learners = Learners(options, bar.update)
        loaded = load(answers[0], frames, needed, options.weights, options.missing)
        samples = {source: Sample(rows, learners, options.seed) for source, rows in loaded.items()}
        cautions = dict.fromkeys(_dropped(samples))
        try:
            rows = [
                [
                    _row(terms, samples, at, cautions)
                    for at in _settings(own, samples[(terms or max(plans, key=len))[0].source])
                ]
                for terms, own in zip(plans, symbols, strict=True)
            ]
        except ContinuousError as error:
            raise ContinuousError(
                f"{error} Only covariates, mediators and the outcome of a mean, as in E[Y | do(X)], may be continuous.",
                error.column,
            ) from None
    overlaps = [found for sample in samples.values() for found in sample.overlaps.values()]
    cautions |= dict.fromkeys(found.caution for found in overlaps if found.bounded)
    return Fit(rows, _method(samples, learners), list(cautions), [overlap.table(overlaps)] if overlaps else [])


def _terms(answer: Answer) -> list[_Term] | None:
    if answer.formula is None:
        return None
    scope, terms = answer.problem.scope, []
    for summand in answer.summands:
        node = summand.node
        if summand.cancelled_by or node is None or node is ZERO:
            continue
        estimator: Estimator | None = adjustment.recognise(answer, summand) or patterns.recognise(answer, summand)
        sources = {scope.variables(leaf.do) for leaf in leaves(node) if isinstance(leaf, Prob | Mean)}
        if estimator is None or len(sources) != 1:
            return None
        source = tuple(answer.problem.graph.named(sources.pop()))
        spare = _symbols(answer, node.free & ~scope.stated)
        terms.append(_Term(summand.sign, estimator, source, spare, summand.mean_of is None))
    return terms


def _symbols(answer: Answer, slots: int) -> _Symbols:
    scope = answer.problem.scope
    return {value.name: scope.name(slot) for slot in bits(slots) if isinstance(value := scope.value(slot), Symbol)}


def _settings(symbols: _Symbols, sample: Sample, distinct: bool = True) -> list[dict[str, Label]]:
    """The values that the symbols can take. Two of the query's symbols for one variable differ."""
    levels = [sample.levels(variable) for variable in symbols.values()]
    names = listed([shown(variable) for variable in dict.fromkeys(symbols.values())])
    if (count := prod(map(len, levels))) > MAX_SETTINGS:
        raise TooLargeError(
            f"The levels of {names} make {count:,} cases, and the limit with learned covariates is {MAX_SETTINGS}. "
            "Ask for a mean or for given levels, or merge some levels."
        )
    found = [
        dict(zip(symbols, values, strict=True))
        for values in product(*levels)
        if not distinct or len(set(zip(symbols.values(), values, strict=True))) == len(symbols)
    ]
    if not found:
        raise CausalError(f"The query compares more levels of {names} than {sample.rows.name} have.")
    return found


def _row(
    terms: Sequence[_Term], samples: Mapping[Source, Sample], at: Mapping[str, Label], cautions: dict[str, None]
) -> Row:
    value = 0.0
    influences = {source: np.zeros(sample.n) for source, sample in samples.items()}
    for term in terms:
        own, influence = _estimate(term, samples[term.source], at, cautions)
        value += term.sign * own
        influences[term.source] += term.sign * influence
    variance = sum(float(samples[source].weights @ influence**2) for source, influence in influences.items())
    margin = NormalDist().inv_cdf((1 + LEVEL) / 2) * sqrt(variance)
    found = np.array([value, value - margin, value + margin])
    if all(term.probability for term in terms):
        found = found.clip(-sum(term.sign < 0 for term in terms), sum(term.sign > 0 for term in terms))
    return Row(at, *map(float, found))


def _estimate(term: _Term, sample: Sample, at: Mapping[str, Label], cautions: dict[str, None]) -> tuple[float, Array]:
    """The term's value, and how far each row moves it.

    A formula that holds for any value of a variable is averaged over the values that the data support.
    """
    parts, failures = [], []
    for spare in _settings(term.spare, sample, distinct=False):
        setting = {term.spare[symbol]: level for symbol, level in spare.items()}
        try:
            top, bottom = term.estimator.scores(sample, {**at, **spare})
        except (EmptyStratumError, overlap.OverlapError) as error:
            failures.append(error)
            continue
        total = sample.weights @ bottom
        value = sample.weights @ top / total
        parts.append((sample.weights @ sample.where(setting), value, (top - value * bottom) / total))
    if not parts:
        raise failures[0]
    if failures:
        names = listed([shown(variable) for variable in term.spare.values()])
        cautions[f"The formula holds for any value of {names}, and those with too few data were left out."] = None
    shares, values, influences = map(np.array, zip(*parts, strict=True))
    shares = shares / shares.sum()
    influence = shares @ influences
    if not influence.any():
        cautions["The outcome never varies in a group that the formula needs, so the interval is too narrow."] = None
    return float(shares @ values), influence


def _dropped(samples: Mapping[Source, Sample]) -> Iterator[str]:
    for sample in samples.values():
        if count := sample.rows.dropped:
            gaps = some([f"{rows:,} in {shown(variable)}" for variable, rows in sample.rows.missing.items()])
            yield f"Left out of {sample.rows.name}: {count:,} {agree(count, 'row', 'rows')} lacking values, {gaps}."


def _method(samples: Mapping[Source, Sample], learners: Learners) -> str:
    rows = listed([f"{sample.weights.sum():,.0f} rows of {sample.rows.name}" for sample in samples.values()])
    folds = listed([str(count) for count in sorted({sample.fold_count for sample in samples.values()})], "or")
    how = f"Doubly robust estimate with {listed(list(learners.used))}, cross-fitted in {folds} folds"
    how = how if learners.used else "Sample means"
    return f"{how}, from {rows}. The {LEVEL:.0%} interval is from the influence function."
