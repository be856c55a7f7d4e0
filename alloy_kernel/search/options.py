"""What a caller can set about a search, and what it hears while one runs."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, NamedTuple

from alloy_kernel.sat.solving.watch import Watch

if TYPE_CHECKING:
    from alloy_kernel.instances.trace import Ints

# The Analyzer's moves among traces: other static values; the same ones and another trace; the
# same ones and another first state; the same states up to here and another next one.
Move = Literal["configuration", "trace", "initial", "fork"]
Phase = Literal["translating", "solving", "proving", "counting"]

MOST_COUNTED = 1_000  # instances, unless the caller gives another limit


@dataclass(frozen=True)
class Progress:
    phase: Phase
    length: int | None  # of the traces being tried, or in a proof ruled out; None if static
    seconds: float
    best: int | None = None  # the best value so far, of a number to minimize or maximize


class Effort(NamedTuple):
    """Limits that are met at the same point on a busy machine as on an idle one."""

    conflicts: int  # of the solver, for each question
    work: int  # gates made, and bindings of variables tried


@dataclass(frozen=True)
class Options:
    ints: Ints = "exact"
    timeout: float | None = None  # seconds for the verdict, and again for each later instance
    progress: Callable[[Progress], None] | None = None  # called a few times a second
    effort: Effort | None = None
    memory: int | None = None  # megabytes for the kernel and its solver; by default all at hand

    def __post_init__(self) -> None:
        if self.ints not in ("exact", "wrap"):
            raise ValueError(f'ints must be "exact" or "wrap", not {self.ints!r}')
        if self.memory is not None and (type(self.memory) is not int or self.memory < 1):
            raise ValueError(f"memory must be a whole number of megabytes, not {self.memory!r}")

    @property
    def conflicts(self) -> int | None:
        return self.effort.conflicts if self.effort else None

    def started_watch(
        self, length: Callable[[], int | None] | None = None, is_proof: bool = False
    ) -> Watch:
        watch = Watch(self.effort.work if self.effort else None, self.memory)
        self.restart(watch, length, is_proof)
        return watch

    def restart(
        self, watch: Watch, length: Callable[[], int | None] | None, is_proof: bool = False
    ) -> None:
        """Starts the time limit. Progress tells translating from solving if `length` is given."""

        def report(seconds: float) -> None:
            if self.progress:
                is_solving = watch.solving or length is None
                phase: Phase = "proving" if is_proof else "solving" if is_solving else "translating"
                self.progress(Progress(phase, length() if length else None, seconds))

        watch.start(self.timeout, report)


class Undecided(Exception):
    """Time or memory ran out, or the solver process died. The message says which."""
