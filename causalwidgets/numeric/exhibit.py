"""Two counter-models side by side: how they work, the data that they share, and their two answers."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from math import prod

import numpy as np

from causalwidgets.derivation.words import agree, listed
from causalwidgets.identify.answer import Answer
from causalwidgets.numeric.dice import spelt
from causalwidgets.numeric.model import Model
from causalwidgets.numeric.scaffold import Scaffold
from causalwidgets.numeric.tensors import Label, distribution
from causalwidgets.report.blocks import Block, Report, Table

Amount = Fraction | float
_MODELS = ["Model 1", "Model 2"]
_ROWS, _COLUMNS, _SOURCES, _DESCRIBED = 18, 8, 3, 6  # the most that are shown


def exhibit(
    answer: Answer,
    scaffold: Scaffold,
    models: Sequence[Model],
    differences: Sequence[tuple[Mapping[str, Label], Amount, Amount]],
) -> Report:
    at, first, second = max(differences, key=lambda row: abs(float(row[1] - row[2])))
    where = f" at {listed([f'{symbol}={spelt(value)}' for symbol, value in at.items()])}" if at else ""
    one, other = _apart(first, second)
    asked = str(answer.question) if len(at) <= _COLUMNS else "the query"
    lead = f"Both models fit the graph and agree on the data, but {asked}{where} is {one} in one, {other} in the other."
    blocks: list[Block] = [_how(scaffold, models[0]), *_kinds(scaffold, models), *_data(answer, scaffold, models)]
    if len(differences) > 1 and len(at) <= _COLUMNS:
        rows = [[*map(spelt, at.values()), *_apart(a, b)] for at, a, b in differences[:_ROWS]]
        blocks.append(Table(f"Two answers: {asked}", [*at, *_MODELS], rows))
    if wide := [variable for variable in scaffold.crux.nodes if scaffold.sizes[variable] > 2]:
        blocks.append(f"Here {listed(wide)} {agree(len(wide), 'has', 'have')} more than two values.")
    return Report("The same data, two answers.", lead, blocks)


def _number(value: Amount, digits: int = 4) -> str:
    return str(value) if isinstance(value, Fraction | int) else f"{value:.{digits}g}"


def _apart(a: Amount, b: Amount) -> tuple[str, str]:
    """With enough digits to tell them apart."""
    digits = next((n for n in range(3, 15) if _number(a, n - 1) != _number(b, n - 1)), 15)
    return _number(a, digits), _number(b, digits)


def _how(scaffold: Scaffold, model: Model) -> str:
    fed, nodes = scaffold.fed, scaffold.crux.nodes
    respond = agree(len(fed), "comes about", "come about")
    sentences = [
        f"The models differ only in the shares of some hidden kinds of unit, which decide how {listed(fed)} {respond}."
    ]
    others = [variable for variable in nodes if variable not in fed]
    if len(others) <= _DESCRIBED:
        sentences += [_mechanism(scaffold, variable) for variable in others]
    else:
        sentences.append(f"Each of {listed(others)} follows its causes in the same way in both.")
    if any(scaffold.inputs[variable] for variable in others):
        sentences.append(f"What follows its causes slips to another value 1 time in {1 / scaffold.slip}.")
    if hidden := sorted({name for variable in nodes for name in scaffold.inputs[variable] if name in model.noise}):
        sentences.append(
            f"{listed(hidden)} {agree(len(hidden), 'is a hidden common cause', 'are hidden common causes')}."
        )
    used = set(nodes)
    if idle := [variable for variable in scaffold.levels if variable not in used]:
        sentences.append(
            f"{listed(idle)} {agree(len(idle), 'is a coin that affects', 'are coins that affect')} nothing."
        )
    return " ".join(sentences)


def _mechanism(scaffold: Scaffold, variable: str) -> str:
    causes = scaffold.inputs[variable]
    if not causes:
        return f"{variable} is a fair {'coin' if scaffold.sizes[variable] == 2 else 'die'}."
    return f"{variable} follows {listed(causes)}."


def _kinds(scaffold: Scaffold, models: Sequence[Model]) -> Iterator[Table]:
    """What each kind of unit would do under each value of its causes."""
    header = []
    for variable in scaffold.fed:
        causes = scaffold.inputs[variable]
        for place in np.ndindex(*scaffold.shape(variable)):
            values = (scaffold.levels[c][s] if c in scaffold.levels else s for c, s in zip(causes, place, strict=True))
            settings = ", ".join(f"{cause}={spelt(value)}" for cause, value in zip(causes, values, strict=True))
            header.append(f"{variable} if {settings}" if settings else variable)
    shares: dict[tuple[str, ...], list[Amount]] = {}
    for position, model in enumerate(models):
        for kind, share in enumerate(model.noise[scaffold.pivot]):
            states = ((v, state) for v in scaffold.fed for state in model.mechanisms[v].table[..., kind].flat)
            shares.setdefault(tuple(spelt(scaffold.levels[v][state]) for v, state in states), [0, 0])[position] += share
    if len(header) <= _COLUMNS and len(shares) <= _ROWS:
        rows = [[*kind, *map(_number, shares[kind])] for kind in sorted(shares)]
        yield Table("The kinds of unit, and their shares", [*header, *_MODELS], rows)


def _data(answer: Answer, scaffold: Scaffold, models: Sequence[Model]) -> Iterator[Table]:
    nodes = scaffold.crux.nodes
    if prod(scaffold.sizes[variable] for variable in nodes) > _ROWS:
        return
    treated = answer.problem.graph.named(answer.problem.scope.treated)
    sources = [(), treated] if answer.sources.every else answer.sources.experiments
    for do in list(dict.fromkeys(tuple(v for v in nodes if v in source) for source in sources))[:_SOURCES]:
        if of := [variable for variable in nodes if variable not in do]:
            axes = [*do, *of]
            first, second = (model.evaluate(distribution(of, do)).along(axes) for model in models)
            rows = [
                [spelt(scaffold.levels[v][state]) for v, state in zip(axes, place, strict=True)]
                + [_number(first.item(*place)), _number(second.item(*place))]
                for place in np.ndindex(first.shape)
            ]
            setting = f" | do({', '.join(do)})" if do else ""
            yield Table(f"The same data: P({', '.join(of)}{setting})", [*axes, *_MODELS], rows)
