"""Graphs and results as ipywidgets."""
