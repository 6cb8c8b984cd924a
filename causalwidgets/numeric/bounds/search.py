"""Bound a query by the best means that fits: its formula, a linear program, or consistency alone."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import product
from math import isnan, nan, prod

from causalwidgets.bits import bits
from causalwidgets.derivation.words import agree, listed
from causalwidgets.errors import CausalError
from causalwidgets.identify.answer import Answer
from causalwidgets.identify.problem import Problem
from causalwidgets.identify.summands import prepare_summands
from causalwidgets.numeric.bounds.finding import Bounds
from causalwidgets.numeric.bounds.linear import EmptyStratumError, Linear, Range, Row
from causalwidgets.numeric.bounds.natural import meet, natural, trivial
from causalwidgets.numeric.bounds.plan import MAX_CELLS, Plan, choose, mentioned
from causalwidgets.numeric.bounds.program import TOLERANCE, UnsolvedError
from causalwidgets.numeric.contraction import TooLargeError
from causalwidgets.numeric.data import ContinuousError, Frames, Source, Tallies, supplied, tally
from causalwidgets.numeric.estimation import discrete, fit
from causalwidgets.numeric.tensors import Label, index, mentions
from causalwidgets.variables import Symbol

MAX_ROWS = 1024  # values of the query's symbols
MAX_SOLVED = 2**18  # rows times the program's unknowns
_FEW_CELLS = 64  # a table that any sample may fill
_PER_CELL = 5  # units for each cell of a larger one


def bounds(answer: Answer, data: object, weights: str | None = None, missing: str = "raise") -> Bounds:
    """A column of measurements that the query does not name counts as unmeasured."""
    continuous: list[str] = []
    while True:
        search = _Search(answer, data, weights, missing, continuous)
        try:
            return search.run()
        except ContinuousError as error:
            required = search.graph.named(search.core)
            if error.column in (*continuous, *required) or all(error.column in source for source in search.measured):
                raise
            continuous.append(error.column)


class _Search:
    def __init__(self, answer: Answer, data: object, weights: str | None, missing: str, unused: Sequence[str]) -> None:
        self.answer, self._data = answer, (data, weights, missing)
        self.problem = problem = Problem(answer.diagram, answer.query, answer.sources)
        self.graph, self.scope, self.core = problem.graph, problem.scope, mentioned(problem)
        self.summands = [one for one in prepare_summands(problem, answer.query) if one.cancelled_by is None]
        self.symbols = {s: v.name for s in bits(self.scope.stated) if isinstance(v := self.scope.value(s), Symbol)}
        known = set(self.graph.named(self.graph.nodes)).difference(unused)
        columns = supplied(answer, data)
        self.supplied = len(columns)
        self.measured = {
            source: self.graph.mask(known.intersection(names) | set(source))
            for source, names in columns.items()
            if known.issuperset(source)
        }
        self.notes: list[str] = []
        if unused:
            self.notes.append(f"{listed(unused)} {agree(len(unused), 'is', 'are')} continuous, and so left out.")

    def run(self) -> Bounds:
        tallies, ranges = self._from_formula() or self._from_data()
        span = trivial(self.problem, self.summands, tallies.levels)
        rows = {labels: _tidy(one, span) for labels, one in zip(self._rows(tallies), ranges, strict=True)}
        if rows and all(isnan(one.low) for one in rows.values()):
            raise CausalError(f"{self.answer.question} is undefined: in these data its evidence never occurs.")
        defined = [one for one in rows.values() if not isnan(one.low)]
        if not all(one.sharp for one in defined):
            self.notes.insert(0, "The bounds are valid, but narrower ones may follow from the graph and the data.")
        elif self.answer.formula is None and all(one.low == one.high for one in defined):
            self.notes.insert(0, self._why_a_point(tallies))
        if dropped := sum(counts.dropped for counts in tallies.sources.values()):
            self.notes.append(f"Left out for a missing value: {dropped:,} {agree(dropped, 'row', 'rows')}.")
        self.notes.append(
            "The bounds ignore sampling error, and take each variable to have only the values in the data or the query."
        )
        reference = 0.0 if {one.sign for one in self.summands} == {1, -1} else None
        return Bounds(str(self.answer.question), list(self.symbols.values()), rows, span[:2], reference, self.notes)

    def _tally(self, needed: Mapping[Source, int]) -> Tallies:
        data, weights, missing = self._data
        columns = {source: self.graph.named(nodes | self.graph.mask(source)) for source, nodes in needed.items()}
        return tally(self.answer, data, {source: names for source, names in columns.items() if names}, weights, missing)

    def _own(self) -> dict[Source, int]:
        """The query's variables in each source. One that none has is asked of all, so that the error names it."""
        absent = self.core
        for nodes in self.measured.values():
            absent &= ~nodes
        return {source: nodes & self.core | absent for source, nodes in self.measured.items()}

    def _rows(self, tallies: Tallies) -> dict[tuple[Label, ...], Row]:
        """Each choice of values for the symbols. Two symbols of one variable differ."""
        scope, levels = self.scope, tallies.levels
        stated = {slot: scope.value(slot) for slot in bits(scope.stated)}
        constants = {
            slot: int(index(scope.name(slot), {"value": value.value}, levels))
            for slot, value in stated.items()
            if not isinstance(value, Symbol)
        }
        names = [scope.name(slot) for slot in self.symbols]
        if prod(len(levels[name]) for name in names) > MAX_ROWS:
            raise CausalError(
                f"The values of {listed(list(self.symbols.values()))} make more than the limit of {MAX_ROWS:,} rows. "
                "State some of them in the query."
            )
        rows: dict[tuple[Label, ...], Row] = {}
        for places in product(*(range(len(levels[name])) for name in names)):
            pairs = list(zip(names, places, strict=True))
            if len(set(pairs)) == len(pairs):
                labels = tuple(levels[name][place] for name, place in pairs)
                rows[labels] = constants | dict(zip(self.symbols, places, strict=True))
        return rows

    def _from_formula(self) -> tuple[Tallies, list[Range]] | None:
        """The points, where the data hold all that the formula needs."""
        if self.answer.formula is None:
            return None
        plain, needed = self.answer.formula.to_dict(), self._own()
        sources = {frozenset(source): source for source in self.measured}
        for node in plain["nodes"]:
            if "do" in node:
                source = sources.get(frozenset(node["do"]))
                nodes = self.graph.mask(name for name, _ in mentions(node) if name)
                if source is None or nodes & ~self.measured[source]:
                    self.notes.append("The query has a formula, but the data lack a source or a column that it needs.")
                    return None
                needed[source] |= nodes
        tallies = self._tally(needed)
        data, weights, missing = self._data
        try:
            (rows,) = discrete.fit([self.answer], Frames(self.answer, data), fit.Options(weights, missing)).rows
        except TooLargeError:
            self.notes.append("The query has a formula, but its tables are too large.")
            return None
        except fit.EmptyStratumError:
            self.notes.append("The query has a formula, but it needs a stratum that is empty in the data.")
            return None
        values = {tuple(row.at[symbol] for symbol in self.symbols.values()): row.value for row in rows}
        points = [values.get(labels, nan) for labels in self._rows(tallies)]
        self.notes.append("The query is identifiable, so its bounds meet at the value of its formula.")
        return tallies, [Range(point, point, True) for point in points]

    def _from_data(self) -> tuple[Tallies, list[Range]]:
        whole = {source: nodes for source, nodes in self.measured.items() if not self.core & ~nodes}
        common = self.graph.nodes
        for nodes in whole.values():
            common &= nodes
        # All the sources on the columns that they share, and then those with more columns on their own.
        groups = {
            nodes: [source for source, has in whole.items() if not nodes & ~has] for nodes in (common, *whole.values())
        }
        needed, drafts = self._own(), []
        doubted = self.graph.ancestors(self.core) if self.answer.formula else 0
        for nodes, sources in groups.items() if whole else ():
            # Sizes are known only once the columns are read, so they are chosen as if all were binary.
            draft = choose(self.problem, self.answer.query, nodes, sources, _binary, MAX_CELLS)
            if doubted and draft and not draft.block:
                draft = choose(self.problem, self.answer.query, nodes, sources, _binary, MAX_CELLS, doubted) or draft
            if draft:
                drafts.append(draft)
                needed |= {source: needed[source] | draft.graph.nodes for source in draft.sources}
        tallies = self._tally(needed)
        rows = list(self._rows(tallies).values())
        found = []
        for draft in drafts:
            if ranges := self._from_program(draft, tallies, rows):
                if all(one.sharp or isnan(one.low) for one in ranges):
                    return tallies, ranges
                found.append(ranges)
        if not found:
            self.notes.append(
                "No linear program within the limits fits these data, so the bounds use only that a unit which got "
                "a setting anyway shows its outcome under it."
            )
        narrowest, disagree = [], False
        for row, *others in zip(rows, *found, strict=True):
            if any(isnan(one.low) for one in others):
                narrowest.append(Range(nan, nan))
                continue
            cheap, apart = natural(self.problem, self.summands, row, tallies)
            best, also_apart = meet([cheap, *others])
            narrowest.append(best)
            disagree |= apart or also_apart
        if disagree:
            self.notes.append(
                "Parts of the data give ranges that do not overlap, through sampling noise or because they contradict "
                "the graph. The bounds span the gap between them."
            )
        return tallies, narrowest

    def _from_program(self, draft: Plan, tallies: Tallies, rows: Sequence[Row]) -> list[Range] | None:
        def size(nodes: int) -> int:
            return prod(len(tallies.levels[name]) for name in self.graph.named(nodes))

        sources = list(draft.sources)
        units = max((tallies.sources[source].total for source in sources), default=0)
        cells, doubted = int(min(max(units / _PER_CELL, _FEW_CELLS), MAX_CELLS)), 0
        while plan := choose(self.problem, self.answer.query, draft.graph.nodes, sources, size, cells, doubted):
            try:
                linear = Linear(plan, plan.fitting_strata(size) or 0, tallies)
                if len(rows) * linear.types.columns > MAX_SOLVED:
                    return None
                ranges = [linear.range(row) for row in rows]
            except EmptyStratumError as error:
                doubted |= error.nodes
                continue
            except (UnsolvedError, TooLargeError):
                return None
            self.notes.append(f"The bounds use the data on {listed(plan.graph.named(plan.graph.nodes))}.")
            if linear.program.shift:
                self.notes.append(
                    "The frequencies do not quite fit the graph, which sampling noise explains. The bounds are for the "
                    f"nearest that do, which differ by at most {linear.program.shift:.2g}. "
                    "That can make them too narrow."
                )
            every = len(plan.sources) == self.supplied
            return [one._replace(sharp=one.sharp and every) for one in ranges]
        return None

    def _why_a_point(self, tallies: Tallies) -> str:
        general = "No formula holds for variables with any number of values, but these data leave only one value."
        treated = self.graph.named(self.scope.treated)
        given = {term.variable for _, quantity in self.answer.query.terms for term, _ in quantity.given}
        if (
            len(treated) == 1
            and given == {*treated}
            and len(tallies.levels[treated[0]]) == 2
            and {(), treated} <= {*self.measured}
        ):
            return (
                f"{general} {treated[0]} has two values: the experiment shows a setting's outcome for all units, the "
                "observations show it for those that got the setting anyway, and what remains belongs to the others."
            )
        return general


def _binary(nodes: int) -> int:
    return 1 << nodes.bit_count()


def _tidy(found: Range, span: Range) -> Range:
    """Without the solver's rounding, and within what is possible. A valid range that is a point is sharp."""
    if isnan(found.low):
        return found
    low, high = (float(min(max(end, span.low), span.high)) + 0.0 for end in found[:2])
    width = span.high - span.low
    low, high = (0.0 if abs(end) < TOLERANCE**2 * width else end for end in (low, high))
    if high - low <= TOLERANCE / 100 * width:
        return Range((low + high) / 2, (low + high) / 2, True)
    return Range(low, high, found.sharp)
