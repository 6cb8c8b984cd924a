"""Formulas as immutable values, and their printers."""
