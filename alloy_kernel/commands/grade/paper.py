"""All that a teacher has set, and what one student's answers to it earn."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from alloy_kernel.analysis.exercises import Sheet
from alloy_kernel.analysis.homework.assignment import Assignment, Criterion, Variant
from alloy_kernel.analysis.homework.judging import Ruling, judge, require_solvable
from alloy_kernel.commands.grade.handed_models import ModelDraft
from alloy_kernel.commands.ipynb import file_error
from alloy_kernel.diagnostics import AlloyError, EngineBug, Source
from alloy_kernel.model import load
from alloy_kernel.notebook.exercise_files import HIDDEN, HOMEWORK, exercise_files, homework_files
from alloy_kernel.notebook.magics.exercise_magics import faults_shown, scope_lines
from alloy_kernel.notebook.magics.homework_magics import refusal_text
from alloy_kernel.search.answer import Answer
from alloy_kernel.search.options import Options, Undecided
from alloy_kernel.syntax.model_files import read_source


@dataclass(frozen=True)
class MarkEntry:
    """A mark. The student may see all of it but `column` and `notes`."""

    column: str | None  # None for a remark that earns nothing
    title: str
    mark: str
    points: float = 0
    worth: float = 0
    texts: Sequence[str] = ()
    instances: Sequence[tuple[str, Answer]] = ()  # each under its heading
    notes: Sequence[str] = ()


def teachers_files(given: Sequence[Path]) -> Iterator[Path]:
    for path in given:
        if path.is_dir():
            yield from exercise_files(path) + homework_files(path) or sorted(path.glob("*.als"))
        else:
            yield path.with_suffix(HOMEWORK) if path.suffix == HIDDEN else path


class Paper:
    def __init__(self, given: Sequence[Path], timeout: float) -> None:
        self._timeout = timeout
        self.sheets: dict[str, Sheet] = {}
        self.homework: dict[str, Assignment] = {}
        owners: dict[str, Path] = {}
        for path in dict.fromkeys(teachers_files(given)):
            for name in self._add_homework(path) if path.suffix == HOMEWORK else self._add(path):
                if owners.setdefault(name, path) is not path:
                    raise file_error(path, f"{owners[name].name} has an exercise `{name}` too.")
        if not owners:
            fix = "An exercise is a predicate that a `run` command names."
            raise file_error(given[0], f"There is no exercise in {given[0]}.", fix)

    @property
    def columns(self) -> list[str]:
        parts = (_column(each, q) for each in self.homework.values() for q in each.questions)
        return [*self.sheets, *parts]

    def entries(
        self, answers: Mapping[str, Source], drafts: Mapping[str, ModelDraft]
    ) -> list[MarkEntry]:
        entries = [self._exercise(name, answers.get(name)) for name in self.sheets]
        for name, assignment in self.homework.items():
            entries += self._whole_model(assignment, drafts.get(name))
        return entries

    def _add(self, path: Path) -> list[str]:
        load(path)  # the teacher sees the file's faults in full, and before any marking
        sheet = Sheet(read_source(path))
        for name in sheet.names:
            self.sheets[name] = sheet
            sheet.weight(name)
            with suppress(Undecided):  # it is asked again for each answer, and noted there
                sheet.require_sound(name, Options(timeout=self._timeout))
        return sheet.names

    def _add_homework(self, path: Path) -> list[str]:
        hidden = path.with_suffix(HIDDEN)
        self.homework[path.stem] = Assignment(path, hidden if hidden.exists() else None)
        require_solvable(self.homework[path.stem], Options(timeout=self._timeout))
        return [path.stem]

    def _exercise(self, name: str, answer: Source | None) -> MarkEntry:
        sheet, options = self.sheets[name], Options(timeout=self._timeout / 2)  # two directions
        worth, partial = sheet.weight(name)
        if answer is None:
            return MarkEntry(name, name, "not tried", 0, worth)
        texts = [answer.text.strip()]
        try:
            comparison = sheet.compare(name, answer, options)
            points = worth if comparison.mark == "correct" else 0
            if partial and comparison.mark in ("too weak", "too strong"):
                if comparison.reason:  # the other direction may be wrong too
                    raise Undecided(comparison.reason)
                points = 0 if sheet.is_trivial(name, answer, options) else partial
        except AlloyError as error:
            notes = [_note(name, error)]
            return MarkEntry(name, name, "error", 0, worth, [*texts, str(error)], notes=notes)
        except (Undecided, EngineBug) as reason:
            return MarkEntry(name, name, "undecided", 0, worth, texts, notes=[f"{name}: {reason}"])
        scope, *remarks = scope_lines(comparison)
        notes = [f"{name}: {comparison.reason}"] if comparison.reason else []
        notes += (f"{name}: {remark} {scope}." for remark in remarks)
        shown = faults_shown(comparison)
        return MarkEntry(name, name, comparison.mark, points, worth, texts + remarks, shown, notes)

    def _whole_model(self, assignment: Assignment, draft: ModelDraft | None) -> Iterator[MarkEntry]:
        name, titles = assignment.name, _titles(assignment)
        if draft:
            for slip in draft.slips():
                note = f"{name} ({slip.span}): The cell is left out. {slip.message}"
                title = f"{name}: a cell that is left out"
                yield MarkEntry(None, title, "error", texts=[str(slip)], notes=[note])
            try:
                rulings, idle = judge(
                    assignment, draft.paragraphs(), Options(timeout=self._timeout)
                )
            except AlloyError as error:
                yield MarkEntry(None, name, "error", texts=[str(error)], notes=[_note(name, error)])
            else:
                for each, ruling in rulings.items():
                    yield _entry(_column(assignment, each), titles[each], ruling, each.worth)
                for check, ruling in idle.items():
                    yield _entry(None, f"{name}: {check}", ruling, 0)
                return
        mark = "error" if draft else "not tried"
        for each, title in titles.items():
            yield MarkEntry(_column(assignment, each), title, mark, 0, each.worth)


def _entry(column: str | None, title: str, ruling: Ruling, worth: float) -> MarkEntry:
    shown = [(ruling.remark, ruling.instance)] if ruling.instance else []
    texts = [] if shown else [each for each in (ruling.remark, refusal_text(ruling)) if each]
    reason = ruling.private or ruling.remark
    notes = [f"{column or title}: {reason}"] * (ruling.mark in ("error", "undecided"))
    return MarkEntry(column, title, ruling.mark, worth * ruling.earns, worth, texts, shown, notes)


def _column(assignment: Assignment, question: Criterion) -> str:
    return f"{assignment.name}.{question.name}"


def _titles(assignment: Assignment) -> dict[Criterion, str]:
    """A hidden question's name could give it away, so it has a number."""
    titles = {}
    for number, each in enumerate(assignment.questions, 1):
        kind = "faulty variant" if isinstance(each, Variant) else "hidden question"
        titles[each] = f"{assignment.name} {number}: {kind if each.is_hidden else each.name}"
    return titles


def _note(name: str, error: AlloyError) -> str:
    first = error.diagnostics[0]
    return f"{name} ({first.span}): {first.message}"
