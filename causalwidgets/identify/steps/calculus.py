"""Rules 2 and 3 of the do-calculus, each as a step with its independence drawn on the cut graph."""

from __future__ import annotations

from causalwidgets.derivation.step import Phrase
from causalwidgets.expr.formula import Formula
from causalwidgets.expr.nodes import Node, prob
from causalwidgets.graph.admg import ADMG
from causalwidgets.identify.steps.writer import Writer

_BRIEF = 6  # the most variables in a term that a sentence quotes


class Calculus:
    """Each method rewrites P(y | do(x), w) about z. `shown` is an equation to give in place of that one term's."""

    def __init__(self, writer: Writer, graph: ADMG) -> None:
        self.writer = writer
        self.graph = graph

    def see_for_do(self, y: int, x: int, z: int, w: int, shown: tuple[Node, ...] = ()) -> None:
        sides = prob(y, w, x | z), prob(y, w | z, x)
        self._add("rule-2", (y, x, z, w), x, z, "seeing {} is as good as setting {}", shown, sides)

    def do_for_see(self, y: int, x: int, z: int, w: int, shown: tuple[Node, ...] = ()) -> None:
        sides = prob(y, w | z, x), prob(y, w, x | z)
        self._add("rule-2", (y, x, z, w), x, z, "setting {} is as good as seeing {}", shown, sides)

    def drop_action(self, y: int, x: int, z: int, w: int, shown: tuple[Node, ...] = ()) -> None:
        sides = prob(y, w, x | z), prob(y, w, x)
        self._add("rule-3", (y, x, z, w), self._cut(x, z, w), 0, "setting {} makes no difference", shown, sides)

    def add_action(self, y: int, x: int, z: int, w: int) -> None:
        sides = prob(y, w, x), prob(y, w, x | z)
        self._add("rule-3", (y, x, z, w), self._cut(x, z, w), 0, "setting {} makes no difference", (), sides)

    def _cut(self, x: int, z: int, w: int) -> int:
        return x | z & ~self.graph.ancestors(w, ~x)

    def _add(
        self,
        rule: str,
        sets: tuple[int, int, int, int],
        cut_into: int,
        cut_out_of: int,
        conclusion: str,
        shown: tuple[Node, ...],
        sides: tuple[Node, Node],
    ) -> None:
        y, x, z, w = sets
        if not z:
            return
        names = self.writer.names
        cuts = [f"the edges into {names(cut_into)}"] * bool(cut_into)
        cuts += [f"the arrows out of {names(cut_out_of)}"] * bool(cut_out_of)
        sentence: list[Phrase] = [f"With {' and '.join(cuts)} cut, no" if cuts else "No"]
        sentence.append(f" open path joins {names(z, 'or')} to {names(y, 'or')}")
        sentence.append(f" given {names(x | w)}" if x | w else "")
        sentence.append(", so " + conclusion.format(names(z), "it" if z.bit_count() == 1 else "them"))
        if shown and (y | x | z | w).bit_count() <= _BRIEF and shown[-1].terms > 1:
            before, after = (Formula(side, self.writer.scope, general=True) for side in sides)
            sentence += ": ", before, " = ", after
        self.writer.add(
            f"do-calculus/{rule}",
            *sentence,
            ".",
            sets={"Y": y, "Z": z, "X": x, "W": w},
            equation=shown or sides,
            general=not shown,
            within=self.graph.nodes,
            cut_into=cut_into,
            cut_out_of=cut_out_of,
        )
