"""The steps of Identify, and of putting the c-factors together."""

from __future__ import annotations

from causalwidgets.derivation.step import Phrase, SetName
from causalwidgets.derivation.words import agree
from causalwidgets.expr.nodes import CFactor, Node, product, ratio, sum_over
from causalwidgets.graph.admg import ADMG
from causalwidgets.identify.cfactors import CFactors, Descent, runs
from causalwidgets.identify.factorisation import Assembly, Side
from causalwidgets.identify.sources import Stuck
from causalwidgets.identify.steps.algebra import write_rewrites
from causalwidgets.identify.steps.effects import margin_rule
from causalwidgets.identify.steps.writer import WRITTEN_OUT, Writer


def write_descent(writer: Writer, cfactors: CFactors, descent: Descent, treatments: int = 0) -> None:
    graph = cfactors.algebra.graph
    whole = None
    for position, nodes in enumerate(descent.sets):
        factor = writer.cfactor(graph, nodes, "A" if position % 2 else "S")
        node, rewrites = cfactors.known[nodes, descent.source]
        if writer.is_new((graph, nodes, descent.source)):
            if whole is None:
                _write_start(writer, graph, factor, node, descent)
            elif position % 2:
                direct = len(descent.sets) == 2 and not descent.source
                specific = margin_rule(writer, graph, treatments, whole.of, nodes) if direct else None
                _write_margin(writer, specific, factor, whole, node)
            else:
                _write_split(writer, factor, whole, node)
            write_rewrites(writer, cfactors.algebra.log[rewrites])
        whole = factor


def _write_start(writer: Writer, graph: ADMG, factor: CFactor, node: Node, descent: Descent) -> None:
    nodes, source, wanted = factor.of, descent.source, descent.component
    where = f" in {writer.source(source)}" if source else ""
    if nodes.bit_count() == 1 and not graph.siblings[nodes.bit_length() - 1] & ~source:
        rule = "tian-pearl/theorem-7"
        seen = factor.do & ~source
        name = writer.names(nodes)
        why = "its factor is its own distribution"
        if seen:
            why = f"its factor is its distribution given its {agree(seen.bit_count(), 'parent', 'parents')} "
            why += writer.names(seen)
        sentence: tuple[Phrase, ...] = (f"{name} has no bidirected edge{where}, so {why}.",)
    else:
        rule = "tian-pearl/lemma-1"
        terms = "one term for each member, given the earlier variables that bear on it."
        if nodes != wanted:
            tie = f"bidirected paths tie {writer.names(wanted)} to {writer.names(nodes ^ wanted)}{where}"
            sentence = (
                f"Among the ancestors of {writer.names(wanted)}, {tie}, so start from their c-component ",
                *writer.defined(factor),
                f", whose factor has {terms}",
            )
        elif nodes.bit_count() == 1:
            why = f" has no bidirected edge to an ancestor{where}, so its factor is a single term."
            sentence = (*writer.defined(factor), why)
        else:
            why = f" is a whole c-component among its ancestors{where}, so its factor has {terms}"
            sentence = (*writer.defined(factor), why)
    sets = {factor.label: nodes}
    writer.add(rule, *sentence, sets=sets, equation=(factor, node), general=True, within=factor.free, cut_into=source)


def _write_margin(
    writer: Writer, specific: tuple[str, str] | None, factor: CFactor, whole: CFactor, node: Node
) -> None:
    """`specific` is a result that says more than Lemma 3, and why it applies."""
    dropped = whole.of ^ factor.of
    if specific:
        rule, why = specific
        sentence: tuple[Phrase, ...] = (
            f"{why}, so summing {writer.names(dropped)} out of the factor of ",
            SetName(whole.label),
            " leaves that of ",
            *writer.defined(factor),
            ".",
        )
    else:
        rule = "lemma-3"
        sentence = (
            "Within ",
            SetName(whole.label),
            f", {writer.subject(dropped, 'is not an ancestor', 'are not ancestors')} of ",
            *writer.defined(factor),
            f", so {agree(dropped.bit_count(), 'it sums', 'they sum')} out.",
        )
    writer.add(
        f"tian-pearl/{rule}",
        *sentence,
        sets={whole.label: whole.of, factor.label: factor.of},
        equation=_spelt(factor, sum_over(dropped, whole), node),
        general=True,
        within=whole.of,
    )


def _write_split(writer: Writer, factor: CFactor, whole: CFactor, node: Node) -> None:
    above, below = [], []
    for through, before in runs(factor.of, whole.of):
        above.append(sum_over(whole.of ^ through, whole))
        below += [sum_over(whole.of ^ before, whole)] if before else []
    writer.add(
        "tian-pearl/lemma-4",
        "Within ",
        SetName(whole.label),
        f", no bidirected edge joins {writer.names(whole.of ^ factor.of, 'or')} to ",
        *writer.defined(factor),
        ", so the factor of ",
        SetName(factor.label),
        " is a ratio of margins of the factor of ",
        SetName(whole.label),
        ".",
        sets={whole.label: whole.of, factor.label: factor.of},
        equation=_spelt(factor, ratio(product(above), product(below)), node),
        general=True,
        within=whole.of,
    )


def _spelt(factor: CFactor, rule_gives: Node, node: Node) -> tuple[Node, ...]:
    return (factor, rule_gives, node) if node.terms <= WRITTEN_OUT else (factor, rule_gives)


def substituted(assembly: Assembly) -> Node:
    """The factorisation with each c-factor's formula in its place, before any algebra."""

    def side(part: Side) -> Node:
        nodes = (
            assembly.algebra.rename(assembly.cfactors.compute(assembly.descents[factor.component]), factor.slots)
            for factor in part.factors
        )
        return sum_over(part.over, product(nodes))

    return ratio(*map(side, assembly.factorisation))


def write_hedges(writer: Writer, graph: ADMG, stuck: Stuck) -> None:
    """Why each source fails to give a c-factor."""
    inner = writer.cfactor(graph, stuck.component, "D")
    sources = writer.problem.available.experiments
    for source in sources:
        if source & inner.of:
            writer.add(
                "correa/theorem-5",
                f"The experiment on {writer.names(source)} overrides the mechanism of ",
                f"{writer.names(source & inner.of)}, so it cannot give the factor of ",
                *writer.defined(inner),
                ".",
                sets={inner.label: inner.of},
                cut_into=source,
            )
    for descent in stuck.descents:
        outer = writer.cfactor(graph, descent.sets[-1], "F", numbered=len(stuck.descents) > 1)
        writer.add(
            "shpitser-pearl/hedge",
            f"In {writer.source(descent.source)}, " if sources != (0,) else "",
            *writer.defined(outer),
            " is one c-component, and each of its nodes is an ancestor of ",
            *writer.defined(inner),
            f" within it, so these data cannot separate the influence of {writer.names(outer.of ^ inner.of)} "
            "from the confounding: the two sets form a hedge.",
            sets={outer.label: outer.of, inner.label: inner.of},
            within=outer.of,
            cut_into=descent.source,
        )
