"""What a caller can set about a search, and what it hears while one runs."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from alloy_kernel.instances.trace import Ints

Outcome = Literal["sat", "unsat", "undecided"]
# The Analyzer's moves among traces: other static values; the same ones and another trace; the
# same ones and another first state; the same states up to here and another next one.
Move = Literal["configuration", "trace", "initial", "fork"]


@dataclass(frozen=True)
class Progress:
    phase: Literal["translating", "solving"]
    length: int | None  # of the traces being tried; None in a static model
    seconds: float


@dataclass(frozen=True)
class Options:
    ints: Ints = "exact"
    timeout: float | None = None  # seconds for the verdict, and again for each later instance
    progress: Callable[[Progress], None] | None = None  # called a few times a second
    effort: int | None = None  # solver conflicts for each question: a limit that load cannot move


class Undecided(Exception):
    """Time or memory ran out, or the solver process died. The message says which."""
