"""The data frames among the user's variables, for a card to choose from."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import narwhals as nw
from narwhals.dependencies import is_into_dataframe

from causalwidgets.derivation.words import listed
from causalwidgets.errors import CausalError
from causalwidgets.expr.text import source_text
from causalwidgets.identify.answer import Answer

_MOST_COLUMNS = 200  # that a menu offers for counts


def choices(answer: Answer, namespace: Mapping[str, object]) -> dict[str, Any]:
    """The sources, and the frames, of which those with the most of the graph's variables come first."""
    variables = set(answer.diagram.nodes)
    found: list[tuple[int, str, int, list[str]]] = []
    for name, value in list(namespace.items()):
        if name.startswith("_") or not is_into_dataframe(value):  # IPython keeps past outputs under such names
            continue
        try:
            frame = nw.from_native(value, eager_only=True)
        except nw.exceptions.DuplicateError:  # its columns cannot be told apart by name
            continue
        numeric = [column for column, kind in frame.schema.items() if isinstance(column, str) and kind.is_numeric()]
        counts = [column for column in numeric if column not in variables][:_MOST_COLUMNS]
        found.append((-len(variables.intersection(frame.columns)), name, len(frame), counts))
    frames = [{"name": name, "rows": rows, "counts": counts} for _, name, rows, counts in sorted(found)]
    return {"sources": _sources(answer), "frames": frames}


def named(name: str, namespace: Mapping[str, object]) -> object:
    if not is_into_dataframe(frame := namespace.get(name)):
        raise CausalError(f"The kernel has no data frame called {name}. Run the cell that makes it.")
    return frame


def provenance(names: Mapping[str, str], weights: str | None) -> str:
    """Which frames were chosen, since no cell records that."""
    frames = listed([f"{name} ({source})" for source, name in names.items()])
    return f"Data: {frames}, " + (f"with counts in the column {weights}." if weights else "with one unit in each row.")


def _sources(answer: Answer) -> list[str]:
    experiments = list(answer.sources.experiments)
    if answer.sources.every:  # no menu can list them all
        experiments += [(), tuple(name for name, role in answer.roles.items() if role == "treatment")]
    distinct = {frozenset(names): names for names in experiments}.values()
    return list(map(source_text, distinct))
