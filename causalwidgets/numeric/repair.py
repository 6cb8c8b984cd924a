"""The one term that keeps a wrong formula from being right."""

from __future__ import annotations

from causalwidgets.derivation.words import listed
from causalwidgets.expr.plain import Plain
from causalwidgets.identify.answer import Answer
from causalwidgets.numeric.compare import disagreement
from causalwidgets.numeric.dice import spelt
from causalwidgets.numeric.tensors import subjects_of
from causalwidgets.syntax.names import shown

_TRIES = 12


def wrong_term(answer: Answer, question: Plain, plain: Plain) -> str | None:
    """Gives each term the conditions of ours for the same variables, and speaks only if that makes it right."""
    if answer.formula is None:
        return None
    ours = answer.formula.to_dict()
    pairs = [
        (place, node, model)
        for place, node in enumerate(plain["nodes"])
        for model in ours["nodes"]
        if subjects_of(node) and subjects_of(node) == subjects_of(model) and _conditions(node) != _conditions(model)
    ]
    for place, node, model in pairs[:_TRIES]:
        nodes = list(plain["nodes"])
        nodes[place] = node | {"given": model["given"], "do": model["do"]}
        mended = plain | {"nodes": nodes, "symbols": ours["symbols"] | plain["symbols"]}
        if disagreement(answer.diagram, question, mended) is None:
            names = listed([shown(name) for name in sorted(subjects_of(node))])
            return f"Its term for {names} is {_conditions(node)}, and must be {_conditions(model)}. The rest is right."
    return None


def _conditions(node: Plain) -> str:
    def values(part: Plain) -> str:
        items = sorted(part.items())
        return listed([shown(v) if isinstance(v, str) else f"{shown(name)}={spelt(v['value'])}" for name, v in items])

    given = f"conditional on {values(node['given'])}" if node["given"] else "unconditional"
    return f"{given} in the experiment that sets {values(node['do'])}" if node["do"] else given
