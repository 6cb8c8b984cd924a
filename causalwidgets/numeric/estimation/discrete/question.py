"""What one answer asks of the data."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import product
from math import perm, prod

import numpy as np

from causalwidgets.bits import bits
from causalwidgets.derivation.words import listed
from causalwidgets.errors import CausalError
from causalwidgets.identify.answer import Answer
from causalwidgets.numeric.data import Source, Tallies
from causalwidgets.numeric.estimation.discrete.averages import with_means
from causalwidgets.numeric.estimation.discrete.frequencies import plug_in
from causalwidgets.numeric.tensors import amounts, index, mentions
from causalwidgets.query import Expectation, Probability, Query
from causalwidgets.variables import Symbol

MAX_ROWS = 2000  # of one estimate


class Question:
    def __init__(self, answer: Answer) -> None:
        if answer.formula is None:
            raise CausalError(f"{answer.question} has no formula to estimate. Use .bounds().")
        self.answer = answer
        graph, scope = answer.problem.graph, answer.problem.scope
        stated = [(scope.value(slot), scope.name(slot)) for slot in bits(scope.stated)]
        self.symbols = {value.name: variable for value, variable in stated if isinstance(value, Symbol)}
        self.means = [(sign, one.term.variable) for sign, one in answer.query.terms if isinstance(one, Expectation)]
        self.plain = with_means(answer.formula.to_dict(), {variable for _, variable in self.means}, graph)
        self.columns: dict[Source, list[str]] = {}
        self.sources: dict[frozenset[str], Source] = {}
        self.levelled = dict.fromkeys(self.symbols.values())  # the variables whose levels are needed
        for node in self.plain["nodes"]:
            named = list(mentions(node))
            symbols = [*node.get("over", ()), *(item for _, item in named if isinstance(item, str))]
            self.levelled |= dict.fromkeys(self.plain["symbols"][symbol] for symbol in symbols)
            self.levelled |= dict.fromkeys(name for name, item in named if name and item is not None)
            if "do" in node:
                source = self.sources.setdefault(frozenset(node["do"]), graph.named(graph.mask(node["do"])))
                self.columns.setdefault(source, []).extend(name for name, _ in named if name)
        self.stated = {variable for _, variable in stated}
        self._evidence: list[Question] | None = None

    def rows(self, tallies: Tallies) -> Iterator[dict[str, int]]:
        """Each choice of levels for the query's symbols. Two symbols of one variable differ."""
        names = list(self.symbols.values())
        count = prod(perm(len(tallies.levels[name]), names.count(name)) for name in set(names))
        if count > MAX_ROWS:
            raise CausalError(
                f"The values of {listed(list(self.symbols))} make {count:,} rows, and the limit is {MAX_ROWS:,}. "
                "State some of the values in the query."
            )
        if not count:
            short = next(name for name in names if names.count(name) > len(tallies.levels[name]))
            raise CausalError(f"The query needs {names.count(short)} different values of {short}. The data have fewer.")
        for places in product(*(range(len(tallies.levels[name])) for name in names)):
            if len(set(zip(names, places, strict=True))) == len(names):
                yield dict(zip(self.symbols, places, strict=True))

    def extremes(self, tallies: Tallies) -> list[tuple[int, float, float]]:
        """Each of the query's terms: its sign, and the least and the most that it can be in these data."""
        found = []
        for sign, quantity in self.answer.query.terms:
            ends = [0.0, 1.0]
            if isinstance(quantity, Expectation):
                name = quantity.term.variable
                ends = [end for counts in tallies.sources.values() for end in counts.moments.extremes.get(name, ())]
                if name in tallies.levels:
                    ends = list(amounts(name, tallies.levels[name]))
                if not ends or name in self.stated:
                    ends = [-np.inf, np.inf]
            found.append((sign, min(ends), max(ends)))
        return found

    def impossible(self, row: Mapping[str, int], tallies: Tallies) -> bool:
        """Whether the counts show that the query's evidence never occurs."""
        if self._evidence is None:
            asked = dict.fromkeys(Probability(one.given, (), one.do) for _, one in self.answer.query.terms if one.given)
            answers = [Answer(self.answer.diagram, Query(((1, one),)), self.answer.sources) for one in asked]
            self._evidence = [Question(answer) for answer in answers if answer.formula is not None]
        return any(one._is_zero(row, tallies) for one in self._evidence) or self._unseen(row, tallies)

    def _is_zero(self, row: Mapping[str, int], tallies: Tallies) -> bool:
        for source, names in self.columns.items():
            if source not in tallies.sources or not tallies.sources[source].codes.keys() >= set(names):
                return False
        if not tallies.levels.keys() >= self.levelled.keys():
            return False
        value = plug_in(self.plain, tallies, self.sources)
        found = value.array[(*(row[axis] if axis in self.symbols else slice(None) for axis in value.axes), ...)]
        return bool((found == 0).any() and not (found > 0).any())

    def _unseen(self, row: Mapping[str, int], tallies: Tallies) -> bool:
        """Whether no observation has that part of the evidence which no intervention affects."""
        if (counts := tallies.sources.get(())) is None:
            return False
        graph = self.answer.problem.graph
        for _, quantity in self.answer.query.terms:
            affected, matched = graph.descendants(graph.mask(name for name, _ in quantity.do)), True
            for term, value in quantity.given:
                name = term.variable
                if name in counts.codes and not term.world and not affected & graph.mask([name]):
                    place = (
                        row[value.name]
                        if isinstance(value, Symbol)
                        else index(name, {"value": value.value}, tallies.levels)
                    )
                    matched = matched & (counts.codes[name] == place)
            if not np.any(matched):
                return True
        return False
