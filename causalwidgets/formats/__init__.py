"""Diagrams in the formats of other tools."""
