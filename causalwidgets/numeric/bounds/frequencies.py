"""Formulas at the frequencies in the data."""

from causalwidgets.numeric.estimation.discrete.frequencies import plug_in

__all__ = ["plug_in"]
