"""What discrete data say about a query, whether or not it has a formula."""

from causalwidgets.numeric.bounds.finding import Bounds
from causalwidgets.numeric.bounds.search import bounds

__all__ = ["Bounds", "bounds"]
