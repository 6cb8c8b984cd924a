"""The steps that take a counterfactual to ctf-factors, and those to c-factors."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from causalwidgets.bits import mask_of
from causalwidgets.derivation.step import Phrase, Response, SetName
from causalwidgets.derivation.words import agree, phrases
from causalwidgets.expr.formula import Notation
from causalwidgets.expr.nodes import ONE, Node, SlotEvent, counterfactual, product, ratio, sum_over
from causalwidgets.graph.admg import ADMG
from causalwidgets.identify.counterfactuals import Conditional, CtfFactor
from causalwidgets.identify.factorisation import Assembly
from causalwidgets.identify.steps.ancestry import Ancestors
from causalwidgets.identify.steps.cfactors import write_descent
from causalwidgets.identify.steps.writer import WRITTEN_OUT, Equate, Writer
from causalwidgets.identify.witness import response_event
from causalwidgets.variables import Term, subterms


class CounterfactualSteps:
    def __init__(self, writer: Writer, graph: ADMG, conditional: Conditional) -> None:
        self.writer = writer
        self.graph = graph
        self.conditional = conditional
        self.joints = conditional.top, conditional.bottom
        self.sides = [Ancestors(graph, writer.scope, joint.reduced) for joint in self.joints]
        self._last: list[frozenset[SlotEvent]] = []

    def write_factorisation(self, equate: Equate) -> None:
        writer, events, top = self.writer, self.conditional.events, self.sides[0]
        asked = [events.of + events.given, events.given]
        self._last = [frozenset(side) for side in asked]
        terms = [term for term, _ in asked[0]]
        if events.given:
            writer.add(
                "probability/conditioning",
                "The evidence on ",
                *self._phrases(term for term, _ in events.given),
                " goes above and below the line, and each side is taken apart on its own.",
                equation=equate(ratio(*map(counterfactual, asked))),
                routine=True,
            )

        def stage(rule: str, sides: Sequence[Iterable[SlotEvent]], *sentence: Phrase, lit: Iterable[Response]) -> None:
            listed = [list(dict.fromkeys(side)) for side in sides]
            if list(map(frozenset, listed)) != self._last:
                self._last = list(map(frozenset, listed))
                nodes = (
                    sum_over(joint.reduced.over & mask_of(s for _, s in side), counterfactual(side)) if side else ONE
                    for joint, side in zip(self.joints, listed, strict=True)
                )
                groups = {"W": tuple(dict.fromkeys(lit))}
                writer.add(rule, *sentence, equation=equate(ratio(*nodes)), ancestry=top.ancestry, responses=groups)

        inner = [to for term in subterms(terms) for _, to in term.world if isinstance(to, Term)]
        stage(
            "correa/theorem-4",
            [map(side.unnested, subterms(t for t, _ in own)) for side, own in zip(self.sides, asked, strict=True)],
            "A setting to ",
            *self._phrases(inner),
            " becomes a setting to a value, together with the event that this is the value.",
            lit=map(self._shown, inner),
        )
        named = {self._shown(term) for term in subterms(terms)}
        added = [response for response in top.shown.values() if response not in named]
        new: list[Phrase] = [response.term for response in added] or ["Nothing new"]
        stage(
            "correa/lemma-1",
            [side.events for side in self.sides],
            *phrases(new),
            f" {agree(len(new), 'is', 'are')} among the counterfactual ancestors; adding ",
            f"{agree(len(new), 'it', 'them')} under a sum keeps the question as hard as it was.",
            lit=added,
        )
        stage(
            "correa/theorem-1",
            [[response_event(self.graph, response) for response in joint.reduced.responses] for joint in self.joints],
            "The events now fix every parent of ",
            *phrases([response.term for response in top.shown.values()]),
            ", so each is a response to its parents' values, and those with the same values are one.",
            lit=top.shown.values(),
        )
        self._write_split(equate)

    def _write_split(self, equate: Equate) -> None:
        top, bottom = self.joints
        if len(top.factors) > 1:
            self.writer.add(
                "correa/theorem-2",
                f"Different c-components share no noise, so these {len(top.factors)} groups are independent.",
                equation=equate(ratio(*(self._product(j.reduced.over, j.factors) for j in self.joints))),
                ancestry=self.sides[0].ancestry,
                responses=self._groups(0, top.factors),
            )
        if cancelled := [factor for factor in top.factors if factor not in top.kept]:
            groups = self._groups(0, cancelled)
            self.writer.add(
                "correa/lemma-3",
                *phrases([SetName(label) for label in groups]),
                f" {agree(len(groups), 'is', 'are')} the same above and below the line, and so ",
                f"{agree(len(groups), 'cancels', 'cancel')}, identifiable or not.",
                equation=equate(ratio(*(self._product(joint.over, joint.kept) for joint in (top, bottom)))),
                ancestry=self.sides[0].ancestry,
                responses=groups,
            )

    def write_factors(self, assembly: Assembly | None, only: int = -1) -> None:
        """Each consistent ctf-factor on the nodes `only` as a c-factor, and with an assembly as its formula."""
        writer = self.writer
        for side, joint in enumerate(self.joints):
            for factor in joint.kept:
                if not (factor.component & only and writer.is_new((self.graph, factor))):
                    continue
                cfactor = writer.cfactor(self.graph, factor.component, "D")
                groups = self._groups(side, [factor])
                sides: list[Node] = [cfactor]
                why = "."
                if assembly:
                    descent = assembly.descents[factor.component]
                    node = assembly.cfactors.compute(descent)
                    if len(descent.sets) > 1 or node.terms > WRITTEN_OUT:
                        write_descent(writer, assembly.cfactors, descent)
                    else:
                        why = f", which {writer.source(descent.source)} give{'s' * bool(descent.source)} directly."
                    sides += [node] * (node.terms <= WRITTEN_OUT)
                slots = writer.scope.further(factor.slots)
                writer.add(
                    "correa/theorem-3",
                    SetName(*groups),
                    f" gives no variable two values, so it is the c-factor of {writer.names(factor.component)}{why}",
                    equation=(self._node(factor), *(writer.algebra.rename(node, slots) for node in sides)),
                    ancestry=self.sides[side].ancestry,
                    responses=groups,
                    sets={cfactor.label: factor.component},
                )

    def write_inconsistency(self, factor: CtfFactor) -> None:
        scope = self.writer.scope
        side = int(factor not in self.joints[0].kept)
        uses = list(factor.clash(scope) or ())
        clash = tuple((self.sides[side].shown[response], Notation((slot,), scope)) for response, slot in uses)
        verbs = [" is the event " if response.slot == slot else " responds to " for response, slot in uses]
        groups = self._groups(side, [factor])
        self.writer.add(
            "correa/definition-6",
            "In ",
            SetName(*groups),
            ", ",
            *(clash[0][0].term, verbs[0], clash[0][1], " while ", clash[1][0].term, verbs[1], clash[1][1]),
            f". They share noise, and no experiment gives {scope.name(uses[0][1])} two values at once.",
            ancestry=self.sides[side].ancestry,
            responses=groups,
            clash=clash,
        )

    def _groups(self, side: int, factors: Iterable[CtfFactor]) -> dict[str, tuple[Response, ...]]:
        shown = self.sides[side].shown
        return {self.writer.label(factor, "C"): tuple(shown[r] for r in factor.responses) for factor in factors}

    def _node(self, factor: CtfFactor) -> Node:
        return counterfactual([response_event(self.graph, response) for response in reversed(factor.responses)])

    def _product(self, over: int, factors: Sequence[CtfFactor]) -> Node:
        return sum_over(over, product(map(self._node, reversed(factors))))

    def _shown(self, term: Term[int]) -> Response:
        return self.sides[0].shown[self.joints[0].reduced.worlds[term.world].responses[self.graph.index[term.variable]]]

    def _phrases(self, terms: Iterable[Term[int]]) -> list[Phrase]:
        return phrases([Notation(term, self.writer.scope) for term in dict.fromkeys(terms)])
