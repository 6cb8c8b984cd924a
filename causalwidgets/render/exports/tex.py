"""Text and mathematics for a LaTeX document, safe under pdflatex whatever the names in them."""

from __future__ import annotations

import re
import unicodedata

from causalwidgets.expr.typeset import SIGNS

# \cwfit shrinks what is too wide. \cwchar is a character that pdflatex lacks: it prints the code point instead.
MACROS = r"""\providecommand{\cwfit}[2]{{\sbox0{#2}\ifdim\wd0>#1\relax\resizebox{#1}{!}{\usebox0}\else\usebox0\fi}}%
\providecommand{\cwchar}[2]{\ifdefined\Umathcode#2\else\textup{[U+#1]}\fi}%"""

_NATIVE = {*map(chr, range(0xA1, 0x17F)), *"ȘșȚț–—‘’“”„…€•"} - set("\xadĦħĸĿŀŉŦŧ")
_MATH = {sign: command for sign, command in SIGNS.items() if not sign.isascii()} | {
    sign: f"{{\\{command}}}"
    for sign, command in zip(
        "→←↔≤≥≠≈∞∑∈⊥∣ς", "to gets leftrightarrow le ge ne approx infty sum in perp mid varsigma".split(), strict=True
    )
}
_COMMANDS = {sign: f"\\ensuremath{command}" for sign, command in _MATH.items()} | {
    "−": r"\ensuremath{-}",
    "′": r"\ensuremath{'}",
    '"': r"\textquotedbl{}",
    "`": r"\textasciigrave{}",
    "-": "-{}",
    ",": ",{}",
}
_FRAGILE = re.compile(r'[^\n -~]|["`]|-(?=-)|,(?=,)')  # the last two would form ligatures
_PROSE = str.maketrans(
    {sign: "\\" + sign for sign in "_%&#${}"}
    | {sign: f"\\text{name}{{}}" for sign, name in zip("\\^~", ("backslash", "asciicircum", "asciitilde"), strict=True)}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}", "*": "{*}"}
)


def prose(text: str) -> str:
    r"""Plain text, for text mode.

    >>> print(prose(r"\input{x} is 50% β"))
    \textbackslash{}input\{x\} is 50\% \ensuremath{\beta}
    """
    return portable(re.sub(r"\s", " ", text).translate(_PROSE))


def portable(tex: str) -> str:
    """LaTeX in which the characters of its text are all ones that pdflatex can set."""
    return _FRAGILE.sub(lambda match: _character(match[0]), unicodedata.normalize("NFC", tex))


def _character(character: str) -> str:
    if character in _NATIVE:
        return character
    return _COMMANDS.get(character) or f"\\cwchar{{{ord(character):04X}}}{{{character * character.isprintable()}}}"
