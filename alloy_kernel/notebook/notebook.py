"""A notebook's session: cells go in, outputs come out."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from alloy_kernel.diagnostics import AlloyError, Diagnostic, EngineBug, Source
from alloy_kernel.notebook import reports
from alloy_kernel.notebook.assembly import Assembly
from alloy_kernel.notebook.cells import NO_ID, Content, Declaration
from alloy_kernel.notebook.evaluator import evaluate
from alloy_kernel.notebook.growing import GrowingModule
from alloy_kernel.notebook.jobs import Job, Settings, Survey, unmet_expectation
from alloy_kernel.notebook.layout import Call, lay_out
from alloy_kernel.notebook.magics import find_magic
from alloy_kernel.notebook.outputs import (
    INTERRUPTED,
    Failure,
    Note,
    Output,
    States,
    Verdict,
    bug_report,
)
from alloy_kernel.notebook.requests import Documents, Request
from alloy_kernel.notebook.stepper import Stepper
from alloy_kernel.notebook.writing import meta_commands
from alloy_kernel.search.options import Progress, Undecided
from alloy_kernel.semantics.resolve import resolve_command

if TYPE_CHECKING:
    from alloy_kernel.display.theme import Theme
    from alloy_kernel.model import Model, Result

Step = Output | Job | Survey


class Notebook:
    """Call `begin` for each request of a front end, then `run` for the Alloy that it holds."""

    def __init__(self, folder: Path, progress: Callable[[Progress], None] | None = None) -> None:
        self.folder = folder
        self.progress = progress
        self.cell_id = NO_ID
        self.is_replay = False
        self._edited: frozenset[str] = frozenset()
        self._documents = Documents()
        self._fingerprints: WeakKeyDictionary[Stepper, object] = WeakKeyDictionary()
        self.reset()

    def reset(self) -> None:
        self.module = GrowingModule(self.folder)
        self.settings = Settings()
        self.theme: Theme | None = None
        self._steppers: list[Stepper] = []  # the last command's, and its copies
        self._last_model: Model | None = None
        self._reported: Assembly | None = None
        self._adopted: list[Content] = []
        self.told: set[Declaration] = set()  # gone, and the user has heard so

    @property
    def stepper(self) -> Stepper | None:
        """Of the outputs that show the last command's instances, the one that moved last."""
        return max(self._steppers, key=lambda each: each.touched, default=None)

    def begin(self, request: Request) -> None:
        """Withdraw the cells that are gone, and all that the request's own cell declared."""
        self.module.withdraw(self._documents.gone_by(request) | {request.cell_id})
        self.cell_id, self._edited = request.cell_id, request.edited - {request.cell_id}

    def run(self, source: Source) -> Iterator[Output]:
        """A cell's outputs: its answers as they are found, and then what became of the module."""
        self._adopted, self.told = [], set()
        seen: list[Output] = []
        for output in _guarded(self._outputs(source)):
            seen.append(output)
            yield output
        if INTERRUPTED not in seen:
            yield from _guarded(self._report(seen))

    def steps(self, source: Source) -> Iterator[Step]:
        """Carry out a cell, but leave its commands unsolved."""
        before, alloy, after = lay_out(source)
        content = Content(alloy) if alloy else None
        if content and self.cell_id != NO_ID:
            # On record at once: whatever fails or is interrupted from here on drops no fact.
            self.module.add(content, self.cell_id)
        for call in before:
            yield from self._call(call)
        if content:
            yield from self._carry_out(content)
        for call in after:
            yield from self._call(call)

    def adopt(self, content: Content) -> None:
        """Make a text part of the module. With no cell to mend it in, a broken one is refused."""
        if self.cell_id != NO_ID or not content.parsed.declarations:
            self.module.add(content, self.cell_id)
        else:
            trial = self.module.trying(content)
            trouble = trial.assemble().trouble_of(content.source)
            if trouble and not trouble.waits:
                raise AlloyError(trouble.diagnostics)
            self.module = trial
        self._adopted.append(content)

    def jobs(self, content: Content, assembly: Assembly) -> Iterator[Step]:
        """The text's commands. One that fails does not stop the others."""
        if assembly.model is None:
            yield reports.refusal(assembly.troubles)
            return
        contents = [content, *(cell.content for cell in self.module.cells)]
        meta = meta_commands(contents, assembly.model)
        for written in content.parsed.commands:
            warnings: list[Diagnostic] = []
            try:
                command = resolve_command(assembly.model.module, written, warnings, meta)
            except AlloyError as error:
                yield Failure.of(error)
            else:
                yield Job(assembly.model, command, self.settings)
                yield from reports.warned(warnings)

    def show(self, result: Result, heading: str | None = None) -> Verdict:
        """Make a result the one that `%next` and the evaluator read.

        One with a `heading` is about a model of its own, and so never goes stale.
        """
        stepper = Stepper(result, self.theme, heading, self.settings.explain and not heading)
        if not heading:
            self._fingerprints[stepper] = self.module.assemble().fingerprint
        self._steppers = [stepper]
        return Verdict(stepper)

    def show_copy(self, stepper: Stepper) -> Verdict:
        if stepper.origin and stepper.origin in self._fingerprints:
            self._fingerprints[stepper] = self._fingerprints[stepper.origin]
        self._steppers.append(stepper)
        return Verdict(stepper)

    def model_at_hand(self) -> Model | None:
        """For completion, which should go on working while a cell waits or is broken."""
        self._last_model = self.module.assemble().model or self._last_model
        return self._last_model

    def mark_stale_results(self) -> None:
        fingerprint = self.module.assemble().fingerprint
        for stepper, own in list(self._fingerprints.items()):
            stepper.set_stale(own != fingerprint)

    def _outputs(self, source: Source) -> Iterator[Output]:
        for step in self.steps(source):
            if isinstance(step, Job):
                yield from self._solve(step)
            elif isinstance(step, Survey):
                yield from self._survey(step)
            else:
                yield step

    def _solve(self, job: Job) -> Iterator[Output]:
        try:
            result = job.solve(self.progress)
        except AlloyError as error:
            yield Failure.of(error)
            return
        yield self.show(result)
        if complaint := unmet_expectation(result):
            yield Failure(complaint)

    def _survey(self, survey: Survey) -> Iterator[Output]:
        report = survey.solve(self.progress)
        yield States(report)
        if report.alloy:
            yield Note(report.alloy)
        if complaint := unmet_expectation(report):
            yield Failure(complaint)

    def _call(self, call: Call) -> Iterable[Step]:
        magic = find_magic(call)
        return () if self.is_replay and not magic.is_replayed else magic.run(self, call)

    def _carry_out(self, content: Content) -> Iterator[Step]:
        parsed = content.parsed
        if parsed.is_expression:
            yield from evaluate(self, content.source)
            return
        if parsed.errors and (self.is_replay or not parsed.declarations):
            raise AlloyError(parsed.errors)
        self.adopt(content)
        if parsed.commands:
            yield from self.jobs(content, self.module.assemble())

    def _report(self, seen: list[Output]) -> Iterator[Output]:
        before = self._reported or Assembly([], self.folder)
        after = self.module.assemble()
        self._reported = after
        self._last_model = after.model or self._last_model
        self.mark_stale_results()
        for content in self._adopted:
            yield from reports.adoption(content, after, is_quiet=bool(seen))
        own = [each.source for each in self._adopted]
        yield from reports.changes(before, after, own, self.told)
        if any(isinstance(each, Verdict | States) for each in seen):
            yield from reports.outdated(self.module.cells, self._edited)


def _guarded(outputs: Iterator[Output]) -> Iterator[Output]:
    """The outputs, with whatever cuts them short as the last one."""
    try:
        yield from outputs
    except AlloyError as error:
        yield Failure.of(error)
    except Undecided as reason:
        yield Note(f"Undecided: {reason}", "warning")
    except KeyboardInterrupt:
        yield INTERRUPTED
    except EngineBug as bug:
        yield bug_report(bug)
