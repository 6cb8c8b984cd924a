"""The building blocks of the theory: sets of nodes, smaller graphs, c-factors and counterfactual ancestors."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from causalwidgets.derivation.showing import Showing
from causalwidgets.derivation.step import Phrase, SetName
from causalwidgets.derivation.words import agree, listed, phrases
from causalwidgets.errors import CausalError
from causalwidgets.expr.formula import Formula
from causalwidgets.expr.nodes import SlotEvent, product
from causalwidgets.graph.diagram import MAX_EDGES, Diagram, Edge, Public
from causalwidgets.graph.projection import project
from causalwidgets.identify.counterfactuals import reduce
from causalwidgets.identify.equalities import Equalities
from causalwidgets.identify.factorisation import Factor, Factorisation, Side, assemble, find_descents
from causalwidgets.identify.problem import Events, Problem
from causalwidgets.identify.reading import any_value_remark
from causalwidgets.identify.sources import Stuck
from causalwidgets.identify.steps.algebra import write_rewrites
from causalwidgets.identify.steps.ancestry import Ancestors
from causalwidgets.identify.steps.cfactors import write_descent, write_hedges
from causalwidgets.identify.steps.projection import write_projection
from causalwidgets.identify.steps.writer import Writer, set_of
from causalwidgets.identify.witness import Witness, witness
from causalwidgets.query import Expectation, Query, Sources
from causalwidgets.questions.arguments import Names, nodes
from causalwidgets.questions.inquiry import Drawn, Inquiry
from causalwidgets.questions.listing import Listing
from causalwidgets.questions.wording import OBSERVATIONS, STEPS, braced, counted, writer_for
from causalwidgets.simplify.algebra import Algebra
from causalwidgets.variables import Term, Value

_UNMEASURED = ("is not measured", "are not measured")


def ancestors(diagram: Diagram, of: Names) -> Listing[str]:
    """The variables and all their causes, latent ones included, with causes before effects."""
    start = nodes(diagram, "of", of, latent=True)
    return _relatives(diagram, start, diagram.whole.ancestors(start), "ancestor", "An")


def descendants(diagram: Diagram, of: Names) -> Listing[str]:
    """The variables and all their effects, latent ones included, with causes before effects."""
    start = nodes(diagram, "of", of, latent=True)
    return _relatives(diagram, start, diagram.whole.descendants(start), "descendant", "De")


def _relatives(diagram: Diagram, start: int, found: int, kind: str, letters: str) -> Listing[str]:
    members = diagram.whole.named(found)

    def show() -> Showing:
        writer, count = writer_for(diagram), found.bit_count()
        selves = agree(start.bit_count(), "itself", "themselves")
        lead = f"With {selves}, {writer.subject(start, 'has', 'have')} the {agree(count, kind, kind + 's')} "
        label = writer.label(kind, letters, numbered=False)
        sentence = ("Directed paths account for every other variable, so ", SetName(label), " is the whole graph.")
        if others := diagram.whole.nodes ^ found:
            tail, head = (
                writer.names(each, "or") for each in ((others, start) if letters == "An" else (start, others))
            )
            sentence = ("The set ", SetName(label), f" ends there, as no directed path leads from {tail} to {head}.")
        writer.add(f"blocks/{kind}s", *sentence, sets={label: found, "S": start if found != start else 0}, within=found)
        return Showing(diagram, counted(count, kind), "plain", f"{lead}{listed(members)}.", writer.steps)

    return Listing(members, show)


def c_components(diagram: Diagram) -> Listing[tuple[str, ...]]:
    """The groups of measured variables that bidirected paths join, in the order of their first members."""
    graph = diagram.observed
    found = graph.districts(graph.nodes)

    def show() -> Showing:
        writer = writer_for(diagram)
        joined = [component for component in found if component.bit_count() > 1]
        sets = {writer.label(component, "S"): component for component in joined[:STEPS]}
        reading = "No bidirected edge joins two measured variables, so each is a c-component of its own."
        if joined:
            alone = len(found) - len(joined)
            rest = f", and {counted(alone, 'variable')} {agree(alone, 'stands', 'stand')} alone" if alone else ""
            groups = [braced(graph, component) for component in joined]
            reading = f"Bidirected paths join {listed(groups)}{rest}."
        factors = f"The distribution is the product of {len(found):,} factors, one for each c-component."
        writer.add("blocks/c-components", factors if found[1:] else "The distribution is a single factor.", sets=sets)
        write_projection(writer, diagram.whole, graph, _UNMEASURED)
        for label, component in sets.items() if len(sets) > 1 else ():
            sentence = (*set_of(label, graph.named(component)), " shares no hidden cause with any other variable.")
            writer.add("blocks/c-components", *sentence, sets={label: component})
        return Showing(diagram, counted(len(found), "c-component"), "plain", reading, writer.steps)

    return Listing(map(graph.named, found), show)


class Derived(Drawn):
    """A graph made from another. It is drawn on the one that it came from."""

    def __init__(self, diagram: Diagram, show: Callable[[], Showing]) -> None:
        super().__init__(show)
        self.graph = Public.graph(diagram)


def subgraph(diagram: Diagram, keep: Names | None = None, cut_into: Names = (), cut_out_of: Names = ()) -> Derived:
    """The graph on `keep`, without the edges into `cut_into` and the arrows out of `cut_out_of`.

    The latent causes of the kept variables stay, as their bidirected edges do.
    """
    whole = diagram.whole
    kept = whole.nodes
    if keep is not None:
        kept = whole.ancestors(nodes(diagram, "keep", keep, latent=True), whole.mask(diagram.latent))
    into = nodes(diagram, "cut_into", cut_into, empty=True, latent=True)
    out_of = nodes(diagram, "cut_out_of", cut_out_of, empty=True, latent=True)
    kept |= into | out_of  # to name a variable in a cut is to keep it
    kept = whole.ancestors(kept & ~into, whole.mask(diagram.latent)) | kept
    heads, tails = set(whole.named(kept & ~into)), set(whole.named(kept & ~out_of))
    directed = [(a, b) for a, b in diagram.directed if a in tails and b in heads]
    made = _restricted(diagram, kept, directed, [edge for edge in diagram.bidirected if heads.issuperset(edge)])

    def show() -> Showing:
        writer = writer_for(diagram)
        cuts = [f"the edges into {writer.names(into)}"] * bool(into)
        cuts += [f"the arrows out of {writer.names(out_of)}"] * bool(out_of)
        subject = "The whole graph" if kept == whole.nodes else f"The subgraph on {writer.names(kept)}"
        reading = f"{subject}{f', without {listed(cuts)},' if cuts else ''} has {listed(_edges(made)) or 'no edge'}."
        stay, among = set(_edges(made)), set(whole.named(kept)).issuperset
        uncut = Diagram(filter(among, diagram.directed), filter(among, diagram.bidirected))
        lost = [*whole.named(whole.nodes ^ kept), *(edge for edge in _edges(uncut) if edge not in stay)]
        sentence = f"It leaves out {listed(lost) or 'nothing'}."
        writer.add("blocks/subgraph", sentence, within=kept, cut_into=into, cut_out_of=out_of)
        return Showing(diagram, "subgraph", "plain", reading, writer.steps)

    return Derived(made, show)


def projection(diagram: Diagram, hide: Names = ()) -> Derived:
    """The graph that is left when the latent variables, and those in `hide`, go unmeasured."""
    whole = diagram.whole
    hidden = nodes(diagram, "hide", hide, empty=True, latent=True) | whole.mask(diagram.latent)
    if hidden and hidden == whole.nodes:
        raise CausalError("The projection would hide every variable. Leave at least one measured.")
    graph = project(whole, ~hidden)
    if sum(ends.bit_count() for ends in (*graph.parents, *graph.children, *graph.siblings)) > 2 * MAX_EDGES:
        raise CausalError(f"The projection is past the limit of {MAX_EDGES:,} edges.")
    made = _restricted(diagram, graph.nodes, *graph.edges(graph.nodes))

    def show() -> Showing:
        writer = writer_for(diagram)
        if not hidden:
            writer.add("tian-pearl/definition-2", "No variable is hidden, so no edge is added or lost.")
            return Showing(diagram, "projection", "plain", "The graph is its own projection.", writer.steps)
        write_projection(writer, whole, graph, _UNMEASURED)
        both = _restricted(diagram, whole.nodes, diagram.directed + made.directed, diagram.bidirected + made.bidirected)
        added = [(*edge, False) for edge in both.directed[len(diagram.directed) :]]
        added += [(*edge, True) for edge in both.bidirected[len(diagram.bidirected) :]]
        step = replace(writer.steps[0], within=made.nodes, path=tuple(added))
        old = {*_edges(diagram), *(f"{b} ↔ {a}" for a, b in diagram.bidirected)}
        edges = sorted(_edges(made), key=old.__contains__)  # the new ones first, as a long list is cut short
        reading = f"With {writer.names(hidden)} projected out, the graph has {listed(edges) or 'no edge'}."
        return Showing(both, "projection", "plain", reading, [step])

    return Derived(made, show)


def _restricted(diagram: Diagram, kept: int, directed: Iterable[Edge], bidirected: Iterable[Edge]) -> Diagram:
    """Some of a diagram's nodes, with their marks and places, and these edges."""
    has = set(diagram.whole.named(kept)).__contains__
    return Diagram(
        directed,
        bidirected,
        filter(has, diagram.nodes),
        filter(has, diagram.latent),
        positions={name: place for name, place in diagram.positions.items() if has(name)},
        exposures=filter(has, diagram.exposures),
        outcomes=filter(has, diagram.outcomes),
    )


def _edges(diagram: Diagram) -> list[str]:
    return [f"{a} → {b}" for a, b in diagram.directed] + [f"{a} ↔ {b}" for a, b in diagram.bidirected]


class CFactorAnswer(Inquiry):
    """Q[S]. It is true where there is a `formula`, and otherwise has a hedge as its `witness`."""

    def __init__(self, diagram: Diagram, members: int, sources: Sources) -> None:
        self._writer = writer = writer_for(diagram, sources)
        self._members = members
        graph = diagram.observed
        self._components = graph.districts(members)
        factorisation = Factorisation(Side(0, tuple(Factor(component, {}) for component in self._components)))
        found = find_descents(graph, factorisation, writer.problem.available)
        self.formula: Formula | None = None
        self.witness: Witness | None = None
        self._found = (
            found if isinstance(found, Stuck) else assemble(Algebra(graph, writer.scope), factorisation, found)
        )
        if isinstance(self._found, Stuck):
            self.witness = witness(writer.problem, self._found)
        else:
            self.formula = Formula(self._found.node, writer.scope)

    @property
    def identifiable(self) -> bool:
        return self.formula is not None

    def __bool__(self) -> bool:
        return self.identifiable

    def _show(self) -> Showing:
        writer, members, found = self._writer, self._members, self._found
        diagram, graph = writer.problem.diagram, writer.problem.graph
        factor = writer.cfactor(graph, members, "C", numbered=False)
        question = Formula(factor, writer.scope)
        meaning = f"the {agree(members.bit_count(), '', 'joint ')}distribution of {writer.names(members)}"
        meaning += f" when {writer.subject(factor.do, 'is', 'are')} set" if factor.do else ""
        opening = ("The factor of ", *writer.defined(factor), f" is {meaning}.")
        writer.add("blocks/c-factor", *opening, sets={factor.label: members}, within=factor.free, cut_into=factor.do)
        write_projection(writer, diagram.whole, graph, _UNMEASURED)
        parts = [writer.cfactor(graph, component, "D") for component in self._components]
        if parts[1:]:
            writer.add(
                "tian-pearl/lemma-4",
                "Within ",
                SetName(factor.label),
                ", no bidirected edge joins the c-components ",
                *phrases([SetName(part.label) for part in parts]),
                ", so their factors multiply.",
                sets={part.label: part.of for part in parts},
                equation=(factor, product(parts)),
                within=members,
            )
        if isinstance(found, Stuck):
            write_hedges(writer, graph, found)
            reading = f"The available data do not determine {meaning}."
            return Showing(diagram, "not identifiable", "no", reading, writer.steps, equation=[question])
        for descent in found.descents.values():
            write_descent(writer, found.cfactors, descent)
        write_rewrites(writer, found.algebra.log[found.rewrites])
        if not writer.just_showed((factor, found.node)):
            closing = f"Putting in the {agree(len(parts), 'result', 'results')} gives the formula."
            writer.add("probability/substitution", closing, sets={factor.label: members}, equation=(factor, found.node))
        equation = [question, Formula(found.node, writer.scope)]
        spare = graph.named(found.node.free & ~factor.free)
        remarks = [any_value_remark(spare)] if spare else []
        reading = f"The available data determine {meaning}."
        return Showing(diagram, "identifiable", "yes", reading, writer.steps, equation=equation, blocks=remarks)


def c_factor(diagram: Diagram, of: Names, sources: Sources = OBSERVATIONS) -> CFactorAnswer:
    """The distribution of some variables when all the others are set."""
    return CFactorAnswer(diagram, nodes(diagram, "of", of), sources)


def counterfactual_ancestors(diagram: Diagram, terms: Sequence[Term[Value]]) -> Listing[str]:
    """The terms and all those that they depend on, each with only the settings that reach it."""
    if not terms:
        raise CausalError("Counterfactual ancestors need at least one term, such as Y[X=1].")
    quantities = [Expectation(term) for term in terms]
    problem = Problem(diagram, Query(tuple((1, quantity) for quantity in quantities)), OBSERVATIONS)
    graph, scope = problem.graph, problem.scope
    events: list[SlotEvent] = []
    busy = 0
    for quantity in quantities:  # each term takes a value of its own
        term = problem.events(quantity).of[0][0]
        events.append((term, scope.index(graph.index[term.variable], busy)))
        busy |= 1 << events[-1][1]
    conditional = reduce(graph, scope, Events(tuple(events)), Equalities(scope))
    found = Ancestors(graph, scope, conditional.top.reduced)
    responses = found.ancestry.responses

    def show() -> Showing:
        writer = Writer(problem, by_rules=False)
        rule = "blocks/counterfactual-ancestors"
        # A long list is cut short, so the terms with settings come first, and of those the latest.
        every = [response.term for response in responses]
        factual = [term for term in every if isinstance(term.subject, Term) and not term.subject.world]
        moved = [term for term in reversed(every) if isinstance(term.subject, Term) and term.subject.world]
        if responses:
            lead = f"The counterfactual {agree(len(responses), 'ancestor is', 'ancestors are')}"
            reading = f"{lead} {listed(list(map(str, moved + factual)))}."
            sentence: list[Phrase] = []
            if moved:
                sentence += [*phrases(moved), f" {agree(len(moved), 'keeps', 'keep')} the settings that reach "]
                sentence += [agree(len(moved), "it.", "them.") + " " * bool(factual)]
            if factual:
                sentence += [*phrases(factual), f" {agree(len(factual), 'is', 'are')} as in the factual world."]
            writer.add(rule, *sentence, ancestry=found.ancestry, responses={"An": responses})
        else:
            reading = "There is no counterfactual ancestor."
            writer.add(rule, "A variable that is set depends on nothing.")
        write_projection(writer, diagram.whole, graph, _UNMEASURED)
        return Showing(diagram, counted(len(responses), "ancestor"), "plain", reading, writer.steps)

    return Listing(map(str, responses), show)
