"""A report as LaTeX for the body of a document that loads longtable."""

from __future__ import annotations

import re

from causalwidgets.report.blocks import Block, Report, Table
from causalwidgets.report.plot import caption
from causalwidgets.report.printing import signs
from causalwidgets.report.repeats import tabulated

_GREEK = (
    "αalpha βbeta γgamma δdelta εepsilon ζzeta ηeta θtheta ιiota κkappa λlambda μmu νnu ξxi πpi ρrho σsigma τtau"
    " υupsilon φphi χchi ψpsi ωomega ΓGamma ΔDelta ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΦPhi ΨPsi ΩOmega"
)
_SIGNS = "→rightarrow ←leftarrow ↔leftrightarrow ≤le ≥ge ≠ne ≈approx ±pm ×times ∈in ∅emptyset ∪cup ∩cap ⊥perp ∞infty"
_ESCAPES = str.maketrans(
    {
        **{chr(code): " " for code in (*range(32), 127)},
        **{sign: "\\" + sign for sign in "_%&#${}"},
        **{sign: f"{{{sign}}}" for sign in "[]*"},  # after a row's end, these would be its options
        **{sign: rf"\({sign}\)" for sign in "<>|"},
        **{word[0]: rf"\(\{word[1:]}\)" for word in f"{_GREEK} {_SIGNS}".split()},
        "−": r"\(-\)",
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "`": r"\textasciigrave{}",
        '"': r"\texttt{\char34}",
    }
)
_LIGATURE = re.compile(r"([-,'])(?=\1)")
_LINE = 84  # characters across a table
_NARROWEST = 14  # and across a column whose cells are broken


def latex_text(text: str) -> str:
    r"""Text in a paragraph.

    >>> print(latex_text(r"\input{x} costs $5"))
    \textbackslash{}input\{x\} costs \$5
    """
    return _LIGATURE.sub(r"\1\\/", text.translate(_ESCAPES))


def report_latex(report: Report) -> str:
    head = rf"\textbf{{{_prose(report.heading)}}} {_prose(report.lead)}"
    return "\n\n".join([head, *map(_block, tabulated(report.blocks))])


def _prose(text: str) -> str:
    return latex_text(signs(text))


def _block(block: Block) -> str:
    if isinstance(block, str):
        return "\n\n".join(map(_prose, block.splitlines()))
    if not isinstance(block, Table):
        return "\n\n".join(_prose(f"{each.label}: {caption(each)}") for each in block.intervals)
    widths = [max(map(len, column)) + 3 for column in zip(block.header, *block.rows, strict=True)]
    columns = "l" * len(widths)
    if sum(widths) > _LINE:
        # The widest columns give way first, so that numbers stay whole.
        fitting = (most for most in range(_LINE, _NARROWEST, -1) if sum(min(w, most) for w in widths) <= _LINE)
        cap = next(fitting, _NARROWEST)
        widths = [min(width, cap) for width in widths]
        columns = "".join(rf"p{{\dimexpr{width / sum(widths):.3f}\linewidth-2\tabcolsep}}" for width in widths)
    header = " & ".join(map(latex_text, block.header))
    rows = "".join(" & ".join(map(_prose, row)) + " \\\\\n" for row in block.rows)
    # A title in the table's head stays on its page, and one with no width stretches no column.
    title = rf"\multicolumn{{{len(widths)}}}{{l}}{{\rlap{{\emph{{{_prose(block.title)}}}}}}} \\ " * bool(block.title)
    return f"\\begin{{longtable}}[l]{{{columns}}}\n{title}{header} \\\\ \\hline\\endhead\n{rows}\\end{{longtable}}"
