"""What a diagram implies about the distribution of its measured variables, and whether some data agree."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import islice
from numbers import Real
from typing import TYPE_CHECKING, NamedTuple

from causalwidgets.derivation.showing import Showing
from causalwidgets.derivation.words import agree, listed
from causalwidgets.errors import CausalError
from causalwidgets.expr.formula import Formula
from causalwidgets.expr.nodes import prob
from causalwidgets.graph.diagram import Diagram
from causalwidgets.identify.steps.writer import Writer
from causalwidgets.questions.independences import separable_pairs
from causalwidgets.questions.inquiry import Inquiry
from causalwidgets.questions.verma import WORK, VermaSearch
from causalwidgets.questions.wording import STEPS, counted, writer_for
from causalwidgets.report.blocks import Block, Table

if TYPE_CHECKING:
    import pandas as pd

    from causalwidgets.numeric.independence import Outcome

MAX_TESTS = 2000
_COUNTED = 1000  # the most independences that a card counts
_VERMA_STEPS = 12


class Independence(NamedTuple):
    """`x` is independent of `y` given the variables in `given`, none of which can be left out."""

    x: str
    y: str
    given: tuple[str, ...]

    def __str__(self) -> str:
        return f"{self.x} ⊥ {self.y}" + (f" | {', '.join(self.given)}" if self.given else "")


class VermaConstraint(NamedTuple):
    """`formula` names the variables in `independent_of`, yet does not depend on them, because it equals `meaning`."""

    formula: Formula
    independent_of: tuple[str, ...]
    meaning: Formula

    def __str__(self) -> str:
        return f"{self.formula} does not depend on {listed(self.independent_of)}"


class Implications(Inquiry):
    """Iterating gives the conditional independences, each found when it is asked for. `verma` has the rest."""

    def __init__(self, diagram: Diagram) -> None:
        self._diagram = diagram

    def __iter__(self) -> Iterator[Independence]:
        graph = self._diagram.observed
        names, named = graph.names, lru_cache(len(graph.names))(graph.named)  # many pairs share a separator
        return (
            tuple.__new__(Independence, (names[x], names[y], named(given))) for x, y, given in separable_pairs(graph)
        )

    def __bool__(self) -> bool:
        """Whether any implication of either kind was found."""
        return any(True for _ in self) or bool(self.verma)

    @cached_property
    def _writer(self) -> Writer:
        return writer_for(self._diagram)

    @cached_property
    def _search(self) -> VermaSearch:
        return VermaSearch(self._diagram.observed, self._writer.scope)

    @cached_property
    def verma(self) -> tuple[VermaConstraint, ...]:
        """The constraints that are not plain independences, the shortest first."""
        graph, scope = self._diagram.observed, self._writer.scope
        constraints = []
        for component, idle, node in self._search.found:
            last = 1 << component.bit_length() - 1
            meaning = prob(last, component ^ last, graph.parents_of(component))
            constraints.append(VermaConstraint(Formula(node, scope), graph.named(idle), Formula(meaning, scope)))
        return tuple(constraints)

    @property
    def verma_complete(self) -> bool:
        """False where the search for Verma constraints stopped at its limit."""
        return self._search.complete

    def _show(self) -> Showing:
        writer, graph = self._writer, self._diagram.observed
        first = list(islice(self, _COUNTED + 1))
        for claim in first[:STEPS]:
            _write(writer, claim, f"{_in_words(claim)}.")
        for constraint, (component, idle, node) in zip(self.verma[:_VERMA_STEPS], self._search.found, strict=False):
            parents, last = graph.parents_of(component), 1 << component.bit_length() - 1
            given = f" given {writer.names(component ^ last)}" if component ^ last else ""
            setting = f" when {writer.subject(parents, 'is', 'are')} set" if parents else ""
            writer.add(
                "implications/verma",
                f"This formula names {writer.names(idle)} but cannot depend on {agree(idle.bit_count(), 'it', 'them')}",
                f", because it is the distribution of {writer.names(last)}{given}{setting}.",
                sets={"Y": last, "X": idle, "Z": (component | parents) ^ last},
                equation=(constraint.meaning.root, node),
                cut_into=parents,
            )
        many = len(first) > _COUNTED
        kinds = ["over " * many + counted(min(len(first), _COUNTED), "conditional independence")] if first else []
        if self.verma:
            kinds.append(counted(len(self.verma), "Verma constraint", self.verma_complete))
        remarks = []
        if first[STEPS:]:
            remarks.append(f"The steps show the first {STEPS} independences. Iterate over the answer for all.")
        if self.verma[_VERMA_STEPS:]:
            remarks.append(f"The steps show the {_VERMA_STEPS} shortest Verma constraints, and .verma has the rest.")
        reading = f"The graph implies {listed(kinds)}" if kinds else "The graph implies no conditional independence"
        if not self.verma_complete:
            reading += f"; the search for Verma constraints stopped at its limit of {WORK:,} steps"
        elif not self.verma:
            reading += ", and no Verma constraint"
        if not kinds:
            remarks.append("It may still imply inequalities, which are not listed.")
        verdict = "testable" if kinds else "none found"
        return Showing(self._diagram, verdict, "plain", reading + ".", writer.steps, blocks=remarks)


def implications(diagram: Diagram) -> Implications:
    """One independence for each pair of measured variables that can be separated, and the Verma constraints."""
    return Implications(diagram)


class Tested(NamedTuple):
    """An independence, and what the data say of it."""

    x: str
    y: str
    given: tuple[str, ...]
    test: str
    statistic: float
    effect_size: float  # from 0 to 1, like a correlation
    p: float
    adjusted_p: float
    fails: bool


class ImplicationCheck(Inquiry):
    """True where no independence fails. Iterating gives each test, the smallest p-value first."""

    def __init__(self, diagram: Diagram, tests: Sequence[Tested], alpha: float, remarks: Sequence[str]) -> None:
        self._diagram, self._remarks = diagram, remarks
        self.alpha = alpha
        self.tests = tuple(sorted(tests, key=lambda test: (test.p, -test.effect_size)))
        self.failures = tuple(test for test in self.tests if test.fails)

    def __bool__(self) -> bool:
        return not self.failures

    def __iter__(self) -> Iterator[Tested]:
        return iter(self.tests)

    def __len__(self) -> int:
        return len(self.tests)

    def to_frame(self) -> pd.DataFrame:
        import pandas as pd

        return pd.DataFrame(list(self.tests), columns=list(Tested._fields))

    def _show(self) -> Showing:
        writer, failures = writer_for(self._diagram), self.failures
        caution = "Passing does not prove the graph: others imply the same, and a weak dependence can go unseen. "
        blocks: list[Block] = [*self._remarks, caution * (not failures) + "Verma constraints are not tested."]
        if not self.tests:
            reading = "The graph implies no conditional independence, so there is nothing to test."
            return Showing(self._diagram, "nothing to test", "plain", reading, blocks=blocks)
        total = counted(len(self), "implied independence")
        level = f"at the {float(self.alpha) * 100:g}% level" + (", after Holm's correction" if self.tests[1:] else "")
        if failures:
            pairs = listed([str(Independence(*test[:3])) for test in failures[:3]]) if not failures[3:] else ""
            reading = f"The data contradict {len(failures):,} of {total} {level}{f': {pairs}' if pairs else ''}."
        else:
            denial = "contradict none of" if self.tests[1:] else "do not contradict"
            reading = f"The data {denial} the {total} {level}."
        rule = f"An independence fails where its adjusted p-value is at most {float(self.alpha):g}."
        writer.add("implications/test", rule, " The drawing joins each pair that fails." * bool(failures))
        writer.steps[0] = replace(writer.steps[0], path=tuple(map(_link, failures)), fails=bool(failures))
        for test in self.tests[:STEPS]:
            claim = Independence(*test[:3])
            figures = f"effect size {test.effect_size:.2f}, adjusted p {_p_text(test.adjusted_p, '= ')}"
            finding = "but the data say otherwise" if test.fails else "and the data do not contradict it"
            _write(writer, claim, f"The graph says that {_in_words(claim)}, {finding} ({figures}).")
            if test.fails:
                writer.steps[-1] = replace(writer.steps[-1], path=(_link(test),), fails=True)
        if self.tests[STEPS:]:
            blocks.insert(0, f"The steps show the {STEPS} smallest p-values, and .to_frame() has all.")
        if failures:
            rows = [
                (str(Independence(*t[:3])), f"{t.effect_size:.2f}", _p_text(t.adjusted_p)) for t in failures[:STEPS]
            ]
            blocks.insert(0, Table("", ("Fails", "Effect size", "Adjusted p"), rows))
            return Showing(self._diagram, "contradicted", "no", reading, writer.steps, blocks=blocks)
        return Showing(self._diagram, "not contradicted", "yes", reading, writer.steps, blocks=blocks)


def check_implications(
    diagram: Diagram, data: object, weights: str | None = None, missing: str = "raise", alpha: float = 0.05
) -> ImplicationCheck:
    """Test each implied independence, so that a right graph fails any with a chance of about `alpha` at most."""
    if not (isinstance(alpha, Real) and 0 < float(alpha) < 1):
        raise CausalError(f"alpha must be a number between 0 and 1, such as 0.05, not {alpha!r}.")
    claims = list(islice(Implications(diagram), MAX_TESTS + 1))
    if claims[MAX_TESTS:]:
        raise CausalError(
            f"The graph implies more than {MAX_TESTS:,} independences, which is the limit for a test. "
            "Test a part of it: the projection that hides the other variables."
        )
    from causalwidgets.numeric.independence import examine, holm

    outcomes, remarks = examine(claims, data, weights, missing)
    adjusted = holm([outcome.p for outcome in outcomes])
    tests = [_tested(*each, alpha) for each in zip(claims, outcomes, adjusted, strict=True)]
    return ImplicationCheck(diagram, tests, alpha, remarks)


def _tested(claim: Independence, outcome: Outcome, adjusted: float, alpha: float) -> Tested:
    return Tested(claim.x, claim.y, claim.given, *outcome, adjusted, bool(adjusted <= alpha))


def _in_words(claim: Independence) -> str:
    return f"{claim.x} is independent of {claim.y}" + (f" given {listed(claim.given)}" if claim.given else "")


def _write(writer: Writer, claim: Independence, sentence: str) -> None:
    mask = writer.problem.graph.mask
    sets = {"X": mask([claim.x]), "Y": mask([claim.y]), "Z": mask(claim.given)}
    writer.add("implications/independence", sentence, sets=sets)


def _link(test: Tested) -> tuple[str, str, bool]:
    return test.x, test.y, False


def _p_text(p: float, equals: str = "") -> str:
    return "< 0.0001" if p < 1e-4 else f"{equals}{p:.2g}"
