"""Numbers: exact models, and formulas evaluated in them or on data."""
