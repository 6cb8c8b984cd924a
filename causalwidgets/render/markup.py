"""Formulas as HTML that needs no typesetter: italics, subscripts and Unicode signs.

Styles only improve it. Where a sanitiser drops them, a stacked fraction reads as `[a] / [b]`.
"""

from __future__ import annotations

import re

from causalwidgets.expr.formula import Formula, Notation
from causalwidgets.expr.nodes import Leaf, Node, Ratio
from causalwidgets.expr.printer import Printer, Row
from causalwidgets.render import abridge
from causalwidgets.report.printing import html_text
from causalwidgets.variables import Constant

# While a formula is laid out, each tag is one control character, which no name keeps.
_TAGS = {
    "\x01": "<i>",
    "\x02": "</i>",
    "\x03": "<sub>",
    "\x04": "</sub>",
    "\x05": '<span style="display:inline-block;vertical-align:middle;text-align:center">'
    '<span style="display:block;border-bottom:1px solid">',
    "\x06": '</span><span style="display:none"> / </span>',
    "\x07": "</span>",
    "\x08": '<span style="display:none">',
    "\n": "<br>",
}
_CONTROL = re.compile("[\x00-\x1f]")
_MINUS = re.compile("(\x01[^\x02]*\x02|“[^”]*”)|(?<![^ \n\u2003=[\x05\x07])-")
_UNSTYLED = "\x08[\x07%s\x08]\x07"  # brackets that show only where styles are dropped
_INDENT = "\u2003\u2003"


def equation_html(*sides: Formula | None) -> abridge.Printed:
    marked, whole = abridge.fitted(sides, _Marked, _Short, abridge.LONGEST)
    return abridge.Printed(f'<p style="font:1.2em/1.6 serif;margin-left:1.5em">{_html(marked)}</p>', whole)


def phrase_html(phrase: Formula | Notation) -> str:
    return _html(abridge.fitted_phrase(phrase, _Marked, _Short))


def set_html(label: str) -> str:
    return _html(_set_name(label))


def _html(marked: str) -> str:
    html = html_text(_MINUS.sub(lambda found: found[1] or "−", marked) if "-" in marked else marked)
    for mark, tag in _TAGS.items():
        html = html.replace(mark, tag)
    return html


def _italic(name: str) -> str:
    stem = name.rstrip("'") or name
    return f"\x01{_CONTROL.sub(' ', stem)}\x02{'′' * (len(name) - len(stem))}"


def _set_name(label: str) -> str:
    letter, _, number = label.partition("_")
    return f"{_italic(letter)}\x03{number}\x04" if number.isdigit() else _italic(label)


class _Marked(Printer):
    bar = " | "
    do = "do(%s)"
    equals = "="
    space = " "
    times = "\u2003× "
    brackets = "[%s]"
    fraction = "\x05%s\x06%s\x07"
    sum = "∑\x03%s\x04 "
    part = "Q\x03%d\x04"
    indicator = "1[%s]"
    where = "where "
    mean = "E[%s]"
    ellipsis = "…"

    def upright(self, text: str) -> str:
        return _CONTROL.sub(" ", text)

    def name(self, name: str) -> str:
        return _italic(name)

    def set_name(self, label: str) -> str:
        return _set_name(label)

    def constant(self, constant: Constant) -> str:
        value = constant.value
        return f"“{self.upright(value)}”" if isinstance(value, str) else str(value)

    def world(self, variable: str, settings: str) -> str:
        return f"{variable}\x03{settings}\x04"

    def nested(self, variable: str, term: str) -> str:
        return super().nested(variable, term) if term == variable else term

    def side(self, node: Node, printed: str) -> str:
        return printed if isinstance(node, Leaf | Ratio) or node in self.parts else _UNSTYLED % printed

    def _print(self, node: Node) -> str:
        printed = super()._print(node)  # of a fraction's side, or of a factor that others follow
        return _UNSTYLED % printed if isinstance(node, Ratio) and node not in self.parts else printed

    def width(self, printed: str) -> int:
        return len(printed) - 2 * printed.count("\x01")

    def join(self, rows: list[Row]) -> str:
        return "\n".join(f"{head} {rest}" if head else _INDENT * bool(i) + rest for i, (head, rest) in enumerate(rows))


class _Short(abridge.Short, _Marked):
    pass
