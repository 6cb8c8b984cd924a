"""Causal identification that shows its work, in Python and in Jupyter."""

from __future__ import annotations

from typing import TYPE_CHECKING

from causalwidgets.api import Graph, Result, identify
from causalwidgets.derivation.step import Step
from causalwidgets.errors import CausalError
from causalwidgets.expr.formula import Formula
from causalwidgets.identify.witness import Hedge, Inconsistency

if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell

__all__ = ["CausalError", "Formula", "Graph", "Hedge", "Inconsistency", "Result", "Step", "identify"]


def load_ipython_extension(ipython: InteractiveShell) -> None:
    """Called by `%load_ext causalwidgets`."""
    from causalwidgets.magics import register

    register(ipython)


def _jupyter_labextension_paths() -> list[dict[str, str]]:
    return [{"src": "labextension", "dest": "causalwidgets"}]
