"""The last pass over a formula: merge its terms by the chain rule."""

from __future__ import annotations

from causalwidgets.expr.nodes import Node, Prob, Sum, branches, fraction
from causalwidgets.simplify.algebra import Algebra, Rewrite

_PAIRS = 256  # about how many pairs of one product's terms are tried


def compact(algebra: Algebra, root: Node) -> Node:
    done: dict[Node, Node] = {}
    inner = branches(root)
    wholes = {root, *(node.args[0] for node in inner if type(node) is Sum)}
    for node in inner:
        if type(node) is Sum:
            done[node] = algebra.sum(node.over, done.get(node.args[0], node.args[0]))
        elif node in wholes:
            top, bottom = ([done.get(factor, factor) for factor in side] for side in fraction(node))
            done[node] = _compact_fraction(algebra, top, bottom)
    return done.get(root, root)


def _compact_fraction(algebra: Algebra, top: list[Node], bottom: list[Node]) -> Node:
    top, bottom = _merge(algebra, top), _merge(algebra, bottom)
    for divisor in list(bottom):
        for term in top:
            if type(term) is Prob and type(divisor) is Prob and (rest := _divide(algebra, term, divisor)) is not None:
                algebra.log.append(Rewrite("probability/conditioning", 0, [term], [divisor], rest))
                bottom.remove(divisor)
                top = _merge(algebra, [factor for factor in top if factor is not term] + rest)
                break
    return algebra.quotient(top, bottom)


def _merge(algebra: Algebra, factors: list[Node]) -> list[Node]:
    """Merge terms with each other, then into the sums beside them."""
    others = [factor for factor in factors if type(factor) is not Prob]
    window = max(1, _PAIRS // max(1, len(factors)))
    terms: list[Prob] = []
    for term in sorted((factor for factor in factors if type(factor) is Prob), key=algebra.rank, reverse=True):
        while joint := _absorb(algebra, term, terms, window):
            term = joint
        terms.append(term)
    if not others:
        return [*terms]
    outside = [term for term in reversed(terms[-window:]) if not _move_into_sum(algebra, term, others)]
    return [*terms[:-window], *outside, *others]


def _absorb(algebra: Algebra, term: Prob, terms: list[Prob], window: int) -> Prob | None:
    """Take from the last of `terms` one that forms a chain with `term`, and give their joint."""
    for position in reversed(range(max(0, len(terms) - window), len(terms))):
        other = terms[position]
        pair = [term, other] if other.given & term.of else [other, term]
        joint = algebra.joint(pair)
        if isinstance(joint, Prob):
            algebra.log.append(Rewrite("probability/chain-rule", 0, pair[::-1], (), [joint]))
            del terms[position]
            return joint
    return None


def _move_into_sum(algebra: Algebra, term: Prob, others: list[Node]) -> bool:
    for position, node in enumerate(others):
        if type(node) is Sum and not node.over & term.free:
            top, bottom = fraction(node.args[0])
            terms = [factor for factor in top if type(factor) is Prob]
            if joint := _absorb(algebra, term, terms, _PAIRS):
                inside = _merge(algebra, [joint, *terms]) + [factor for factor in top if type(factor) is not Prob]
                others[position] = algebra.sum(node.over, algebra.quotient(inside, bottom))
                return True
    return False


def _divide(algebra: Algebra, term: Prob, divisor: Prob) -> list[Node] | None:
    """P(a, b, c | d) / P(b | c, d) = P(a | b, c, d) P(c | d)."""
    earlier = divisor.given & term.of
    if divisor.of & ~term.of or algebra.minimal(divisor.of, earlier | term.given, term.do) is not divisor:
        return None
    later = term.of & ~divisor.of & ~earlier
    parts = ((later, term.given | earlier | divisor.of), (earlier, term.given))
    return [algebra.minimal(of, given, term.do) for of, given in parts if of]
