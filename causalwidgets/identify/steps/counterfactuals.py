"""The steps that take a counterfactual to ctf-factors, and those to c-factors."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from causalwidgets.bits import mask_of
from causalwidgets.derivation.step import Phrase, Response
from causalwidgets.derivation.words import agree, phrases
from causalwidgets.expr.formula import Notation
from causalwidgets.expr.nodes import ONE, Node, SlotEvent, counterfactual, product, ratio, sum_over
from causalwidgets.graph.admg import ADMG
from causalwidgets.identify import responses
from causalwidgets.identify.counterfactuals import Conditional, CtfFactor
from causalwidgets.identify.factorisation import Assembly
from causalwidgets.identify.steps.ancestry import Ancestors
from causalwidgets.identify.steps.cfactors import write_descent
from causalwidgets.identify.steps.writer import WRITTEN_OUT, Equate, Writer, joined, set_of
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
        terms = [subterms(term for term, _ in side) for side in asked]
        if events.given:
            writer.add(
                "probability/conditioning",
                "To condition on ",
                *self._phrases(term for term, _ in events.given),
                ", divide the joint probability by that of the evidence, and work on each in turn.",
                equation=equate(ratio(*map(counterfactual, asked))),
                routine=True,
            )

        def stage(rule: str, sides: Sequence[Iterable[SlotEvent]], *sentence: Phrase, lit: Iterable[Response]) -> None:
            listed = [list(dict.fromkeys(side)) for side in sides]
            before, self._last = self._last, list(map(frozenset, listed))
            if sentence and before != self._last:
                nodes = (
                    sum_over(joint.reduced.over & mask_of(s for _, s in side), counterfactual(side)) if side else ONE
                    for joint, side in zip(self.joints, listed, strict=True)
                )
                groups = {"W": tuple(dict.fromkeys(lit))}
                writer.add(rule, *sentence, equation=equate(ratio(*nodes)), ancestry=top.ancestry, responses=groups)

        inner = list(dict.fromkeys(to for term in terms[0] for _, to in term.world if isinstance(to, Term)))
        moves = agree(
            len(inner),
            " moves out as an event of its own, and the setting takes that event's value.",
            " move out as events of their own, and the settings take those events' values.",
        )
        stage(
            "correa/theorem-4",
            [map(side.unnested, own) for side, own in zip(self.sides, terms, strict=True)],
            *([f"The inner {agree(len(inner), 'term', 'terms')} ", *self._phrases(inner), moves] if inner else []),
            lit=(top.shown[top.response(term)] for term in inner),
        )
        added: dict[object, Notation] = {}
        for side, own in zip(self.sides, terms, strict=True):
            stated = set(map(side.response, own))
            added |= {response: shown.term for response, shown in side.shown.items() if response not in stated}
        lit = [shown for response, shown in top.shown.items() if response in added]
        if added:
            stage(
                "correa/lemma-1",
                [side.events for side in self.sides],
                f"The events depend on the counterfactual {agree(len(added), 'ancestor', 'ancestors')} ",
                *phrases(list(added.values())),
                agree(len(added), ", so bring it in and sum over its", ", so bring them in and sum over their"),
                " values.",
                lit=lit,
            )
        else:
            stage(
                "correa/lemma-2",
                [side.events for side in self.sides],
                "Keeping only the settings that reach each variable leaves ",
                *self._phrases(top.responses),
                ".",
                lit=top.shown.values(),
            )
        becomes = {
            term: new
            for side in self.sides
            for term, response in side.responses.items()
            if (new := response_event(self.graph, response)[0]) != term
        }
        changes = [(Notation(a, writer.scope), " is ", Notation(b, writer.scope)) for a, b in becomes.items()]
        stage(
            "correa/theorem-1",
            [[response_event(self.graph, response) for response in joint.reduced.responses] for joint in self.joints],
            "Every parent now has a value, and a variable responds to its parents alone, so on these events ",
            *joined(changes),
            ".",
            lit=top.shown.values(),
        )
        self._write_split(equate)

    def _write_split(self, equate: Equate) -> None:
        top, bottom = self.joints
        split = [side for side, joint in enumerate(self.joints) if len(joint.factors) > 1]
        if split:
            lists = [joined([self._defined(factor) for factor in self.joints[side].factors]) for side in split]
            self.writer.add(
                "correa/theorem-2",
                "Different c-components share no noise, so ",
                "below the line " if split[0] else "",
                *lists[0],
                " are independent",
                *([", as are ", *lists[1], " below the line"] if lists[1:] else []),
                ".",
                equation=equate(ratio(*(self._product(j.reduced.over, j.factors) for j in self.joints))),
                ancestry=self.sides[split[0]].ancestry,
                responses=self._groups(split[0], self.joints[split[0]].factors),
            )
        kept = set(top.kept)
        if cancelled := [factor for factor in top.factors if factor not in kept]:
            groups = self._groups(0, cancelled)
            self.writer.add(
                "correa/lemma-3",
                *joined([self._defined(factor) for factor in cancelled]),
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
                    if len(factor.responses) == 1 and not (cfactor.do or descent.source):
                        continue  # it is a term of the observations as it stands
                    sides += [node] * (node.terms <= WRITTEN_OUT)
                slots = writer.scope.further(factor.slots)
                writer.add(
                    "correa/theorem-3",
                    *self._defined(factor),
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
        roles = [
            (value, " as the value of " if response.slot == slot else " as an input to ", self._term(response))
            for (response, slot), (_, value) in zip(uses, clash, strict=True)
        ]
        groups = self._groups(side, [factor])
        self.writer.add(
            "correa/definition-6",
            "Shared noise ties together ",
            *self._defined(factor),
            ", which has ",
            *joined(roles, " but "),
            f", and no experiment gives {scope.name(uses[0][1])} two values at once.",
            ancestry=self.sides[side].ancestry,
            responses=groups,
            clash=clash,
        )

    def _groups(self, side: int, factors: Iterable[CtfFactor]) -> dict[str, tuple[Response, ...]]:
        shown = self.sides[side].shown
        return {self.writer.label(factor, "C"): tuple(shown[r] for r in factor.responses) for factor in factors}

    def _defined(self, factor: CtfFactor) -> tuple[Phrase, ...]:
        return set_of(self.writer.label(factor, "C"), [self._term(response) for response in factor.responses])

    def _term(self, response: responses.Response) -> Notation:
        return Notation(response_event(self.graph, response)[0], self.writer.scope)

    def _node(self, factor: CtfFactor) -> Node:
        return counterfactual([response_event(self.graph, response) for response in factor.responses])

    def _product(self, over: int, factors: Sequence[CtfFactor]) -> Node:
        return sum_over(over, product(map(self._node, factors)))

    def _phrases(self, terms: Iterable[Term[int]]) -> list[Phrase]:
        return phrases([Notation(term, self.writer.scope) for term in dict.fromkeys(terms)])
