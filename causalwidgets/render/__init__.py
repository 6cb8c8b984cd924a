"""Graphs and answers as view data, SVG, HTML, LaTeX and plain text."""
