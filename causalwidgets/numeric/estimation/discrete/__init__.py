"""A formula at the frequencies in discrete data, with an interval from the same counts."""

from causalwidgets.numeric.estimation.discrete.estimator import fit

__all__ = ["fit"]
