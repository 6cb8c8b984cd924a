"""The step that leaves variables out of the graph."""

from __future__ import annotations

from causalwidgets.bits import bits
from causalwidgets.derivation.words import MOST_LISTED, listed
from causalwidgets.graph.admg import ADMG
from causalwidgets.identify.steps.writer import Writer


def write_projection(writer: Writer, whole: ADMG, smaller: ADMG, reason: tuple[str, str]) -> None:
    """`reason` says of one hidden variable, and of several, why it goes."""
    hidden = whole.nodes ^ smaller.nodes
    if not (hidden and writer.is_new((whole, hidden))):
        return
    added: list[str] = []
    count = 0  # a hidden cause of thousands adds millions, so only the first are spelt out
    for node in bits(smaller.nodes):
        children = smaller.children[node] & ~whole.children[node]
        later = smaller.siblings[node] & ~whole.siblings[node] & -(1 << node)
        for arrow, ends in (("→", children), ("↔", later)):
            if count < MOST_LISTED:
                added += [f"{whole.names[node]} {arrow} {end}" for end in whole.named(ends)[:MOST_LISTED]]
            count += ends.bit_count()
    if count > MOST_LISTED:
        added[MOST_LISTED - 1 :] = [f"{count - MOST_LISTED + 1:,} others"]
    writer.add(
        "tian-pearl/definition-2",
        writer.subject(hidden, *reason),
        f", and leaving {'it' if hidden.bit_count() == 1 else 'them'} out of the graph ",
        f"adds {listed(added)}." if added else "adds no edge.",
        sets={"U": hidden},
        within=whole.nodes,
    )
