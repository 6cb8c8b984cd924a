"""From a formula to a number."""
