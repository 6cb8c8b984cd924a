"""A change to the data or to the graph, and how it reads."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from causalwidgets.derivation.words import agree, listed
from causalwidgets.expr.text import name_text, source_text
from causalwidgets.graph.diagram import Diagram
from causalwidgets.identify.remedies.remedy import Kind, Link
from causalwidgets.query import Sources


class Change(NamedTuple):
    experiments: tuple[tuple[str, ...], ...] = ()  # observations set no variable
    measured: tuple[str, ...] = ()
    dropped: tuple[Link, ...] = ()

    @property
    def kind(self) -> Kind:
        if self.dropped:
            return "assume"
        if self.measured:
            return "measure"
        return "experiment" if any(self.experiments) else "observations"

    @property
    def settings(self) -> list[str]:
        """Each variable, once for every experiment that sets it."""
        return list(chain(*self.experiments))

    @property
    def nodes(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(chain(self.settings, self.measured, *((a, b) for a, b, _ in self.dropped))))

    def diagram(self, old: Diagram) -> Diagram:
        if not (self.measured or self.dropped):
            return old
        dropped, measured = set(self.dropped), set(self.measured)
        return Diagram(
            [edge for edge in old.directed if (*edge, False) not in dropped],
            [edge for edge in old.bidirected if (*edge, True) not in dropped],
            old.nodes,
            [node for node in old.latent if node not in measured],
            positions=old.positions,
            exposures=old.exposures,
            outcomes=old.outcomes,
        )

    def sources(self, old: Sources) -> Sources:
        return Sources(old.experiments + self.experiments, old.every)

    def describe(self, vanishes: bool) -> str:
        """
        >>> Change(((), ("Z",)), ("U",)).describe(vanishes=False)
        'Measure U, collect observations and run an experiment on Z.'
        """
        clauses = []
        if self.dropped:
            edges = [f"{name_text(a)} {'<->' if both else '->'} {name_text(b)}" for a, b, both in self.dropped]
            clauses.append(f"assume that {listed(edges)} {agree(len(edges), 'is', 'are')} absent")
        if self.measured:
            clauses.append(f"measure {_names(self.measured)}")
        if () in self.experiments:
            clauses.append("collect observations")
        experiments = [names for names in self.experiments if names]
        if len(experiments) == 1:
            clauses.append(f"run an experiment on {_names(experiments[0])}{' together' * (len(experiments[0]) > 1)}")
        elif experiments:
            clauses.append(f"run the experiments {listed([source_text(names) for names in experiments])}")
        sentence = listed(clauses) + ", which assumes away an effect that the query asks about" * vanishes
        return f"{sentence[0].upper()}{sentence[1:]}."


def sources_text(sources: Sources) -> str:
    return "do(*)" if sources.every else ", ".join(map(source_text, sources.experiments))


def _names(names: Sequence[str]) -> str:
    return listed([name_text(name) for name in names])
