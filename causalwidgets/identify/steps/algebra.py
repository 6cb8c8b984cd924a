"""The algebra that simplified a formula, as routine steps."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import reduce
from operator import or_

from causalwidgets.derivation.step import Phrase
from causalwidgets.derivation.words import agree, listed, phrases
from causalwidgets.expr.formula import Formula
from causalwidgets.expr.nodes import Node, Prob, leaves, product, ratio, sum_over
from causalwidgets.identify.steps.writer import WRITTEN_OUT, Writer
from causalwidgets.simplify.algebra import Rewrite

_CHAIN = "probability/chain-rule"


def write_rewrites(writer: Writer, log: Iterable[Rewrite]) -> None:
    scope = writer.scope
    for rewrite in _fused(log):
        rule, over, top, bottom, result = rewrite
        left = sum_over(over, ratio(product(top), product(bottom)))
        if left.terms <= WRITTEN_OUT and writer.is_new((over, *top, None, *bottom)):
            # Where one of a variable's stated values shows, all must, or its symbol would seem to be a third.
            general = not left.free & scope.stated & ~scope.first
            about = 0 if rule == "probability/cancel" else scope.variables(over) or _about(writer, bottom or top)
            writer.add(
                rule,
                *_sentence(writer, rewrite, about, general),
                sets={"W": about},
                equation=(left, product(result)),
                general=general,
                routine=True,
            )


def _fused(log: Iterable[Rewrite]) -> list[Rewrite]:
    """The log, with each run of the chain rule that grows one term as one rewrite."""
    fused: list[Rewrite] = []
    for rewrite in log:
        last = fused[-1] if fused else None
        if last and last.rule == rewrite.rule == _CHAIN and last.result[0] in rewrite.top:
            top = [part for term in rewrite.top for part in (last.top if term is last.result[0] else [term])]
            if len(top) <= WRITTEN_OUT:
                fused[-1] = rewrite._replace(top=top)
                continue
        fused.append(rewrite)
    return fused


def _about(writer: Writer, nodes: Sequence[Node]) -> int:
    """The variables whose distribution the nodes give."""
    terms = (leaf for node in nodes for leaf in leaves(node) if isinstance(leaf, Prob))
    return writer.scope.variables(reduce(or_, (term.of for term in terms), 0))


def _sentence(writer: Writer, rewrite: Rewrite, about: int, general: bool) -> list[Phrase]:
    rule, _, top, bottom, result = rewrite
    names = writer.names(about)
    if rule == "probability/cancel":
        shared: list[Phrase] = [
            Formula(node, writer.scope, general)
            if isinstance(node, Prob)
            else f"the sum for {writer.names(_about(writer, [node]))}"
            for node in Counter(top) & Counter(bottom)
        ]
        return ["Both sides of the line have ", *phrases(shared), f", which {agree(len(shared), 'cancels', 'cancel')}."]
    if rule == _CHAIN:
        facts = _independences(writer, top, result[0])
        return [f"The chain rule joins the terms for {names}", f", since {listed(facts)}." if facts else "."]
    if rule == "probability/sum-out":
        if not result:
            return [f"The probabilities of all values of {names} add up to 1."]
        joint, margin = (writer.names(_about(writer, side)) for side in (top, result))
        return [f"These terms are the joint distribution of {joint}, so summing over {names} leaves that of {margin}."]
    return [f"Dividing by the probability of {names} conditions on {agree(about.bit_count(), 'it', 'them')}."]


def _independences(writer: Writer, chain: Sequence[Node], joint: Node) -> list[str]:
    """Why terms, latest first, may lack some of the conditions that the chain rule gives them."""
    facts = []
    earlier = joint.given if isinstance(joint, Prob) else 0
    for term in reversed(chain):
        if isinstance(term, Prob):
            if earlier & ~term.given and not term.given & ~earlier:
                facts.append(writer.independence(term.of, earlier & ~term.given, term.given))
            earlier |= term.of
    return facts
