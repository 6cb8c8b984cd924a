"""Cross-fitted doubly robust estimates, for continuous or numerous covariates."""

from causalwidgets.numeric.estimation.learned.estimate import fit

__all__ = ["fit"]
