"""A report as text and as HTML."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from base64 import b64encode
from collections.abc import Sequence
from html import escape

from causalwidgets.report.blocks import Block, Report, Table
from causalwidgets.report.plot import captions, picture
from causalwidgets.report.repeats import plotted

_DELIMITER = re.compile(r"[$\\]")
_SIGNS = {"<->": "↔", "->": "→", "<-": "←", "-": "−"}
# A quoted name, which is skipped; a sign between spaces; a negative number's sign.
_SIGN = re.compile(r'"(?:\\.|[^"\\])*"?|(?<= )(?:<->|->|<-|-)(?= )|(?<![^\s\[(=])-(?=\d)')


class Reported(ABC):
    """A finding that shows as its report."""

    @abstractmethod
    def report(self) -> Report: ...

    def __repr__(self) -> str:
        return report_text(self.report())

    def _repr_html_(self) -> str:
        return report_html(self.report())


def report_text(report: Report) -> str:
    lines = [f"{report.heading} {report.lead}".rstrip()]
    after_table = False
    for block in report.blocks:
        if isinstance(block, str):
            lines += [""] * after_table + [block]
        elif isinstance(block, Table):
            widths = [max(map(len, column)) for column in zip(block.header, *block.rows, strict=True)]
            cells = ["  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in (block.header, *block.rows)]
            lines += ["", *filter(None, [block.title]), *cells]
        after_table = isinstance(block, Table)
    return "\n".join(lines)


def report_html(report: Report) -> str:
    head = f"<p><strong>{_text(report.heading)}</strong> {_text(report.lead)}</p>"
    return f'<div class="tex2jax_ignore mathjax_ignore">{head}{"".join(map(_block, plotted(report.blocks)))}</div>'


def _block(block: Block) -> str:
    if isinstance(block, str):
        return f'<p style="white-space:pre-wrap">{_text(block)}</p>'
    if isinstance(block, Table):
        title = f"<caption>{_text(block.title)}</caption>" if block.title else ""
        return (
            f'<table style="display:inline-table;vertical-align:top;margin:0 1.5em 1em 0">{title}<thead>'
            f"{_row('th', block.header)}</thead><tbody>{''.join(_row('td', row) for row in block.rows)}</tbody></table>"
        )
    texts = list(map(signs, captions(block)))
    document, width = picture(block._replace(captions=texts))
    rows = zip(block.intervals, texts, strict=True)
    return image(document, width, "; ".join(f"{each.label} {text}" for each, text in rows))


def image(svg: str, width: int, description: str) -> str:
    """A picture in the one form that an untrusted notebook keeps."""
    source = b64encode(svg.encode()).decode()
    return f'<p><img src="data:image/svg+xml;base64,{source}" width="{width}" alt="{escape(description)}"></p>'


def html_text(text: str) -> str:
    """Text that a page reads neither as HTML nor as mathematics: MathJax reads no delimiters across tags."""
    return _DELIMITER.sub(r"<span>\g<0></span>", escape(text, quote=False))


def signs(text: str) -> str:
    """Text with true minus signs and arrows, except in quoted names and in hyphenated words.

    >>> signs('ATE(X -> "a -> b") of follow-up-2 is in [-0.5, 1e-05]')
    'ATE(X → "a -> b") of follow-up-2 is in [−0.5, 1e-05]'
    """
    return _SIGN.sub(lambda found: _SIGNS.get(found[0], found[0]), text)


def _text(text: str) -> str:
    return html_text(signs(text))


def _row(tag: str, cells: Sequence[str]) -> str:
    spell = html_text if tag == "th" else _text  # a header may be a name with no quotes
    return f"<tr>{''.join(f'<{tag}>{spell(cell)}</{tag}>' for cell in cells)}</tr>"
