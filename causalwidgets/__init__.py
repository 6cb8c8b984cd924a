"""Causal identification that shows its work, in Python and in Jupyter."""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING

from causalwidgets.api import Graph, Result, identify, load
from causalwidgets.derivation.step import Step
from causalwidgets.errors import CausalError
from causalwidgets.expr.formula import Formula
from causalwidgets.identify.witness import Hedge, Inconsistency

if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell

    from causalwidgets import examples
    from causalwidgets.numeric.model import Model

__all__ = [
    "CausalError",
    "Formula",
    "Graph",
    "Hedge",
    "Inconsistency",
    "Model",
    "Result",
    "Step",
    "examples",
    "identify",
    "load",
]

if not TYPE_CHECKING:  # a type checker would take any misspelt name for one that this supplies

    def __getattr__(name):
        """`examples` and `Model` are loaded on first use, and numpy with the second."""
        if name == "examples":
            return importlib.import_module("causalwidgets.examples")
        if name != "Model":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from causalwidgets.numeric.model import Model

        return Model


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})


def load_ipython_extension(ipython: InteractiveShell) -> None:
    """Called by `%load_ext causalwidgets`."""
    from causalwidgets.magics import register
    from causalwidgets.notebook import completion

    register(ipython)
    completion.register(ipython)


def _jupyter_labextension_paths() -> list[dict[str, str]]:
    return [{"src": "labextension", "dest": "causalwidgets"}]
