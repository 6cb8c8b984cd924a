"""Which estimator serves a formula and some data: counts where they do, and otherwise learners."""

from __future__ import annotations

from collections.abc import Sequence

from causalwidgets.derivation.words import agree, listed
from causalwidgets.errors import CausalError
from causalwidgets.identify.answer import Answer
from causalwidgets.numeric.compare import check_options
from causalwidgets.numeric.contraction import TooLargeError
from causalwidgets.numeric.data import ContinuousError, Frames
from causalwidgets.numeric.estimation import discrete
from causalwidgets.numeric.estimation.finding import Estimate
from causalwidgets.numeric.estimation.fit import EmptyStratumError, Fit, Options


def estimate(answer: Answer, data: object, options: Options) -> Estimate:
    if answer.formula is None:
        reason = "is not identifiable" if answer.verdict == "not identifiable" else "has no known formula"
        raise CausalError(f"{answer.question} {reason}, so it has no estimate. Try .bounds(data) or .remedies().")
    check_options(options.seed, 1)
    parts = [part for part in answer.parts if part.formula is not None]
    fit = _fit([answer, *parts], Frames(answer, data), options)
    cautions = list(fit.cautions)
    if lacking := [str(part.question) for part in answer.parts if part.formula is None]:
        cautions.append(f"{listed(lacking)} {agree(len(lacking), 'has', 'have')} no formula, and so no estimate.")

    def finding(place: int, subject: Answer, own: dict[str, Estimate]) -> Estimate:
        contrast = any(sign < 0 for sign, _ in subject.query.terms)
        return Estimate(str(subject.question), fit.rows[place], fit.method, cautions, fit.details, contrast, own)

    return finding(0, answer, {str(part.question): finding(place, part, {}) for place, part in enumerate(parts, 1)})


def _fit(answers: Sequence[Answer], frames: Frames, options: Options) -> Fit:
    try:
        return discrete.fit(answers, frames, options)
    except (ContinuousError, TooLargeError, EmptyStratumError) as error:
        if isinstance(error, EmptyStratumError) and not error.thin:
            raise
        obstacle = error
    from causalwidgets.numeric.estimation import learned

    if fit := learned.fit(answers, frames, options):
        return fit
    raise CausalError(
        f"{obstacle} Continuous or numerous covariates work only in adjustment, front-door and mediation formulas."
    )
