"""Which parts of a formula get a name in print."""

from __future__ import annotations

from collections import Counter

from causalwidgets.expr.nodes import Branch, Node, Product, Ratio, branches

_IN_FULL = 16  # a formula with no more terms than this is written out
_PART = 8  # the most terms in a fraction's side or an inner sum, which cannot break over lines
_DEPTH = 6


def named_parts(root: Node) -> dict[Node, int]:
    """Number the parts that are repeated, long or deep, so that print grows no faster than the stored formula."""
    if root.terms <= _IN_FULL:
        return {}
    inner = branches(root)
    uses = Counter(arg for node in inner for arg in node.args if isinstance(arg, Branch))
    sides = {arg for node in inner if isinstance(node, Ratio) for arg in node.args}
    parts: dict[Node, int] = {}
    size: dict[Node, int] = {}
    depth: dict[Node, int] = {}
    for node in inner[:-1]:
        size[node] = sum(size.get(arg, 1) for arg in node.args)
        depth[node] = 1 + max(depth.get(arg, 0) for arg in node.args)
        unbreakable = node in sides or not isinstance(node, Product)
        if (uses[node] > 1 and size[node] > 2) or (unbreakable and (size[node] > _PART or depth[node] > _DEPTH)):
            parts[node] = len(parts) + 1
            size[node], depth[node] = 1, 0
    return parts
