"""The methods `export` and `save`, which a graph and a result share. The writers load on first use."""

from __future__ import annotations

from abc import ABC, abstractmethod
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Literal, overload

from causalwidgets.errors import CausalError

if TYPE_CHECKING:
    from causalwidgets.graph.diagram import Diagram
    from causalwidgets.identify.answer import Answer
    from causalwidgets.render.findings import Finding

Text = Literal["latex", "appendix", "bibtex", "tikz", "svg", "html", "json", "dagitty", "dot", "gml"]


class Exportable(ABC):
    @abstractmethod
    def _contents(self) -> tuple[Diagram | Answer, dict[str, Finding]]: ...

    @overload
    def export(self, format: Literal["png"], step: int | None = None) -> bytes: ...
    @overload
    def export(self, format: Text, step: int | None = None) -> str: ...
    @overload
    def export(self, format: str, step: int | None = None) -> str | bytes: ...
    def export(self, format: str, step: int | None = None) -> str | bytes:  # noqa: A002
        """As "tikz", "svg", "png", "html", "json", "dagitty", "dot" or "gml".

        A result also as "latex", "appendix" or "bibtex". A picture shows `result.steps[step]`, or the plain graph.
        """
        from causalwidgets.render.exports.formats import export

        return export(*self._contents(), format, step)

    def save(self, path: str | PathLike[str], step: int | None = None, format: str | None = None) -> None:  # noqa: A002
        """Write an export, by default the suffix's: .tex, .bib, .tikz, .svg, .png, .html, .json, .dag, .dot, .gml."""
        from causalwidgets.render.exports.formats import export, format_for

        if not isinstance(path, str | PathLike):
            raise CausalError(f"save takes the path of a file, not {type(path).__name__}.")
        subject, findings = self._contents()
        content = export(subject, findings, format or format_for(Path(path).suffix, subject), step)
        try:
            Path(path).write_bytes(content.encode() if isinstance(content, str) else content)
        except (OSError, ValueError) as error:
            raise CausalError(f"{path} cannot be written: {error}") from error
