"""A graph or an answer in the formats of papers and of other programs."""
