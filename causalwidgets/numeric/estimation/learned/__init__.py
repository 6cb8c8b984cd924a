"""Cross-fitted doubly robust estimates, for continuous or numerous covariates."""
