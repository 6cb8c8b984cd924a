"""From a question to its formula, or to the proof that there is none."""
