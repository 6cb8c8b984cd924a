"""One regression: by the default learner, or by the user's scikit-learn estimator."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.special import expit
from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]

from causalwidgets.errors import CausalError
from causalwidgets.numeric.contraction import Array
from causalwidgets.numeric.estimation.fit import Options
from causalwidgets.numeric.estimation.learned.design import Design
from causalwidgets.numeric.estimation.learned.splines import coefficients, with_jumps

Predictor = Callable[[Design], Array]
BOOSTED_FROM = 5000  # training rows
_BOOSTED_ON = 200_000  # at most
_MAX_COPIES = 2_000_000  # of rows, for an estimator that takes no weights


class Learners:
    def __init__(self, options: Options, on_fit: Callable[[], object] = lambda: None) -> None:
        self.used: dict[str, None] = {}  # the names of those that were fitted
        self._seed = int(np.random.default_rng(options.seed).integers(2**31))
        self._on_fit = on_fit
        self._regressor = self._prepared(options.regressor, "regressor", "predict")
        self._classifier = self._prepared(options.classifier, "classifier", "predict_proba")

    def fit(self, design: Design, rows: Array, target: Array, weights: Array, binary: bool, copies: bool) -> Predictor:
        """Learn the target's mean from the rows of a mask. `target` and `weights` have those rows only."""
        if not design.width or target.min() == target.max():
            mean = np.average(target, weights=weights)
            return lambda asked: np.full(asked.n, mean)
        self._on_fit()
        estimator = self._classifier if binary else self._regressor
        if estimator is None:
            if copies:  # they tell no more about the curve's shape than one row does
                weights = weights * weights.sum() / (weights @ weights)
            predict = self._default(design, np.flatnonzero(rows), target, weights, binary)
        else:
            self.used[type(_last_step(estimator)[1]).__name__] = None
            predict = _supplied(estimator, design.plain[rows], target, weights, binary)
        known: dict[Design, Array] = {}

        def remembered(asked: Design) -> Array:
            if asked not in known:
                known[asked] = predict(asked)
            return known[asked]

        return remembered

    def _default(self, design: Design, rows: Array, target: Array, weights: Array, binary: bool) -> Predictor:
        """Penalised splines, with a few jumps or, where the rows are many, boosted trees for what they leave."""
        order = np.random.default_rng(self._seed).permutation(len(rows))
        rows, target, weights = rows[order], target[order], weights[order]
        centre, scale = (0.0, 1.0) if binary else (target.mean(), target.std())
        target = (target - centre) / scale
        low, high = target.min() - np.ptp(target), target.max() + np.ptp(target)
        self.used["penalised splines"] = None
        if len(rows) < BOOSTED_FROM:
            matrix, groups = design.basis
            curve = with_jumps(matrix[rows], groups, design.plain[rows], target, weights, binary)
            link: Predictor = lambda asked: curve(asked.basis.matrix, asked.plain)  # noqa: E731
        else:
            link = self._boosted(design, rows, target, weights, binary)
        return lambda asked: expit(link(asked)) if binary else centre + scale * np.clip(link(asked), low, high)

    def _boosted(self, design: Design, rows: Array, target: Array, weights: Array, binary: bool) -> Predictor:
        from sklearn.ensemble import HistGradientBoostingRegressor

        self.used["boosted trees"] = None
        beta = coefficients(*design.basis, rows, target, weights, binary).astype(np.float32)
        rows, target, weights = rows[:_BOOSTED_ON], target[:_BOOSTED_ON], weights[:_BOOSTED_ON]
        fitted = (design.basis.matrix @ beta)[rows].astype(float)
        fitted = expit(fitted) if binary else fitted
        # For a binary target the trees take one Newton step in the log odds.
        spread = np.maximum(fitted * (1 - fitted), 0.01) if binary else np.ones(len(rows))
        weights = weights * spread
        trees = HistGradientBoostingRegressor(
            learning_rate=0.2,
            max_leaf_nodes=16,
            min_samples_leaf=50,
            l2_regularization=10,
            early_stopping=True,
            n_iter_no_change=4,
            random_state=self._seed,
        )
        with threadpool_limits(1, "openmp"):  # its threads stall each other on a busy machine
            trees.fit(design.binned[rows], (target - fitted) / spread, weights if np.ptp(weights) else None)

        def link(asked: Design) -> Array:
            with threadpool_limits(1, "openmp"):
                return np.asarray(asked.basis.matrix @ beta + trees.predict(asked.binned))

        return link

    def _prepared(self, estimator: Any, kind: str, method: str) -> Any:
        """A seeded copy of the user's estimator."""
        if estimator is None:
            return None
        from sklearn.base import BaseEstimator, clone, is_classifier, is_regressor

        if isinstance(estimator, type):
            raise CausalError(f"{kind}= takes an estimator, not its class. Write {estimator.__name__}().")
        name = type(estimator).__name__
        fits = is_regressor if kind == "regressor" else is_classifier
        if not (isinstance(estimator, BaseEstimator) and fits(estimator)):
            raise CausalError(f"{kind}= must be a scikit-learn {kind}, and {name} is not one.")
        if not hasattr(estimator, method):
            raise CausalError(
                f"The {kind} {name} has no {method}. Choose another, or wrap it in CalibratedClassifierCV."
            )
        copy = clone(estimator)
        unseeded = [key for key, value in copy.get_params().items() if key.endswith("random_state") and value is None]
        return copy.set_params(**dict.fromkeys(unseeded, self._seed))


def _last_step(estimator: Any) -> tuple[str, Any]:
    """What ends a pipeline, and the prefix that passes it an argument."""
    from sklearn.pipeline import Pipeline

    prefix = ""
    while isinstance(estimator, Pipeline):
        name, estimator = estimator.steps[-1]
        prefix += f"{name}__"
    return prefix, estimator


def _supplied(estimator: Any, matrix: Array, target: Array, weights: Array, binary: bool) -> Predictor:
    from sklearn.base import clone
    from sklearn.utils.validation import has_fit_parameter

    prefix, last = _last_step(estimator)
    subject = f"The {'classifier' if binary else 'regressor'} {type(last).__name__}"
    extra = {}
    if (weights != 1).any():
        if has_fit_parameter(last, "sample_weight"):
            extra[f"{prefix}sample_weight"] = weights
        elif (weights % 1).any() or weights.sum() > _MAX_COPIES:
            raise CausalError(
                f"{subject} takes no sample_weight, so the weights must be whole and add up to at most "
                f"{_MAX_COPIES:,}. Choose an estimator that takes weights."
            )
        else:
            matrix, target = (np.repeat(part, weights.astype(int), axis=0) for part in (matrix, target))
    try:
        model = clone(estimator).fit(matrix, target.astype(int) if binary else target, **extra)
    except Exception as error:  # the user's own code can raise anything
        raise CausalError(f"{subject} failed on {len(target):,} rows: {type(error).__name__}: {error}") from error

    def predict(asked: Design) -> Array:
        try:
            raw = model.predict_proba(asked.plain)[:, 1] if binary else model.predict(asked.plain)
            found = np.asarray(raw, float).reshape(asked.n)
        except Exception as error:
            raise CausalError(f"{subject} failed to predict: {type(error).__name__}: {error}") from error
        if not np.isfinite(found).all():
            raise CausalError(f"{subject} predicted values that are missing or infinite.")
        return found

    return predict
