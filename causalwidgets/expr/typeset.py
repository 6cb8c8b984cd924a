"""Any name or string as LaTeX that TeX, KaTeX and MathJax all read as text."""

from __future__ import annotations

import re
import unicodedata

_GREEK = {
    letter: (str.capitalize if letter.isupper() else str.lower)(unicodedata.name(letter).split()[-1])
    for letter in "αβγδεζηθικμνξπρστυφχψωΓΔΘΞΠΣΦΨΩ"
} | {"λ": "lambda", "Λ": "Lambda"}
# These are escaped in math mode, since MathJax reads no escapes inside \text.
SIGNS = {
    **{sign: "\\" + sign for sign in "_%&#${}"},
    **{sign: "{" + sign + "}" for sign in "<>|"},
    **{letter: f"{{\\{command}}}" for letter, command in _GREEK.items()},
    "\\": r"{\backslash}",
    "^": r"{\wedge}",
    "~": r"{\sim}",
}
_SPECIAL = re.compile(f"([{re.escape(''.join(SIGNS))}])")
_SPACE = re.compile(r"[\s\x00-\x1f\x7f]")


def text_latex(text: str, shape: str = "it") -> str:
    r"""Text in math mode, in italics ("it") or upright ("rm").

    >>> print(text_latex("50% more"))
    \mathit{50}\%\textit{ more}
    """
    pieces = []
    for piece in _SPECIAL.split(_SPACE.sub(" ", text)):
        if piece in SIGNS:
            pieces.append(SIGNS[piece])
        elif piece:
            pieces.append(f"\\{'math' if piece.isascii() and piece.isalnum() else 'text'}{shape}{{{piece}}}")
    return "".join(pieces) or "{}"


def name_latex(name: str, subscripts: bool = True) -> str:
    r"""A variable, a symbol or a set's label. Digits after one letter are a subscript, and primes stay primes.

    >>> print(name_latex("X1"), name_latex("x'"), name_latex("wt82_71"))
    X_{1} x' \mathit{wt82}\_\mathit{71}
    """
    stem = name.rstrip("'") or name
    letter, rest = stem[:1], stem[1:]
    if stem.isascii() and letter.isalpha():
        if not rest:
            return name
        digits = rest.removeprefix("_")
        typeset = f"{letter}_{{{digits}}}" if subscripts and digits.isdigit() else text_latex(stem)
    else:
        typeset = text_latex(stem)
    return typeset + name[len(stem) :]
