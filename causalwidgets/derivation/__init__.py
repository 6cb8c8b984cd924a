"""Derivations as data: steps, and the table of rules that they cite."""
