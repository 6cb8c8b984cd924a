"""The results of the two papers that judge identifiability without giving a formula, as functions of a graph.

`identify` applies and cites all the others. Each function here takes a `Graph` or its text, projects out the latent
variables, and returns an `Argument`. The data are the observations, unless a function takes `available`.

>>> keep_ancestors("X -> Y -> Z; X <-> Z", "P(Y | do(X))")
Tian and Pearl, Lemma 2: identifiable.
Only Y and its ancestors matter, which leaves out Z.
  P(y | do(x)) is identifiable in X -> Y
"""

from causalwidgets.theory.argument import Argument, Question
from causalwidgets.theory.counterfactuals import split_into_ctf_factors
from causalwidgets.theory.direct import (
    direct_effect_among_ancestors,
    direct_effect_criterion,
    direct_effect_in_component,
)
from causalwidgets.theory.effects import (
    c_factor_from,
    carry_verdict,
    keep_ancestors,
    keep_component,
    split_effect,
    split_treatments,
)

__all__ = [
    "Argument",
    "Question",
    "c_factor_from",
    "carry_verdict",
    "direct_effect_among_ancestors",
    "direct_effect_criterion",
    "direct_effect_in_component",
    "keep_ancestors",
    "keep_component",
    "split_effect",
    "split_into_ctf_factors",
    "split_treatments",
]
