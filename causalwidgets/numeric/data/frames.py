"""Which frame holds which source. Only schemas are read here, never rows."""

from __future__ import annotations

import warnings
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from os import PathLike
from typing import Any

import narwhals as nw
import pandas as pd
from narwhals.exceptions import DuplicateError

from causalwidgets.derivation.words import listed
from causalwidgets.errors import CausalError
from causalwidgets.expr import text
from causalwidgets.identify.answer import Answer
from causalwidgets.syntax.cell import read_sources
from causalwidgets.syntax.names import nearest, shown
from causalwidgets.syntax.tokens import clip

Source = tuple[str, ...]  # the variables that were set, in the graph's order
Table = nw.DataFrame[Any] | nw.LazyFrame[Any]
_LISTED = 12


def source_text(source: Source) -> str:
    """A source in a message, with long names cut short.

    >>> source_text(()), source_text(("Z", "W"))
    ('observations', 'do(Z, W)')
    """
    return text.source_text(source, shown)


def some(items: Sequence[str]) -> str:
    """A list for a message, cut short where it is long."""
    if len(items) > _LISTED:
        items = [*items[: _LISTED - 1], f"{len(items) - _LISTED + 1:,} more"]
    return listed(items) if items else "none"


class Frame:
    """One source's data, still in its own engine."""

    def __init__(self, source: Source, table: Table) -> None:
        self.name = f"the data for {source_text(source)}" if source else "the observations"  # a plural, for messages
        self.table = table
        # A schema hides the repeated names that SQL allows, and polars has no quiet `columns` on a lazy frame.
        names = table.collect_schema().names() if table.implementation.is_polars() else table.columns
        self.columns = tuple(map(str, names))
        if repeated := [name for name, count in Counter(self.columns).items() if count > 1]:
            raise CausalError(f"In {self.name}, several columns are called {shown(repeated[0])}. Rename or drop one.")

    def position(self, column: str) -> int:
        if column in self.columns:
            return self.columns.index(column)
        meant = nearest(column, self.columns, 0.6)
        advice = f"Did you mean {shown(meant)}?" if meant else f"The columns are {some([*map(shown, self.columns)])}."
        raise CausalError(f"There is no column {shown(column)} in {self.name}. {advice}")

    def select(self, columns: Mapping[str, str]) -> Table:
        """Some columns under plain new names, given as {new: old}.

        They are taken by position, since engines read a name as a pattern (`^x$`), a path (`a.b`) or SQL.
        """
        places = {new: self.position(old) for new, old in columns.items()}
        table, engine = self.table, self.table.implementation
        if engine.is_duckdb():
            picked = table.to_native().project(", ".join(f"#{at + 1} AS {new}" for new, at in places.items()))
            return nw.from_native(picked)  # type: ignore[no-any-return]
        if engine.is_pyspark() or engine.is_pyspark_connect():
            table = nw.from_native(table.to_native().toDF(*(f"c{at}" for at in range(len(self.columns)))))
        table = table.select(nw.nth(at).alias(new) for new, at in places.items())
        if engine.is_pyarrow():  # it cannot group chunks whose categories differ
            table = nw.from_native(table.to_native().unify_dictionaries())
        if engine.is_pandas() or engine.is_dask():
            table = _own_categories(table)
        return table


def _own_categories(table: Table) -> Table:
    """Arrow's dictionaries as pandas categories. Grouping by the former, pandas 2 loses rows with missing values."""
    native = table.to_native()
    decoded = {
        name: pd.ArrowDtype(stored.pyarrow_dtype.value_type)
        for name, stored in native.dtypes.items()
        if isinstance(stored, pd.ArrowDtype) and table.collect_schema()[name] == nw.Categorical
    }
    return _open(native.astype(decoded).astype(dict.fromkeys(decoded, "category")), "The data") if decoded else table


class Frames(Mapping[Source, Frame]):
    """The frame of each source. `data` is one frame, a dict such as {"do(Z)": frame}, or `Frames`.

    With no answer, the observations are the only source.
    """

    def __init__(self, answer: Answer | None, data: object) -> None:
        self._frames: dict[Source, Frame] = {}
        if isinstance(data, Frames):
            self._frames = data._frames
        elif not isinstance(data, Mapping):
            source = _default_source(answer)
            self._frames[source] = Frame(source, _open(data, "The data"))
        elif not data:
            raise CausalError('The dict of data is empty. Give a frame for each source, as in {"observations": df}.')
        else:
            for key, native in data.items():
                table = _open(native, f"The data under {clip(repr(key))}")
                source = _read_key(answer, key)
                if source in self._frames:
                    raise CausalError(f"The data give {source_text(source)} twice. Join the two frames into one.")
                self._frames[source] = Frame(source, table)

    def __getitem__(self, source: Source) -> Frame:
        return self._frames[source]

    def __iter__(self) -> Iterator[Source]:
        return iter(self._frames)

    def __len__(self) -> int:
        return len(self._frames)

    def require(self, source: Source) -> Frame:
        if source not in self:
            given = some([*map(source_text, self)])
            raise CausalError(
                f"This needs data for {source_text(source)}, and there are data only for {given}. "
                f"Give a dict with a frame for each source, this one under {source_text(source)!r}."
            )
        return self[source]


def supplied(answer: Answer, data: object) -> dict[Source, tuple[str, ...]]:
    """The sources that the data cover, each with its frame's column names."""
    return {source: frame.columns for source, frame in Frames(answer, data).items()}


def _open(native: Any, subject: str) -> Table:
    try:
        with warnings.catch_warnings():  # Dask works with narwhals' plugin or without it
            warnings.filterwarnings("ignore", "Dask support is moving out of Narwhals", FutureWarning)
            table = nw.from_native(native, pass_through=True)
    except DuplicateError as error:
        raise CausalError(f"{subject} have several columns of one name. Rename or drop one. {error}") from None
    if isinstance(table, nw.DataFrame | nw.LazyFrame):
        return table
    if isinstance(native, str | PathLike):
        advice = "Read the file first, as with pandas.read_csv or polars.scan_parquet."
    else:
        advice = "Give a pandas, polars, PyArrow, DuckDB, Dask or PySpark frame with a column for each variable."
    raise CausalError(f"{subject} must be a data frame, not {type(native).__name__}. {advice}")


def _available(answer: Answer) -> list[Source]:
    return [tuple(answer.problem.graph.named(mask)) for mask in answer.problem.available.experiments]


def _default_source(answer: Answer | None) -> Source:
    if answer is None or answer.problem.available.observations:
        return ()
    sources = _available(answer)
    if len(sources) > 1:
        example = ", ".join(f"{source_text(source)!r}: ..." for source in sources[:_LISTED])
        raise CausalError(f"Several experiments are available. Say which one a frame holds: {{{example}}}.")
    return sources[0]


def _read_key(answer: Answer | None, key: object) -> Source:
    if answer is None:
        if key != source_text(()):
            raise CausalError(f"This takes the observations alone, and there are data under {clip(repr(key))}.")
        return ()
    refusal = f'The key {clip(repr(key))} must name one source, such as "observations" or "do(Z)".'
    if not isinstance(key, str):
        raise CausalError(refusal)
    try:
        read = read_sources(key, answer.diagram)
    except CausalError as error:
        raise CausalError(f"{refusal} {error.message}", error.span) from None
    if read.every or len(read.experiments) > 1:
        raise CausalError(refusal)
    graph = answer.problem.graph
    source = tuple(graph.named(graph.mask(read.experiments[0])))
    if not answer.sources.every and source not in (available := _available(answer)):
        listing = ", ".join(map(source_text, [*available, source]))
        raise CausalError(
            f"There are data for {source_text(source)}, which the question does not list as available. "
            f"Leave them out, or ask again with: available {listing}"
        )
    return source
