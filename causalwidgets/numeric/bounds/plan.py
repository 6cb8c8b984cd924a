"""Which variables to keep, and which of them need response types. All of it is decided on the graph."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from itertools import islice
from math import prod
from typing import NamedTuple

from causalwidgets.bits import bits, mask_of, union
from causalwidgets.expr.nodes import Equal, fraction
from causalwidgets.graph.admg import ADMG
from causalwidgets.graph.projection import project
from causalwidgets.identify.cfactors import Descent
from causalwidgets.identify.counterfactuals import CtfFactor, Joint, reduce
from causalwidgets.identify.problem import Problem
from causalwidgets.identify.responses import Response
from causalwidgets.identify.sources import Available, choose_source
from causalwidgets.identify.summands import prepare_summands
from causalwidgets.numeric.data import Source
from causalwidgets.query import Query

MAX_COLUMNS = 2**15  # response types, over all strata
MAX_ENTRIES = 2**21  # response types times the cells of data that constrain them
_OUTER = 8  # how much smaller a program must be, where it cannot be sharp
MAX_WORK = 2**25  # comparisons that build one objective
MAX_CELLS = 2**12  # in the joint table of the variables that are kept
_NEAREST = 16  # the variables that are tried one by one

Size = Callable[[int], int]  # the number of joint values of a set of nodes


class Fraction(NamedTuple):
    """One term of the query, as a ratio of ctf-factors."""

    sign: int
    top: Joint
    bottom: Joint
    mean_of: int | None
    required: tuple[tuple[int, int], ...]  # slots that must be equal, or the term is 0
    assumed: tuple[tuple[int, int], ...]  # slots that must be equal, or the evidence is impossible


@dataclass(frozen=True)
class Plan:
    """The query on a projected graph. It is linear in the joint distribution of the response types of `block`."""

    problem: Problem
    sources: dict[Source, int]  # those that can be used, with the kept variables that they set
    fractions: list[Fraction]
    known: dict[CtfFactor, Descent]  # the factors that the data give
    block: int

    @property
    def graph(self) -> ADMG:
        return self.problem.graph

    def unknown(self, joint: Joint) -> list[Response]:
        return [response for factor in joint.kept if factor not in self.known for response in factor.responses]

    def slots(self) -> Iterator[set[int]]:
        """For each numerator and denominator, the values that its unknown responses name."""
        for term in self.fractions:
            for joint in (term.top, term.bottom):
                yield {slot for response in self.unknown(joint) for slot in (*response.parents, response.slot)}

    def strata(self, exact: bool) -> int:
        """Parents of the block that the query never needs at two values at once. Each value gets its own types.

        Nothing is lost where they are parents of every member, since no response then belongs to two strata.
        """
        once = twice = 0
        for slots in self.slots():
            seen = 0
            for slot in slots:
                node = 1 << self.problem.scope.variable(slot)
                twice |= seen & node
                seen |= node
            once |= seen
        found = once & ~twice & ~self.block
        for member in bits(self.block) if exact else ():
            found &= self.graph.parents[member]
        return found

    def fitting_strata(self, size: Size) -> int | None:
        """The strata under which the linear program is within the limits, if there are any."""
        graph, scope = self.graph, self.problem.scope
        for strata in (self.strata(True), self.strata(False)):
            shape = [(size(1 << v), size(graph.parents[v] & ~strata)) for v in bits(self.block)]
            if any(rows > MAX_CELLS for _, rows in shape):
                continue
            types = prod(values**rows for values, rows in shape)
            outside = graph.parents_of(self.block)
            cells = size(outside | self.block) * len(self.sources)
            cost = types * (1 if self.is_exact() else _OUTER)
            summed = (
                prod(size(1 << scope.variable(s)) for s in used if not scope.stated >> s & 1) for used in self.slots()
            )
            if (
                cost * size(strata) <= MAX_COLUMNS
                and cost * cells <= MAX_ENTRIES
                and max(types, 1000) * max(summed, default=1) <= MAX_WORK
            ):
                return strata
        return None

    def is_exact(self) -> bool:
        """Whether every distribution of the types is that of a model of the whole graph, with the rest unchanged."""
        diagram = self.problem.diagram
        whole, members = diagram.observed, bits(self.block)
        if union(whole.siblings, self.block) & ~self.block or whole.parents_of(self.block) & ~self.graph.nodes:
            return False
        if len(members) <= 2:
            return _is_clique(whole, self.block)
        typed = diagram.whole
        block = typed.mask(whole.named(self.block))
        return _is_clique(typed, block) or any(not block & ~typed.children[typed.index[u]] for u in diagram.latent)


def _is_clique(graph: ADMG, nodes: int) -> bool:
    return all(nodes & ~graph.siblings[node] == 1 << node for node in bits(nodes))


def mentioned(problem: Problem) -> int:
    return problem.scope.variables(problem.scope.stated) | problem.graph.mask(term.variable for term in problem.terms)


def make_plan(whole: Problem, query: Query, keep: int, sources: Sequence[Source], doubted: int = 0) -> Plan:
    """The plan for the variables in `keep`. No factor of a variable in `doubted` is taken from the data."""
    problem = copy(whole)
    graph = problem.graph = project(whole.graph, keep)
    hidden = whole.graph.ancestors(keep) & ~keep
    usable = {source: graph.mask(source) & keep for source in sources if not graph.mask(source) & hidden}
    available = Available(tuple(dict.fromkeys(usable.values())))
    fractions = list(_fractions(problem, query))
    known, block = {}, 0
    for factor in dict.fromkeys(factor for term in fractions for factor in term.top.kept + term.bottom.kept):
        if not (factor.component & doubted or factor.clash(problem.scope)):
            descent = choose_source(graph, factor.component, available)
            if isinstance(descent, Descent):
                known[factor] = descent
                continue
        block |= graph.district(factor.component & ~block)
    if _is_clique(graph, block):  # the program then fixes these itself, and from all the sources at once
        known = {factor: descent for factor, descent in known.items() if not factor.component & block}
    return Plan(problem, usable, fractions, known, block)


def _fractions(problem: Problem, query: Query) -> Iterator[Fraction]:
    for summand in prepare_summands(problem, query):
        solution = summand.solution
        if summand.cancelled_by is None and solution.clash is None:
            parts = solution.conditional or reduce(problem.graph, problem.scope, solution.settled, solution.equalities)
            required = tuple(node.slots for node in fraction(solution.indicator)[0] if isinstance(node, Equal))
            assumed = tuple(pair for pair in solution.equalities.pairs if pair not in required)
            yield Fraction(summand.sign, parts.top, parts.bottom, summand.mean_of, required, assumed)


def choose(
    whole: Problem, query: Query, measured: int, sources: Sequence[Source], size: Size, cells: int, doubted: int = 0
) -> Plan | None:
    """The most telling plan within the limits. Variables beyond the query's are kept up to a table of `cells`."""
    core = mentioned(whole)
    start = make_plan(whole, query, measured, sources, doubted)
    graph, block = start.graph, start.block
    telling = block | graph.parents_of(block)
    settings = mask_of(node for source in start.sources.values() for node in bits(source))
    settings &= graph.ancestors(core | telling)

    def attempt(problem: Problem, keep: int) -> Plan | None:
        if size(keep) > (MAX_CELLS if keep == core else cells):
            return None
        plan = make_plan(problem, query, keep, list(start.sources), doubted)
        return plan if plan.fitting_strata(size) is not None else None

    # The unidentified c-components and their parents hold all that the data say, if the rest stays identified.
    needed = core | telling | settings
    for keep in (needed, graph.ancestors(needed)):
        if (plan := attempt(start.problem, keep)) and not plan.block & ~block:
            return plan
    relevant = telling | graph.ancestors(core)
    nearest = list(islice(_outwards(graph, core, relevant), 4 * _NEAREST))
    nearest.sort(key=lambda node: (not telling >> node & 1, block >> node & 1))
    extras = [source & settings for source in start.sources.values()] + [1 << node for node in nearest[:_NEAREST]]
    near = copy(whole)
    near.graph = project(graph, core | settings | mask_of(nearest[:_NEAREST]))
    best = attempt(near, core)
    for extra in extras:
        keep = best.graph.nodes if best else core
        if extra & ~keep:
            best = attempt(near, keep | extra) or best
    return best


def _outwards(graph: ADMG, start: int, within: int) -> Iterator[int]:
    """The nodes that parents and bidirected edges lead to, nearest first."""
    seen = ring = start
    while ring:
        ring = (union(graph.parents, ring) | union(graph.siblings, ring)) & within & ~seen
        seen |= ring
        yield from bits(ring)
