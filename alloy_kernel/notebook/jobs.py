"""A command that is ready to be solved, and the settings to solve it under."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from alloy_kernel.model import Exploration, Model, Result
from alloy_kernel.sat.solving.memory import LEAST_MEGABYTES
from alloy_kernel.semantics.resolve import resolve_command

if TYPE_CHECKING:
    from collections.abc import Callable
    from concurrent.futures import Executor

    from alloy_kernel.diagnostics import Diagnostic, Source, Span
    from alloy_kernel.instances.trace import Ints
    from alloy_kernel.notebook.module.cells import Content
    from alloy_kernel.notebook.module.growing import GrowingModule
    from alloy_kernel.search.options import Progress
    from alloy_kernel.semantics.typed import Command, Sense
    from alloy_kernel.syntax import tree


@dataclass(frozen=True)
class Settings:
    """What `%options` sets."""

    ints: Ints = "exact"
    timeout: float | None = None
    explain: bool = True
    states: int | None = None  # the most that `%states` and `%%pluscal` search
    memory: int | None = None  # megabytes

    def __str__(self) -> str:
        timeout = "none" if self.timeout is None else f"{self.timeout:g}"
        text = f"ints={self.ints} timeout={timeout} explain={'on' if self.explain else 'off'}"
        text += f" states={self.states}" if self.states else ""
        return text + (f" memory={self.memory}M" if self.memory else "")


def parse_megabytes(text: str) -> int:
    """Reads a size as Java's `-Xmx` is written: `512m`, `4G`. A bare number is in megabytes."""
    found = re.fullmatch(r"(\d{1,7}(?:\.\d+)?)(?:([mg])i?b?)?", text.lower())
    megabytes = int(float(found[1]) * (1024 if found[2] == "g" else 1)) if found else 0
    if megabytes < LEAST_MEGABYTES:
        raise ValueError(text)
    return megabytes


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
    written: tuple[Content, tree.Command] | None = None  # in a cell, or in a `%%scratch` body
    is_proof: bool = False  # its command was rewritten for traces of any length

    def as_proof(self) -> Job:
        from alloy_kernel.systems.strategy import for_any_length

        return replace(self, command=for_any_length(self.model.module, self.command), is_proof=True)

    def aiming(self, sense: Sense, number: Source, warnings: list[Diagnostic] | None = None) -> Job:
        from alloy_kernel.semantics.objectives import with_objective

        command = with_objective(self.model.module, self.command, sense, number, warnings)
        return replace(self, command=command)

    def about(self, module: GrowingModule, settings: Settings) -> Job | None:
        """The same command, asked of another module. None if that module has errors."""
        assert self.written
        content, command = self.written
        model = module.trying(content).assemble().model
        if model is None:
            return None
        job = Job(model, resolve_command(model.module, command), settings, self.written)
        if objective := self.command.objective:
            job = job.aiming(objective.sense, objective.number.span.source)
        return job.as_proof() if self.is_proof else job

    def solve(self, progress: Callable[[Progress], None] | None = None) -> Result:
        given = self.settings
        return self.model.solve(
            self.command,
            ints=given.ints,
            timeout=given.timeout,
            memory=given.memory,
            progress=progress,
        )

    def submit(self, executor: Executor) -> Callable[[], Result]:
        given = self.settings
        return self.model.submit(executor, self.command, given.ints, given.timeout, given.memory)


@dataclass(frozen=True)
class Survey:
    """A question about every reachable state, ready to be answered."""

    exploration: Exploration
    settings: Settings
    request: Span | None = None  # None for an algorithm, which does not read the module
    read: Callable[[Model, Span], Exploration] = Exploration.of_model  # the request

    def about(self, module: GrowingModule, settings: Settings) -> Survey | None:
        assert self.request
        model = module.assemble().model
        return Survey(self.read(model, self.request), settings) if model else None

    @property
    def command(self) -> Command:
        return self.exploration.command

    def solve(self, progress: Callable[[Progress], None] | None = None) -> Result:
        given = self.settings
        return self.exploration.search(
            given.ints, given.timeout, given.states, progress, given.memory
        )


def unmet_expectation(result: Result) -> str | None:
    """What to say if the command has an `expect` that its verdict does not bear out."""
    command = result.command
    if command.expect is None or result.outcome == ("sat" if command.expect else "unsat"):
        return None
    wanted = {"run": "an", "check": "a"}[command.kind] if command.expect else "no"
    found = {"sat": "one was found", "unsat": "there is none", "undecided": "it is undecided"}
    return (
        f"{command.span}: {command.kind} {command.label} expects {wanted} {command.sought} "
        f"(`expect {command.expect}`), but {found[result.outcome]}."
    )
