"""The step that leaves variables out of the graph."""

from __future__ import annotations

from causalwidgets.bits import bits
from causalwidgets.derivation.words import listed
from causalwidgets.graph.admg import ADMG
from causalwidgets.identify.steps.writer import Writer


def write_projection(writer: Writer, whole: ADMG, smaller: ADMG, reason: tuple[str, str]) -> None:
    """`reason` says of one hidden variable, and of several, why it goes."""
    hidden = whole.nodes ^ smaller.nodes
    if not (hidden and writer.is_new((whole, hidden))):
        return
    added = []
    for node in bits(smaller.nodes):
        name = whole.names[node]
        added += [f"{name} → {child}" for child in whole.named(smaller.children[node] & ~whole.children[node])]
        later = smaller.siblings[node] & ~whole.siblings[node] & -(1 << node)
        added += [f"{name} ↔ {sibling}" for sibling in whole.named(later)]
    writer.add(
        "tian-pearl/definition-2",
        writer.subject(hidden, *reason),
        f", and leaving {'it' if hidden.bit_count() == 1 else 'them'} out of the graph ",
        f"adds {listed(added)}." if added else "adds no edge.",
        sets={"U": hidden},
        within=whole.nodes,
    )
