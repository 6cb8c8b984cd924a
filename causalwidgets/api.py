"""The public `Graph`, `Result` and `identify`."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar

from causalwidgets.derivation.step import Step
from causalwidgets.errors import CausalError
from causalwidgets.expr import text
from causalwidgets.expr.formula import Formula
from causalwidgets.graph.diagram import Diagram, Edge, Public
from causalwidgets.identify.answer import METHODS, Answer, Verdict
from causalwidgets.identify.witness import Witness
from causalwidgets.questions import arguments
from causalwidgets.questions.askable import Askable
from causalwidgets.render.exports.exportable import Exportable
from causalwidgets.report.printing import Reported
from causalwidgets.syntax.cell import default_query, read_query, read_sources

if TYPE_CHECKING:
    from causalwidgets.identify.remedies import Remedies
    from causalwidgets.numeric.bounds import Bounds
    from causalwidgets.numeric.check import Check
    from causalwidgets.numeric.counterexample import Counterexample
    from causalwidgets.numeric.estimation.finding import Estimate
    from causalwidgets.numeric.verify import Verification
    from causalwidgets.render.findings import Finding

_Finding = TypeVar("_Finding", bound=Reported)


class Graph(Askable, Exportable):
    """A causal diagram. `directed` and `bidirected` are pairs of names; `nodes` adds any that have no edge.

    >>> Graph(directed=[("X", "M"), ("M", "Y")], bidirected=[("X", "Y")])
    Graph.parse('X -> M; M -> Y; X <-> Y')
    """

    def __init__(
        self,
        directed: Iterable[Edge] = (),
        bidirected: Iterable[Edge] = (),
        nodes: Iterable[str] = (),
        latent: Iterable[str] = (),
    ) -> None:
        super().__init__(
            _edges("directed", directed),
            _edges("bidirected", bidirected),
            arguments.names("nodes", nodes),
            arguments.names("latent", latent),
        )

    @classmethod
    def parse(cls, source: str, format: str | None = None) -> Self:  # noqa: A002
        """Read a graph from text: statements such as `X -> M -> Y; X <-> Y`, or any format that `read` takes."""
        from causalwidgets.formats.reading import parse

        return cls.wrap(parse(arguments.text("The graph", source), format))

    @classmethod
    def read(cls, path: str | PathLike[str], format: str | None = None) -> Self:  # noqa: A002
        """Read a file of dagitty, DOT, GML, GraphML, Tetrad, Causal Fusion, bnlearn or CSV, as its content shows."""
        from causalwidgets.formats.reading import read

        return cls.wrap(read(path, format))

    @classmethod
    def convert(cls, graph: object) -> Self:
        """From a graph of networkx, y0 or pgmpy."""
        from causalwidgets.formats.objects import from_object

        return cls.wrap(graph if isinstance(graph, Diagram) else from_object(graph))

    def to_networkx(self) -> Any:
        """As a networkx graph, which `convert` reads back."""
        from causalwidgets.formats.objects import to_networkx

        return to_networkx(self)

    @classmethod
    def wrap(cls, diagram: Diagram) -> Self:
        graph = cls.__new__(cls)
        vars(graph).update(vars(diagram))
        return graph

    def widget(self) -> Any:
        """The same view as an ipywidget, to compose with sliders and dropdowns."""
        from causalwidgets.widgets.view import widget

        return widget(self)

    def cytoscape(self) -> Any:
        """The drawing as an ipycytoscape widget."""
        from causalwidgets.widgets.cytoscape import cytoscape

        return cytoscape(self)

    def __str__(self) -> str:
        from causalwidgets.render.plain import graph_text

        return graph_text(self)

    def __repr__(self) -> str:
        return f"Graph.parse({str(self)!r})"

    def _contents(self) -> tuple[Diagram, dict[str, Finding]]:
        return self, {}

    def _key(self) -> tuple[frozenset[object], ...]:
        return tuple(map(frozenset, (self.nodes, self.directed, map(frozenset, self.bidirected), self.latent)))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Graph) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def _repr_mimebundle_(self, **_: object) -> dict[str, Any]:
        from causalwidgets.render.bundle import graph_bundle

        return graph_bundle(self)


class Result(Exportable):
    """What `identify` found. In a notebook it shows as the formula, the drawing and the derivation."""

    def __init__(self, answer: Answer) -> None:
        self.answer = answer
        self.findings: dict[str, Reported] = {}  # what was last worked out on request, which the card shows too

    @property
    def graph(self) -> Graph:
        return Graph.wrap(self.answer.diagram)

    @property
    def identifiable(self) -> bool:
        return self.answer.formula is not None

    @property
    def verdict(self) -> Verdict:
        return self.answer.verdict

    @property
    def query(self) -> Formula:
        """The question, in standard notation."""
        return self.answer.question

    @property
    def formula(self) -> Formula | None:
        """The query in terms of the available data, or None where it is not identifiable."""
        return self.answer.formula

    @property
    def steps(self) -> tuple[Step, ...]:
        return self.answer.steps

    @property
    def witness(self) -> Witness | None:
        """Where the query is not identifiable, the part of the graph that shows it."""
        return self.answer.witness

    @property
    def parts(self) -> dict[str, Result]:
        """For a decomposition, the effects that it splits the query into, by name."""
        return {part.query.name.label: Result(part) for part in self.answer.parts if part.query.name}

    def verify(self, seed: int = 0, models: int = 3) -> Verification:
        """Check the formula, and every equation of the derivation, in random exact models of the graph."""
        from causalwidgets.numeric.verify import verify

        return verify(self.answer, seed, models)

    def check(self, formula: str, seed: int = 0) -> Check:
        """Say whether your own formula, such as "sum_z P(Y | X, Z) P(Z)", is right, or show a model where not."""
        from causalwidgets.numeric.check import check

        return check(self.answer, arguments.text("The formula", formula), seed)

    def counterexample(self) -> Counterexample:
        """Two models that agree on every available distribution and differ on the query."""
        from causalwidgets.numeric.refute import counterexample

        return self._keep("counterexample", counterexample(self.answer))

    def remedies(self, costs: Mapping[str, float] | None = None, exclude: Iterable[str] = ()) -> Remedies[Graph]:
        """Changes that would each make the query identifiable, cheapest first.

        `costs` gives the cost of setting or measuring a variable, and `exclude` names those that can be neither.
        """
        from causalwidgets.identify.remedies import remedies

        return self._keep("remedies", remedies(self.answer, costs, arguments.names("exclude", exclude), Graph.wrap))

    def estimate(
        self,
        data: object,
        weights: str | None = None,
        missing: str = "raise",
        *,
        seed: int = 0,
        regressor: object = None,
        classifier: object = None,
    ) -> Estimate:
        """The formula's value in the data, with a 95% interval.

        `data`, `weights` and `missing` are as for `bounds`. Discrete data are counted. Continuous or numerous
        covariates go through learners, which a scikit-learn `regressor` and `classifier` can replace.
        """
        from causalwidgets.numeric.estimation.choice import estimate
        from causalwidgets.numeric.estimation.fit import Options

        return self._keep(
            "estimate", estimate(self.answer, data, Options(weights, missing, seed, regressor, classifier))
        )

    def bounds(self, data: object, weights: str | None = None, missing: str = "raise") -> Bounds:
        """The values of the query that discrete data allow.

        `data` is a data frame, or a dictionary with one for each source. `weights` names a column of counts.
        Rows with missing values are left out only with `missing="drop"`.
        """
        from causalwidgets.numeric.bounds import bounds

        return self._keep("bounds", bounds(self.answer, data, weights, missing))

    def widget(self) -> Any:
        """The same view as an ipywidget, to compose with sliders and dropdowns."""
        from causalwidgets.widgets.view import widget

        return widget(self)

    def cytoscape(self) -> Any:
        """The drawing as an ipycytoscape widget, which highlights each step."""
        from causalwidgets.widgets.cytoscape import cytoscape

        return cytoscape(self)

    def _contents(self) -> tuple[Answer, dict[str, Finding]]:
        from causalwidgets.render.exports.saved import whole_findings

        return self.answer, whole_findings(self.answer, self.findings)

    def _keep(self, name: str, finding: _Finding) -> _Finding:
        self.findings[name] = finding
        return finding

    def __repr__(self) -> str:
        return text.equation(*self.answer.headline) + ("" if self.identifiable else f": {self.verdict}")

    def _repr_mimebundle_(self, **_: object) -> dict[str, Any]:
        from causalwidgets.render.bundle import answer_bundle
        from causalwidgets.render.exports.saved import shown_findings

        return answer_bundle(self.answer, shown_findings(self.answer, self.findings))


def identify(
    graph: object, query: str | None = None, available: str = "observations", method: str = METHODS[0]
) -> Result:
    """Find the formula for a query, or the proof that there is none.

    This is the complete procedure of Tian and Pearl, "On the Identification of Causal Effects", and of
    Correa, Lee and Bareinboim, "Nested Counterfactual Identification from Arbitrary Surrogate Experiments".
    `graph` is a `Graph`, its text, or what `Graph.convert` takes. Without a query, the effect is that of the
    graph's marked exposure on its marked outcome.
    `available` lists the distributions at hand, such as "observations, do(Z)".
    `method="do-calculus"` derives an effect's formula by Pearl's three rules.

    >>> identify("X -> M -> Y; X <-> Y", "P(Y | do(X))")
    P(y | do(x)) = Σ_{m} P(m | x) Σ_{x'} P(y | x', m) P(x')
    >>> identify("X -> Y; X <-> Y", "P(Y | do(X))").witness
    Hedge(inner=('Y',), outer=('X', 'Y'))
    """
    if not isinstance(graph, Diagram):
        graph = Graph.parse(graph) if isinstance(graph, str) else Graph.convert(graph)
    asked = default_query(graph) if query is None else read_query(arguments.text("The query", query), graph)
    sources = read_sources(arguments.text("available=", available), graph)
    return Result(Answer(graph, asked, sources, method))


def load(path: str | PathLike[str]) -> Graph | Result:
    """Read a graph or a result that `save` wrote as JSON."""
    from causalwidgets.render.exports.saved import loads

    try:
        content = Path(path).read_bytes()
    except (OSError, TypeError, ValueError) as error:
        raise CausalError(f"{path!s:.200} cannot be read: {error!s:.200}") from error
    subject, findings = loads(content, str(path))
    if isinstance(subject, Diagram):
        return Graph.wrap(subject)
    result = Result(subject)
    result.findings = findings
    return result


def _refuted(answer: Answer) -> bool:
    from causalwidgets.numeric.refute import refute

    try:
        return refute(answer, readable=False) is not None
    except CausalError:  # a mean of values that are not numbers
        return False


Answer.refuted = _refuted
Public.graph = Graph.wrap


def _edges(argument: str, edges: object) -> list[Edge]:
    found = []
    for edge in arguments.items(argument, edges):
        match edge:
            case (a, b) if isinstance(a, str) and isinstance(b, str) and a and b:
                found.append((a, b))
            case _:
                raise CausalError(f'{argument}= has {edge!r}, but an edge is a pair of names, such as ("X", "Y").')
    return found
