"""Rewrites of a formula that the graph justifies."""
