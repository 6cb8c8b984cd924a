"""One step of a derivation."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from causalwidgets.expr.formula import Formula, Notation


@dataclass(frozen=True, slots=True)
class SetName:
    """In a sentence, the label of one of the step's sets, such as `D` or `S_1`."""

    label: str

    def __str__(self) -> str:
        return self.label


Phrase = str | SetName | Formula | Notation


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Response:
    """A variable under one setting of its parents, shown as the simplest term that names it."""

    variable: str
    term: Notation  # such as Y_x
    world: Notation | None  # the settings of the world that it belongs to; None is the factual one

    def __repr__(self) -> str:
        return str(self.term)


@dataclass(frozen=True, slots=True, eq=False)
class Ancestry:
    """The counterfactual ancestors of some events. A bidirected edge joins responses that share noise."""

    responses: tuple[Response, ...]
    directed: tuple[tuple[Response, Response], ...]
    bidirected: tuple[tuple[Response, Response], ...]


@dataclass(frozen=True, slots=True)
class Step:
    """An equation that holds in every model of the graph or, without `left` and `right`, a fact about the graph."""

    rule: str  # a key of `rules.RULES`
    sentence: tuple[Phrase, ...]  # why the rule applies here; its strings are plain text
    sets: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    left: Formula | None = None
    right: Formula | None = None
    via: Formula | None = None  # what `left` equals first, where `right` is that written out
    within: tuple[str, ...] | None = None  # the subgraph in question; None is the whole graph
    cut_into: tuple[str, ...] = ()  # nodes whose incoming edges are cut
    cut_out_of: tuple[str, ...] = ()  # nodes whose outgoing arrows are cut
    ancestry: Ancestry | None = None  # drawn in place of the graph
    responses: Mapping[str, tuple[Response, ...]] = field(default_factory=dict)  # groups in it, labelled as `sets`
    clash: tuple[tuple[Response, Notation], ...] = ()  # two responses, and the value that each gives one variable
    path: tuple[tuple[str, str, bool], ...] = ()  # edges to trace, each a tail, a head and whether it is bidirected
    fails: bool = False  # what the step marks is at fault, as an open path or a failed test is
    routine: bool = False  # algebra that a reader may skip

    @property
    def explanation(self) -> str:
        return "".join(map(str, self.sentence))
