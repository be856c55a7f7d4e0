"""A command that is ready to be solved, and the settings to solve it under."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Callable
    from concurrent.futures import Executor

    from alloy_kernel.instances.trace import Ints
    from alloy_kernel.model import Exploration, Model, Result
    from alloy_kernel.search.options import Progress
    from alloy_kernel.semantics.typed import Command


@dataclass(frozen=True)
class Settings:
    """What `%options` sets."""

    ints: Ints = "exact"
    timeout: float | None = None
    explain: bool = True
    states: int | None = None  # the most that `%states` and `%%pluscal` search

    def __str__(self) -> str:
        timeout = "none" if self.timeout is None else f"{self.timeout:g}"
        text = f"ints={self.ints} timeout={timeout} explain={'on' if self.explain else 'off'}"
        return text if self.states is None else f"{text} states={self.states}"


def parse_seconds(text: str) -> float:
    seconds = float(text.removesuffix("s"))
    if not 0 < seconds < float("inf"):
        raise ValueError(text)
    return seconds


@dataclass(frozen=True)
class Job:
    model: Model
    command: Command
    settings: Settings

    def solve(self, progress: Callable[[Progress], None] | None = None) -> Result:
        ints, timeout = self.settings.ints, self.settings.timeout
        return self.model.solve(self.command, ints=ints, timeout=timeout, progress=progress)

    def submit(self, executor: Executor) -> Callable[[], Result]:
        return self.model.submit(executor, self.command, self.settings.ints, self.settings.timeout)


@dataclass(frozen=True)
class Survey:
    """A search of every reachable state, ready to be made."""

    exploration: Exploration
    settings: Settings
    model: Model | None = None  # None for an algorithm, which does not read the module

    @property
    def command(self) -> Command:
        return self.exploration.command

    def solve(self, progress: Callable[[Progress], None] | None = None) -> Result:
        given = self.settings
        return self.exploration.search(
            ints=given.ints, timeout=given.timeout, limit=given.states, progress=progress
        )


def unmet_expectation(result: Result) -> str | None:
    """What to say if the command has an `expect` that its verdict does not bear out."""
    command = result.command
    if command.expect is None or result.outcome == ("sat" if command.expect else "unsat"):
        return None
    sought = "counterexample" if command.kind == "check" else "instance"
    wanted = {"instance": "an", "counterexample": "a"}[sought] if command.expect else "no"
    found = {"sat": "one was found", "unsat": "there is none", "undecided": "it is undecided"}
    return (
        f"{command.span}: {command.kind} {command.label} expects {wanted} {sought} "
        f"(`expect {command.expect}`), but {found[result.outcome]}."
    )
