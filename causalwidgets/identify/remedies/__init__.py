"""Changes that would make a query identifiable."""

from causalwidgets.identify.remedies.choose import remedies
from causalwidgets.identify.remedies.remedy import Remedies, Remedy

__all__ = ["Remedies", "Remedy", "remedies"]
