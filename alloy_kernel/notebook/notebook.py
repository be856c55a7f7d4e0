"""Runs a notebook's cells: a cell's text goes in, and its outputs come out."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path

from alloy_kernel.diagnostics import AlloyError, EngineBug, Source
from alloy_kernel.model import BestSoFar, Result
from alloy_kernel.notebook.cell_parts import split_cell
from alloy_kernel.notebook.expression_cell import evaluate
from alloy_kernel.notebook.jobs import Job, Survey, unmet_expectation
from alloy_kernel.notebook.magics.magic_table import run_magic
from alloy_kernel.notebook.module.cells import NO_ID, Cell, Content
from alloy_kernel.notebook.module.from_cells import has_changed
from alloy_kernel.notebook.module.requests import Documents, Request
from alloy_kernel.notebook.outputs import INTERRUPTED, Failure, Note, Output, bug_report
from alloy_kernel.notebook.screen import ScreenComparison, Script, without_screen
from alloy_kernel.notebook.standing import Standing
from alloy_kernel.notebook.workspace import Figures, Step, Workspace
from alloy_kernel.search.options import Progress, Undecided
from alloy_kernel.semantics.resolve import own_names


class Notebook:
    """Call `begin` for each request of a front end, then `run` for the Alloy that it holds."""

    def __init__(
        self,
        folder: Path,
        progress: Callable[[Progress], None] | None = None,
        is_python: bool = False,  # whether the screen's cells are Python, with `%%alloy` among them
    ) -> None:
        self.workspace = Workspace(folder, progress, is_python=is_python)
        self._request = Request()
        self._done: Script = []  # what the current request has carried out so far
        self._documents = Documents()
        # Of each cell when it last ran. `%reset` and `%forget` do not change them.
        self._said: dict[str, _Said] = {}
        self._names: dict[str, str] = {}

    def begin(self, request: Request) -> None:
        """Withdraw the cells that are gone, and all that the request's own cell declared."""
        self.withdraw(self._documents.gone_by(request) | {request.cell_id})
        self.workspace.cell_id, self._request, self._done = request.cell_id, request, []

    def withdraw(self, cell_ids: Collection[str]) -> None:
        self.workspace.module.withdraw(cell_ids)
        attempt = self.workspace.attempt
        if attempt and attempt.cell_id != NO_ID and attempt.cell_id in cell_ids:
            self.workspace.attempt = None
        for cell_id in cell_ids:
            self._said.pop(cell_id, None)
            self._names.pop(cell_id, None)

    def run(self, source: Source) -> Iterator[Output]:
        """A cell's outputs: its answers as they are found, and then how the module changed."""
        workspace = self.workspace
        workspace.adopted, workspace.told, workspace.cell_name = [], set(), source.name
        seen: list[Output] = []
        for output in _guarded(self._outputs(source)):
            seen.append(output)
            yield _knowing_names(output, workspace)
        self._said[workspace.cell_id] = _said_by(workspace.cell_id, workspace)
        self._names[workspace.cell_id] = source.name
        if INTERRUPTED not in seen:
            for output in _guarded(workspace.report_changes(is_quiet=bool(seen))):
                yield _knowing_names(output, workspace)

    def steps(self, source: Source) -> Iterator[Step]:
        """Carry out a cell, but leave its commands unsolved."""
        workspace = self.workspace
        before, alloy, after = split_cell(source)
        content = Content(alloy) if alloy else None
        if content and workspace.cell_id != NO_ID:
            # Recorded first, so that a later error or interrupt cannot lose the cell's facts.
            workspace.module.add(content, workspace.cell_id)
        self._done += filter(None, [*before, alloy])
        for call in before:
            yield from run_magic(workspace, call)
        if content:
            yield from _run_alloy(workspace, content)
        for call in after:
            self._done.append(call)
            yield from run_magic(workspace, call)

    def is_out_of_date(self, standing: Standing) -> bool:
        """Whether a declaration or a file that a verdict rested on has since changed or gone."""
        now = {cell: self._said.get(cell, _Said()).texts for cell in standing.declared}
        has_lost = (old - now[cell] for cell, old in standing.declared.items())
        return any(has_lost) or any(map(has_changed, standing.files))

    def _standing(
        self,
        result: Result,
        task: Job | Survey | None = None,
        agrees: Callable[[Workspace], bool | None] | None = None,
    ) -> Standing:
        """What a verdict given now rests on, and how that differs from the screen."""
        workspace, module = self.workspace, self.workspace.module
        if self._request.screen is None:
            standing = without_screen(workspace, result.model)
        else:
            comparison = ScreenComparison(
                workspace, self._request.screen, self._names, workspace.is_python
            )
            agrees = agrees or partial(self._agrees, result, task)
            standing = comparison.standing(self._done, self._request.basis or {}, agrees)
        holders = {each for cell in module.cells if cell.declarations for each in cell.holders}
        others = {*holders, workspace.ints_cell or NO_ID} - {NO_ID, workspace.cell_id}
        declared = {each: _said_by(each, workspace).texts for each in others}
        sources = (*(cell.source for cell in module.loaded), *module.assemble().opened)
        files = tuple(each for each in sources if not has_changed(each))
        return replace(standing, declared=declared, files=files)

    def _agrees(self, result: Result, task: Job | Survey | None, above: Workspace) -> bool | None:
        """Whether the cells down to the command, which `exec` would use, give the same verdict.

        None if that cannot be tried, and the verdict is that nothing, or nothing better, was found.
        """
        other = None
        if task and result.outcome != "undecided":
            with suppress(AlloyError):
                again = task.about(above.module, replace(task.settings, ints=above.settings.ints))
                other = again and again.solve(self.workspace.progress)
        if other and other.outcome != "undecided":
            if result.is_optimal and other.optimum != result.optimum:
                return False if other.is_optimal or other.outcome == "unsat" else None
            return (other.outcome, other.is_pass) == (result.outcome, result.is_pass)
        return None if result.outcome == "unsat" or result.is_optimal else True

    def _outputs(self, source: Source) -> Iterator[Output]:
        for step in self.steps(source):
            if isinstance(step, Job | Survey):
                yield from self._solve(step)
            elif isinstance(step, Result):
                yield self.workspace.show(step, self._standing(step))
            elif isinstance(step, Figures):
                yield self._noted(step)
            else:
                yield step

    def _noted(self, figures: Figures) -> Note:
        subject, standing = figures.subject, Standing()
        if subject.is_stale:
            standing = Standing("the module or `ints` has changed since this command ran")
        elif subject.reads_module:
            standing = self._standing(subject.result, agrees=figures.agrees)
        is_warning = figures.is_warning or standing.differences
        text = standing.around(figures.text)
        if figures.tells_of_pass and not is_warning:
            return Note(text, "good", standing=standing)
        return Note(text, "warning" if is_warning else "plain")

    def _solve(self, task: Job | Survey) -> Iterator[Output]:
        try:
            result = task.solve(self.workspace.progress)
        except AlloyError as error:
            yield Failure.of(error)
            return
        except BestSoFar as stop:
            yield self.workspace.show(stop.result, self._standing(stop.result))
            raise
        if isinstance(task, Job) or result.replay or result.example:
            yield self.workspace.show(result, self._standing(result, task))
        else:
            standing = self._standing(result, task) if task.request else None
            yield self.workspace.show_states(result, standing)
        if result.report and result.report.alloy:
            yield Note(result.report.alloy)
        if complaint := unmet_expectation(result):
            yield Failure(complaint)


def _run_alloy(workspace: Workspace, content: Content) -> Iterator[Step]:
    parsed = content.parsed
    if parsed.is_expression:
        yield from evaluate(workspace, content.source)
        return
    if parsed.errors and (workspace.is_replay or not parsed.declarations):
        raise AlloyError(parsed.errors)
    workspace.adopt(content)
    if parsed.commands:
        yield from workspace.jobs(content, workspace.module.assemble())


@dataclass(frozen=True)
class _Said:
    """What a cell has put into the module, and the arithmetic if it has set that."""

    cells: Sequence[Cell] = ()
    ints: str = ""

    @cached_property  # each pass on the screen asks again, after every cell
    def texts(self) -> frozenset[str]:
        declared = (d.span.text for cell in self.cells for d in cell.content.parsed.declarations)
        return frozenset(filter(None, [self.ints, *declared]))


def _said_by(cell_id: str, workspace: Workspace) -> _Said:
    ints = workspace.settings.ints if cell_id == workspace.ints_cell else ""
    return _Said(workspace.module.held_by(cell_id), ints)


def _knowing_names(output: Output, workspace: Workspace) -> Output:
    """`list.size()` gets other advice if some cell declares `size`."""
    if not isinstance(output, Failure) or not any(each.if_declared for each in output.diagnostics):
        return output
    model = workspace.model_at_hand()
    names = own_names(model.module.namespace) if model else ()
    text, diagnostics = output.text, []
    for each in output.diagnostics:
        diagnostics.append(each.if_declared if each.if_declared and each.subject in names else each)
        text = text.replace(str(each), str(diagnostics[-1]))
    return replace(output, text=text, diagnostics=tuple(diagnostics))


def _guarded(outputs: Iterator[Output]) -> Iterator[Output]:
    """Pass the outputs on. An error or an interrupt that ends them becomes the last output."""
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
