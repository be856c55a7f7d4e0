"""A notebook's session: cells go in, outputs come out."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary, WeakSet

from alloy_kernel.diagnostics import AlloyError, Diagnostic, EngineBug, Source
from alloy_kernel.notebook.cell_parts import Call, lay_out
from alloy_kernel.notebook.expression_cell import evaluate
from alloy_kernel.notebook.jobs import Job, Settings, Survey, unmet_expectation
from alloy_kernel.notebook.magics import find_magic
from alloy_kernel.notebook.module import reports
from alloy_kernel.notebook.module.cells import NO_ID, Cell, Content, Declaration
from alloy_kernel.notebook.module.from_cells import Assembly, has_changed
from alloy_kernel.notebook.module.growing import GrowingModule
from alloy_kernel.notebook.module.requests import Documents, Request, ScreenCell
from alloy_kernel.notebook.module.screen import Rehearsed, cells_to_run, differences, in_force_below
from alloy_kernel.notebook.module.writing import meta_commands
from alloy_kernel.notebook.outputs import (
    INTERRUPTED,
    Failure,
    Note,
    Output,
    States,
    Verdict,
    bug_report,
)
from alloy_kernel.notebook.standing import Standing
from alloy_kernel.notebook.stepper import Stepper, now
from alloy_kernel.search.options import Progress, Undecided
from alloy_kernel.semantics.resolve import resolve_command

if TYPE_CHECKING:
    from alloy_kernel.model import Model, Result
    from alloy_kernel.pictures.theme.theme import Theme

Step = Output | Job | Survey

_DECLARING = ("%load", "%options")
_SHAPING = (*_DECLARING, "%forget", "%reset")


class Notebook:
    """Call `begin` for each request of a front end, then `run` for the Alloy that it holds."""

    def __init__(
        self,
        folder: Path,
        progress: Callable[[Progress], None] | None = None,
        alloy_in: Callable[[str], list[str]] = lambda text: [text],
    ) -> None:
        """`alloy_in` gives the Alloy kernel's cells that one cell of this notebook stands for."""
        self.folder = folder
        self.progress = progress
        self.cell_id = NO_ID
        self.is_replay = False
        self._alloy_in = alloy_in
        self._twin: GrowingModule | None = None
        self._request = Request()
        self._cell_name = ""
        self._done: list[Call | Source] = []  # by the request so far
        self._documents = Documents()
        self._held: dict[str, list[Cell]] = {}  # by each cell when it last ran; `%reset` keeps it
        self._fingerprints: WeakKeyDictionary[Stepper, object] = WeakKeyDictionary()
        self._steppers: WeakSet[Stepper] = WeakSet()  # of the outputs that are alive
        self.reset()

    def reset(self) -> None:
        self.module = GrowingModule(self.folder, self._twin)
        self.settings = Settings()
        self._ints_cell: str | None = None
        self.theme: Theme | None = None
        self._newest: list[Stepper] = []  # the last command's, and its copies
        self._last_copy: Stepper | None = None
        self._read_since = now()  # a picture that was last touched earlier is not read
        self._last_model: Model | None = None
        self._reported: Assembly | None = None
        self._adopted: list[Content] = []
        self.told: set[Declaration] = set()  # gone, and the user has heard so

    @property
    def stepper(self) -> Stepper | None:
        """That of the picture last touched: by a command, a magic or a click."""
        touched = (each for each in self._steppers if each.touched > self._read_since)
        return max(touched, key=lambda each: each.touched, default=None)

    @property
    def has_left_last_command(self) -> bool:
        """Whether an earlier command's picture has been touched since the last command."""
        earlier = (each for each in self._steppers if each not in self._newest)
        return any(each.touched > self._read_since for each in earlier)

    def begin(self, request: Request) -> None:
        """Withdraw the cells that are gone, and all that the request's own cell declared."""
        gone = self._documents.gone_by(request) | {request.cell_id}
        self.withdraw(gone)
        self.cell_id, self._request, self._done = request.cell_id, request, []

    def withdraw(self, cell_ids: Collection[str]) -> None:
        self.module.withdraw(cell_ids)
        for cell_id in cell_ids:
            self._held.pop(cell_id, None)

    def run(self, source: Source) -> Iterator[Output]:
        """A cell's outputs: its answers as they are found, and then what became of the module."""
        self._adopted, self.told, self._cell_name = [], set(), source.name
        seen: list[Output] = []
        for output in _guarded(self._outputs(source)):
            seen.append(output)
            yield output
        self._held[self.cell_id] = self.module.held_by(self.cell_id)
        if INTERRUPTED not in seen:
            yield from _guarded(self._report(seen))

    def steps(self, source: Source) -> Iterator[Step]:
        """Carry out a cell, but leave its commands unsolved."""
        before, alloy, after = lay_out(source)
        content = Content(alloy) if alloy else None
        if content and self.cell_id != NO_ID:
            # On record at once: whatever fails or is interrupted from here on drops no fact.
            self.module.add(content, self.cell_id)
        self._done += filter(None, [*before, alloy])
        for call in before:
            yield from self._call(call)
        if content:
            yield from self._carry_out(content)
        for call in after:
            self._done.append(call)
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
        self._read_since = now()
        standing = None if heading else self.standing(result.model)
        explains = self.settings.explain and not heading
        stepper = Stepper(result, self.theme, heading, explains, standing, self._cell_name)
        if not heading:
            self._fingerprints[stepper] = self.module.assemble().fingerprint
        self._steppers.add(stepper)
        self._newest = [stepper]
        return Verdict(stepper)

    def show_copy(self, stepper: Stepper) -> Verdict:
        if stepper.origin and stepper.origin in self._fingerprints:
            self._fingerprints[stepper] = self._fingerprints[stepper.origin]
        stepper.cell = self._cell_name
        self._steppers.add(stepper)
        if stepper.origin in self._newest:
            self._newest.append(stepper)
        self._last_copy = stepper  # alive even where no widget holds it
        return Verdict(stepper)

    def standing(self, model: Model) -> Standing:
        """How a verdict about the module, given now, stands to the screen."""
        cells, screen, own = self.module.cells, self._request.screen, self.cell_id
        holders = {each for cell in cells if cell.declarations for each in cell.holders}
        loaded = [cell.source for cell in cells if cell.source.path]
        standing = Standing(
            declared={
                each: _declared_in(self.module.held_by(each)) for each in holders - {NO_ID, own}
            },
            files=(*loaded, *self.module.assemble().opened),
        )
        if screen is None:
            changed = (
                f"{each.name} has changed since it was loaded"
                for each in loaded
                if has_changed(each)
            )
            facts = reports.facts_by_cell(model) if own != NO_ID else ()
            return replace(standing, differences="; ".join(changed), remarks=tuple(facts))
        place = [cell.id for cell in screen].index(own)
        shown = self._rehearsed(screen[:place], self._done)
        found = differences(
            Rehearsed(self.module, self.settings.ints, self._ints_cell),
            shown,
            screen,
            self._rehearsed([cell for cell in screen[place + 1 :] if self._has_run(cell)], None),
            own,
        )
        unrun = {c.id for c in screen if shown.module.held_by(c.id) and not self._has_run(c)}
        below = in_force_below(self.module, screen, own)
        names = [cell.source.name for each in below for cell in self.module.held_by(each.id)]
        return replace(
            standing,
            differences=reports.listing((each.text for each in found), "; "),
            remarks=(f"Also in force, from below this cell: {reports.listing(names)}.",)
            * bool(names),
            for_page={
                "run": cells_to_run(found, screen, own, unrun),
                "basis": {**(self._request.basis or {}), "below": [each.digest for each in below]},
            },
        )

    def is_out_of_date(self, standing: Standing) -> bool:
        """Whether a cell or a file that a verdict rested on has since come to say otherwise."""
        has_lost = (
            not old <= _declared_in(self._held.get(cell, ()))
            for cell, old in standing.declared.items()
        )
        return any(has_lost) or any(map(has_changed, standing.files))

    def _has_run(self, cell: ScreenCell) -> bool:
        return cell.id == self._ints_cell or bool(self.module.held_by(cell.id))

    def _rehearsed(self, cells: Sequence[ScreenCell], own: list[Call | Source] | None) -> Rehearsed:
        """With `own`, the cells are those above it. Otherwise none takes anything out."""
        stage = Notebook(self.folder)
        stage._twin, stage.is_replay = self.module, True
        stage.reset()
        scripts = [(cell.id, self._script(cell)) for cell in cells if cell.text]
        for stage.cell_id, script in [*scripts, (self.cell_id, own or [])]:
            for part in script:
                if isinstance(part, Source):
                    stage.module.add(Content(part), stage.cell_id)
                elif part.name.text in (_SHAPING if own is not None else _DECLARING):
                    with suppress(AlloyError):
                        list(stage._call(part))
        return Rehearsed(stage.module, stage.settings.ints, stage._ints_cell)

    def _script(self, cell: ScreenCell) -> list[Call | Source]:
        held = (each.source.name for each in self.module.held_by(cell.id) if not each.source.path)
        name = next(held, f"cell {cell.number}")
        layouts = (lay_out(Source(name, text)) for text in self._alloy_in(cell.text))
        return [
            part for before, alloy, after in layouts for part in (*before, alloy, *after) if part
        ]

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
        result = survey.solve(self.progress)
        yield States(result, self.standing(survey.model) if survey.model else Standing())
        if result.report and result.report.alloy:
            yield Note(result.report.alloy)
        if complaint := unmet_expectation(result):
            yield Failure(complaint)

    def _call(self, call: Call) -> Iterator[Step]:
        magic, ints = find_magic(call), self.settings.ints
        if magic.is_replayed or not self.is_replay:
            yield from magic.run(self, call)
        is_stated = call.name.text == "%options" and "ints" in call.arguments.text.lower()
        if is_stated or (self.settings.ints != ints and call.name.text != "%reset"):
            self._ints_cell = self.cell_id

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


def _declared_in(cells: Sequence[Cell]) -> frozenset[str]:
    return frozenset(d.span.text for cell in cells for d in cell.content.parsed.declarations)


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
