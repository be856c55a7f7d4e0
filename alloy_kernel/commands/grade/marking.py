"""Marks each student's answers and writes the table. No cell of a student's notebook is run."""

import csv
import io
import re
from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from alloy_kernel.analysis.points import points_shown
from alloy_kernel.commands.grade.answers import answers_of
from alloy_kernel.commands.grade.feedback import feedback_page, page_names
from alloy_kernel.commands.grade.hand_ins import HandedFile
from alloy_kernel.commands.grade.handed_models import ModelDraft
from alloy_kernel.commands.grade.paper import Paper, teachers_files
from alloy_kernel.commands.grade.students import class_files, students
from alloy_kernel.commands.ipynb import file_error
from alloy_kernel.commands.pool import process_pool
from alloy_kernel.diagnostics import Source
from alloy_kernel.notebook.exercise_files import HIDDEN, HOMEWORK
from alloy_kernel.output_files import CannotWrite, check_report, is_same_file, sealed, write_report
from alloy_kernel.text.verdicts import printable

Row = list[str | float]
_FIRST_HEADINGS = "student,score,"


class _Work(NamedTuple):
    """One student's, as plain data that can go to another process."""

    student: str
    answers: dict[str, Source]
    drafts: dict[str, ModelDraft]
    notes: list[str]
    wants_page: bool


def write_marks(
    folder: Path,
    exercises: Sequence[Path],
    timeout: float,
    output: Path | None,
    feedback: Path | None = None,
    jobs: int = 1,
) -> None:
    """Write the table as CSV, to `output` or else to the standard output."""
    if output:
        check_report(output, [*_inputs([folder, *exercises]), *_own_files(exercises)])
    table = io.StringIO()
    rows = grade(folder, exercises, timeout, feedback, jobs)
    csv.writer(table, lineterminator="\n").writerows(map(_inert, row) for row in rows)
    if output:
        # Without the byte-order mark, Excel garbles accents.
        write_report(output, table.getvalue().encode("utf-8-sig"))
    else:
        print(table.getvalue(), end="")


def grade(
    folder: Path,
    exercises: Sequence[Path],
    timeout: float,
    feedback: Path | None = None,
    jobs: int = 1,
) -> list[Row]:
    """The headings, and then a row for each student in `folder`, which may be a zip."""
    if feedback:
        check_report(feedback, is_folder=True)
        if folder.resolve() in feedback.resolve().parents or is_same_file(folder, feedback):
            raise CannotWrite(feedback, f"in {folder}, the pages would be taken for students' work")
    paper = Paper(exercises, timeout)
    works = list(_works(folder, paper, _own_files(exercises), feedback is not None))
    with process_pool(min(jobs, len(works))) as pool:
        try:
            if pool:
                marked = list(pool.map(partial(_mark_in_worker, tuple(exercises), timeout), works))
            else:
                marked = [_mark(paper, each) for each in works]
        except BrokenExecutor:
            message = "A process that was marking has died, perhaps for want of memory."
            raise file_error(folder, message, "Try a smaller `-j`.") from None
    if feedback:
        names = page_names(each.student for each in works)
        for name, (_, page) in zip(names, marked, strict=True):
            write_report(feedback / name, sealed(page))
    return [["student", "score", *paper.columns, "notes"], *(row for row, _ in marked)]


def _works(
    folder: Path, paper: Paper, own_files: Collection[Path], wants_pages: bool
) -> Iterator[_Work]:
    files, remarks = class_files(folder)
    everyone = students(each for each in files if not _is_teachers(each, own_files))
    if not everyone:
        raise file_error(folder, f"{folder} holds no notebook, and no folder that could.")
    sigs = {name: {sig.name for sig in each.given.sigs} for name, each in paper.homework.items()}
    for student in everyone:
        notes = list(remarks)
        answers, drafts = answers_of(student, notes, len(everyone) == 1, sigs)
        notes += (f"There is no exercise {name}." for name in answers if name not in paper.sheets)
        yield _Work(student.name, answers, drafts, notes, wants_pages)


_workers_paper = cache(Paper)


def _mark_in_worker(exercises: tuple[Path, ...], timeout: float, work: _Work) -> tuple[Row, str]:
    return _mark(_workers_paper(exercises, timeout), work)


def _mark(paper: Paper, work: _Work) -> tuple[Row, str]:
    entries = paper.entries(work.answers, work.drafts)
    page = feedback_page(work.student, entries, work.notes) if work.wants_page else ""
    marks = [each.mark for each in entries if each.column]
    notes = [*work.notes, *(note for each in entries for note in each.notes)]
    score = points_shown(sum(each.points for each in entries))
    return [work.student, score, *marks, " ".join(notes)], page


def _own_files(exercises: Sequence[Path]) -> set[Path]:
    paths = list(teachers_files(exercises))
    paths += [each.with_suffix(HIDDEN) for each in paths if each.suffix == HOMEWORK]
    return {each.resolve() for each in paths}


def _inputs(given: Sequence[Path]) -> Iterator[Path]:
    """All that may be read. An earlier table of marks among it may be replaced, so is left out."""
    for path in given:
        yield path
        yield from (each for each in path.rglob("*") if each.suffix.lower() != ".csv")


def _inert(value: str | float) -> str | float:
    """Guard against CSV injection: a spreadsheet runs text that starts with = + - or @."""
    if not isinstance(value, str):
        return value
    text = printable(value)
    # Where lists are separated by semicolons, a cell also starts after each of those.
    return re.sub(r"(^|;)(?=[\s\"]*[=+\-@])", r"\1'", text)


def _is_teachers(file: HandedFile, exercise_paths: Collection[Path]) -> bool:
    """The exercises, and the marks of an earlier run, may lie among the students' work."""
    if file.path is None or not file.path.is_file():
        return False
    if len(file.parts) == 1 and file.path.suffix.lower() == ".csv":
        with suppress(OSError), file.path.open(encoding="utf-8-sig", errors="replace") as table:
            return table.read(len(_FIRST_HEADINGS)) == _FIRST_HEADINGS
    return file.path.resolve() in exercise_paths
