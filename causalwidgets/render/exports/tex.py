"""Text and mathematics for a LaTeX document, safe under pdflatex whatever the names in them."""

from __future__ import annotations

import re
import unicodedata

from causalwidgets.derivation.step import Phrase, SetName, Step
from causalwidgets.expr.typeset import name_latex
from causalwidgets.render.abridge import phrase_latex
from causalwidgets.report.latex import latex_text

# \cwfit shrinks what is too wide. \cwchar is a character that pdflatex lacks: it prints the code point instead.
MACROS = r"""\providecommand{\cwfit}[2]{{\sbox0{#2}\ifdim\wd0>#1\relax\resizebox{#1}{!}{\usebox0}\else\usebox0\fi}}%
\providecommand{\cwchar}[2]{\ifdefined\Umathcode#2\else\textup{[U+#1]}\fi}%"""

_NATIVE = {*map(chr, range(0xA1, 0x17F)), *"ȘșȚț–—‘’“”„…€•"} - set("\xadĦħĸĿŀŉŦŧ")
# What the printers leave as it is inside \textit and \textrm.
_COMMANDS = {
    "′": r"\ensuremath{'}",
    '"': r"\textquotedbl{}",
    "`": r"\textasciigrave{}",
    "-": "-{}",
    ",": ",{}",
}
_FRAGILE = re.compile(r'[^\n -~]|["`]|-(?=-)|,(?=,)')  # the last two would form ligatures


def prose(text: str) -> str:
    r"""Plain text, for text mode.

    >>> print(prose(r"\input{x} is 50% β"))
    \textbackslash{}input\{x\} is 50\% \(\beta\)
    """
    return portable(latex_text(text))


def sentence(step: Step) -> str:
    return "".join(map(_phrase, step.sentence))


def _phrase(phrase: Phrase) -> str:
    if isinstance(phrase, str):
        return latex_text(phrase)
    return rf"\({name_latex(phrase.label) if isinstance(phrase, SetName) else phrase_latex(phrase)}\)"


def shrunk(tex: str) -> str:
    """A displayed equation, no wider than the line."""
    return rf"\[\cwfit{{\linewidth}}{{\(\displaystyle {tex}\)}}\]"


def portable(tex: str) -> str:
    """LaTeX in which the characters of its text are all ones that pdflatex can set."""
    return _FRAGILE.sub(lambda match: _character(match[0]), unicodedata.normalize("NFC", tex))


def _character(character: str) -> str:
    if character in _NATIVE:
        return character
    if (known := _COMMANDS.get(character) or latex_text(character)) != character:
        return known
    return f"\\cwchar{{{ord(character):04X}}}{{{character * character.isprintable()}}}"
