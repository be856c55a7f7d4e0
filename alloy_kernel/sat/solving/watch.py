"""Enforces a time limit and a deterministic work limit, knows the memory, and reports progress."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from math import inf
from time import monotonic, perf_counter
from typing import Self, TypeVar

from alloy_kernel.diagnostics import Span
from alloy_kernel.sat.solving.memory import megabytes_at_hand

T = TypeVar("T")

_TICK = 0.2


class Exhausted(Exception):
    """Time or memory ran out, or the solver process died. The message says which."""


class OutOfTime(Exhausted):
    """The time that the user allowed ran out."""


class OutOfEffort(Exhausted):
    """The conflicts or the work allowed ran out. That happens alike on every machine."""

    def __init__(self) -> None:
        super().__init__("The effort allowed ran out.")


class TooLarge(Exception):
    """The problem is past a stated limit. The message says which."""

    span: Span | None = None  # of what is too large, if that is less than the command

    @classmethod
    def at(cls, span: Span, message: str) -> Self:
        error = cls(message)
        error.span = span
        return error


@contextmanager
def timing(phases: dict[str, float], phase: str) -> Iterator[None]:
    """Adds the block's seconds to a phase."""
    started = perf_counter()  # on Windows, `monotonic` may tick only every 16 ms
    try:
        yield
    finally:
        phases[phase] = phases.get(phase, 0.0) + perf_counter() - started


class Watch:
    def __init__(self, most_work: float | None = None, memory: int | None = None) -> None:
        self.memory = memory or megabytes_at_hand()  # for the kernel and its solver together
        self._most_work = inf if most_work is None else most_work
        self.work = 0  # gates made, and bindings of variables tried
        self.conflicts = 0  # of the solvers that answered
        self.phases: dict[str, float] = {}  # seconds, which are only reported
        self.on_stop: list[Callable[[], None]] = []
        self.start(None)

    def start(self, timeout: float | None, report: Callable[[float], None] | None = None) -> None:
        self._timeout = timeout
        self._report = report
        self._started = monotonic()
        self._deadline = inf if timeout is None else self._started + timeout
        self.solving = False
        self._schedule(self._started)

    def mute(self) -> None:
        """Drops the reporter, which would keep its search and that one's circuit in memory."""
        self._report = None

    def stop(self) -> None:
        while self.on_stop:
            self.on_stop.pop()()

    @property
    def seconds(self) -> float:
        return monotonic() - self._started

    @property
    def is_overdue(self) -> bool:
        return monotonic() >= self._deadline

    def _schedule(self, now: float) -> None:
        self._due = min(now + _TICK, self._deadline)

    def until_due(self) -> float:
        return max(0.0, self._due - monotonic())

    @contextmanager
    def limited(self, work: int) -> Iterator[None]:
        """Inside the block, allows at most this much more work."""
        before = self._most_work
        self._most_work = min(self.work + work, before)
        try:
            yield
        finally:
            self._most_work = before

    def spend(self, work: int) -> None:
        self.work += work
        if self.work > self._most_work:
            raise OutOfEffort
        self.check()

    def paced(self, items: Iterable[T]) -> Iterator[T]:
        """The items, with a check before each: for a long loop that is not counted as work."""
        for item in items:
            self.check()
            yield item

    def check(self) -> None:
        now = monotonic()
        if now < self._due:
            return
        if now >= self._deadline:
            raise OutOfTime(f"The time limit of {self._timeout:g} s ran out.")
        self._schedule(now)
        if self._report is not None:
            self._report(now - self._started)
