"""A still drawing as plain shapes, from which SVG, PNG and TikZ are all written."""
