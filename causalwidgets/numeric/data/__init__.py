"""Users' data frames, and the counts in them."""

from causalwidgets.numeric.data.counts import Counts, Tallies, tally
from causalwidgets.numeric.data.frames import Frame, Frames, Source, source_text, supplied
from causalwidgets.numeric.data.levels import ContinuousError

__all__ = ["ContinuousError", "Counts", "Frame", "Frames", "Source", "Tallies", "source_text", "supplied", "tally"]
