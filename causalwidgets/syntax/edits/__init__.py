"""Edits to a diagram, made in the text that defines it. Comments and other statements stay as they were typed."""
