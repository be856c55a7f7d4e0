"""The state that cells and magics act on: the module, the settings, and the pictures shown."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple
from weakref import WeakKeyDictionary

from alloy_kernel.diagnostics import AlloyError, Diagnostic
from alloy_kernel.model import Model, Result
from alloy_kernel.notebook.jobs import Job, Settings, Survey
from alloy_kernel.notebook.marked_answer import MarkedAnswer
from alloy_kernel.notebook.module import reports
from alloy_kernel.notebook.module.cells import NO_ID, Content, Declaration
from alloy_kernel.notebook.module.from_cells import AssembledModule
from alloy_kernel.notebook.module.growing import GrowingModule
from alloy_kernel.notebook.module.writing import meta_commands
from alloy_kernel.notebook.outputs import Failure, Output, States, Verdict
from alloy_kernel.notebook.standing import Standing
from alloy_kernel.notebook.stepper import Stepper, now
from alloy_kernel.search.options import Options, Progress
from alloy_kernel.semantics.resolve import resolve_command

if TYPE_CHECKING:
    from alloy_kernel.pictures.theme.theme import Theme


class Subject(NamedTuple):
    """A result that a magic gives figures about."""

    result: Result
    explains: bool = False  # whether showing it includes an explanation
    is_stale: bool = False  # the module, or the arithmetic, has changed since
    reads_module: bool = True  # an exercise and an algorithm do not
    is_exercise: bool = False


class Figures(NamedTuple):
    """Words about a result. Like a verdict, they say so if they are not about the screen."""

    subject: Subject
    text: str
    agrees: Callable[[Workspace], bool | None]  # as `ScreenComparison.standing` takes it
    is_warning: bool = False
    tells_of_pass: bool = False


# What a magic yields: an output, work for `Notebook` to solve and show, or a result to show.
Step = Output | Job | Survey | Result | Figures


class Workspace:
    def __init__(
        self,
        folder: Path,
        progress: Callable[[Progress], None] | None = None,
        twin: GrowingModule | None = None,
        is_python: bool = False,
    ) -> None:
        self.is_python = is_python  # whether the cells are Python, with `%%alloy` among them
        self._twin = twin  # see `GrowingModule`
        self.folder = folder
        self.progress = progress
        self.is_replay = False  # true under `exec` and `convert`, which skip interactive magics
        self.cell_id, self.cell_name = NO_ID, ""  # of the cell that is running
        self.last_saved: dict[Path, bytes] = {}  # `%save` overwrites these without a backup
        # The live outputs' steppers, each with its module's fingerprint (None for an exercise).
        self._steppers: WeakKeyDictionary[Stepper, object] = WeakKeyDictionary()
        self.reset()

    def reset(self) -> None:
        self.module = GrowingModule(self.folder, self._twin)
        self.settings = Settings()
        self.ints_cell: str | None = None  # the id of the cell that set `settings.ints`
        self.theme: Theme | None = None
        self.adopted: list[Content] = []  # by the running cell
        self.told: set[Declaration] = set()  # removals that the running cell has already reported
        self.last_job: Job | None = None  # the command that was last asked
        self.was_scratch = False
        self.attempt: MarkedAnswer | None = None  # what `%hint` is about
        self._newest: list[Stepper] = []  # the last command's stepper, and its copies
        self._last_copy: Stepper | None = None
        self._read_since = now()  # expressions ignore a picture that was last touched earlier
        # The last search of the reachable states: when it was shown, and its fingerprint.
        self._last_states: tuple[int, Result, object] | None = None
        self._last_model: Model | None = None
        self._reported: AssembledModule | None = None

    @property
    def marking_options(self) -> Options:
        """The notebook's limits, but not its `ints`, which must not change a mark."""
        settings = self.settings
        return Options(timeout=settings.timeout, progress=self.progress, memory=settings.memory)

    def as_typed(self, magic: str) -> str:
        """How a magic is written in this notebook: `%hint` is `%alloy hint` among Python."""
        name = magic.lstrip("%")
        return f"{magic.removesuffix(name)}alloy {name}" if self.is_python else magic

    @property
    def stepper(self) -> Stepper | None:
        """The stepper of the picture last touched by a command, a magic or a click."""
        touched = (each for each in self._steppers if each.touched > self._read_since)
        return max(touched, key=lambda each: each.touched, default=None)

    @property
    def has_left_last_command(self) -> bool:
        """Whether an earlier command's picture has been touched since the last command."""
        earlier = (each for each in self._steppers if each not in self._newest)
        return any(each.touched > self._read_since for each in earlier)

    def adopt(self, content: Content) -> None:
        """Add a text to the module. With no cell id it cannot be edited, so errors reject it."""
        if self.cell_id != NO_ID or not content.parsed.declarations:
            self.module.add(content, self.cell_id)
        else:
            trial = self.module.trying(content)
            trouble = trial.assemble().trouble_of(content.source)
            if trouble and not trouble.waits:
                raise AlloyError(trouble.diagnostics)
            self.module = trial
        self.adopted.append(content)

    def jobs(
        self, content: Content, assembly: AssembledModule, is_scratch: bool = False
    ) -> Iterator[Step]:
        """A job for each of the text's commands, or a failure for one that does not resolve."""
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
                self.last_job = Job(assembly.model, command, self.settings, (content, written))
                self.was_scratch = is_scratch
                yield self.last_job
                yield from reports.warned(warnings)

    def show(
        self, result: Result, standing: Standing | None = None, heading: str | None = None
    ) -> Verdict:
        """Make a result the one that `%next` and expression cells read.

        A result with a `heading` is about an exercise's own model, and so never goes stale.
        """
        self._read_since = now()
        explains = self.settings.explain and not heading
        stepper = Stepper(result, self.theme, heading, explains, standing, self.cell_name)
        self._steppers[stepper] = None if heading else self.module.assemble().fingerprint
        self._newest = [stepper]
        return Verdict(stepper)

    def show_states(self, result: Result, standing: Standing | None) -> States:
        """An algorithm has no `standing`, since it does not read the module."""
        self._last_states = now(), result, standing and self.module.assemble().fingerprint
        return States(result, standing or Standing(), self.theme)

    def last_shown(self) -> Subject | None:
        """The result of the picture last touched, or of a search of states that came after."""
        stepper, states = self.stepper, self._last_states
        if states and (stepper is None or states[0] > stepper.touched):
            _, result, own = states
        elif stepper:
            result, own = stepper.result, self._steppers[stepper]
        else:
            return None
        if own is None:
            return Subject(result, reads_module=False, is_exercise=not result.report)
        is_same = (own, result.scopes.ints) == (
            self.module.assemble().fingerprint,
            self.settings.ints,
        )
        return Subject(result, is_stale=not is_same)

    def show_copy(self, stepper: Stepper) -> Verdict:
        stepper.cell = self.cell_name
        self._steppers[stepper] = stepper.origin and self._steppers.get(stepper.origin)
        if stepper.origin in self._newest:
            self._newest.append(stepper)
        self._last_copy = stepper  # keeps it alive even where no widget holds it
        return Verdict(stepper)

    def model_at_hand(self) -> Model | None:
        """The last model that resolved, so that completion works while a cell is broken."""
        self._last_model = self.module.assemble().model or self._last_model
        return self._last_model

    def mark_stale_results(self) -> None:
        fingerprint = self.module.assemble().fingerprint
        for stepper, own in list(self._steppers.items()):
            stepper.set_stale(own not in (None, fingerprint))

    def report_changes(self, is_quiet: bool) -> Iterator[Output]:
        """Tell how the module has changed since the last report."""
        before = self._reported or AssembledModule([], self.folder)
        after = self._reported = self.module.assemble()
        self._last_model = after.model or self._last_model
        self.mark_stale_results()
        for content in self.adopted:
            yield from reports.adoption(content, after, is_quiet)
        yield from reports.changes(before, after, [each.source for each in self.adopted], self.told)
