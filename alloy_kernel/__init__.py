"""Alloy in Python: load a model, solve its commands, read the instances."""

from __future__ import annotations

from typing import TYPE_CHECKING

from alloy_kernel.diagnostics import AlloyError
from alloy_kernel.model import BestSoFar, Instance, Model, Result, check_pluscal, hint, load, parse
from alloy_kernel.search.options import Undecided

if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell

__all__ = [
    "AlloyError",
    "BestSoFar",
    "Instance",
    "Model",
    "Result",
    "Undecided",
    "check_pluscal",
    "hint",
    "load",
    "parse",
]


def load_ipython_extension(shell: InteractiveShell) -> None:
    """What `%load_ext alloy_kernel` calls."""
    from alloy_kernel.magics import register

    register(shell)
