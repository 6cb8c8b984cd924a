"""A model as tables to read, cut short when it is large."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import islice, product
from typing import TYPE_CHECKING

from causalwidgets.derivation.words import agree
from causalwidgets.report.blocks import Block, Report, Table
from causalwidgets.syntax.names import shown
from causalwidgets.syntax.tokens import clip

if TYPE_CHECKING:
    from causalwidgets.numeric.model import Model

_TABLES, _ROWS = 8, 16  # the most variables and noise variables shown, and rows of each


def model_report(model: Model) -> Report:
    labels = model.levels | model.noise_levels
    blocks: list[Block] = []
    for variable, (inputs, table) in islice(model.mechanisms.items(), _TABLES):
        names = [*map(shown, inputs)]
        title = f"{shown(variable)} = f({', '.join(names)})" + ", latent" * (variable in model.latent)
        places = zip(product(*(labels[name] for name in inputs)), table.flat, strict=True)
        rows = ((*place, labels[variable][state]) for place, state in places)
        blocks.append(_table(title, [*names, shown(variable)], rows, table.size))
    for name, weights in islice(model.noise.items(), _TABLES):
        chances = (f"{weight:.4g}" if isinstance(weight, float) else weight for weight in weights)
        pairs = zip(labels[name], chances, strict=True)
        blocks.append(_table(f"Noise {shown(name)}", [shown(name), "probability"], pairs, len(weights)))
    if max(len(model.sizes), len(model.noise)) > _TABLES:
        blocks.append(f"At most {_TABLES} of each kind are shown. to_dict() has them all.")
    variables, noise = (f"{n:,} {{}}{agree(n, 'variable', 'variables')}" for n in (len(model.sizes), len(model.noise)))
    return Report("A causal model", f"of {variables.format('')}, with {noise.format('noise ')}.", blocks)


def _table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]], count: int) -> Table:
    cut = f" (the first {_ROWS} of {count:,} rows)" if count > _ROWS else ""
    return Table(title + cut, header, [[clip(str(cell)) for cell in row] for row in islice(rows, _ROWS)])
