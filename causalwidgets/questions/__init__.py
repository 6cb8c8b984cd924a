"""Everyday questions about a diagram, each answered with steps to draw on it."""
