"""Causal diagrams: their structure, separation, projection and layout."""
