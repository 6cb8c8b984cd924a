"""A diagram, laid out, with the part that each variable plays."""

from __future__ import annotations

from collections.abc import Mapping

from causalwidgets.graph.diagram import Diagram
from causalwidgets.graph.layout import lay_out


class Figure:
    """What every drawing starts from. Without `roles`, the diagram's own exposures and outcomes are marked."""

    def __init__(self, diagram: Diagram, roles: Mapping[str, str] | None = None) -> None:
        if roles is None:
            roles = dict.fromkeys(diagram.outcomes, "outcome") | dict.fromkeys(diagram.exposures, "treatment")
        self.diagram = diagram
        self.roles = roles
        self.latent = frozenset(diagram.latent)
        self.layout = lay_out(
            diagram.nodes,
            diagram.directed,
            diagram.bidirected,
            positions=diagram.positions,
            # Where nothing is marked, the customary names say which path belongs on the main row.
            causes=[name for name, role in roles.items() if role == "treatment"] or ["X"],
            effects=[name for name, role in roles.items() if role == "outcome"] or ["Y"],
            aside=self.latent,
        )
