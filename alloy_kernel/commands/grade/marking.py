"""Marks each student's answers and writes the table. No cell of a student's notebook is run."""

import csv
import io
import re
import sys
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from alloy_kernel.analysis.exercises import Sheet
from alloy_kernel.commands.grade.answers import answers_of
from alloy_kernel.commands.grade.hand_ins import HandedFile
from alloy_kernel.commands.grade.students import class_files, students
from alloy_kernel.commands.ipynb import file_error
from alloy_kernel.diagnostics import AlloyError, EngineBug, Source
from alloy_kernel.model import load
from alloy_kernel.notebook.exercise_files import exercise_files
from alloy_kernel.notebook.magics.exercise_magics import scope_lines
from alloy_kernel.output_files import backup_remark, check_report, write_file
from alloy_kernel.search.options import Options, Undecided
from alloy_kernel.syntax.model_files import read_source
from alloy_kernel.text.verdicts import printable

Row = list[str | int]
_FIRST_HEADINGS = "student,score,"


def write_marks(
    folder: Path, exercises: Sequence[Path], timeout: float, output: Path | None
) -> None:
    """Write the table as CSV, to `output` or else to the standard output."""
    if output:
        check_report(output, _inputs([folder, *exercises]))
    table = io.StringIO()
    rows = grade(folder, exercises, timeout)
    csv.writer(table, lineterminator="\n").writerows(map(_inert, row) for row in rows)
    if not output:
        print(table.getvalue(), end="")
    # Without the byte-order mark, Excel garbles accents.
    elif backup := write_file(output, table.getvalue().encode("utf-8-sig")):
        print(backup_remark(output, backup), file=sys.stderr)


def grade(folder: Path, exercises: Sequence[Path], timeout: float) -> list[Row]:
    """The headings, and then a row for each student in `folder`, which may be a zip."""
    sheets = _sheets(exercises, timeout)
    exercise_paths = {path.resolve() for path in _files(exercises)}
    files, remarks = class_files(folder)
    work = [each for each in files if not _is_teachers(each, exercise_paths)]
    if not work:
        raise file_error(folder, f"{folder} holds no notebook, and no folder that could.")
    rows: list[Row] = [["student", "score", *sheets, "notes"]]
    everyone = students(work)
    for student in everyone:
        notes = list(remarks)
        answers = answers_of(student, notes, is_alone=len(everyone) == 1)
        notes += (f"There is no exercise {name}." for name in answers if name not in sheets)
        marks = [
            _mark(sheet, name, answers.get(name), timeout, notes) for name, sheet in sheets.items()
        ]
        rows.append([student.name, marks.count("correct"), *marks, " ".join(notes)])
    return rows


def _inputs(given: Sequence[Path]) -> Iterator[Path]:
    """All that may be read. An earlier table of marks among it may be replaced, so is left out."""
    for path in given:
        yield path
        yield from (each for each in path.rglob("*") if each.suffix.lower() != ".csv")


def _inert(value: str | int) -> str | int:
    """Guard against CSV injection: a spreadsheet runs text that starts with = + - or @."""
    if isinstance(value, int):
        return value
    text = printable(value)
    # Where lists are separated by semicolons, a cell also starts after each of those.
    return re.sub(r"(^|;)(?=[\s\"]*[=+\-@])", r"\1'", text)


def _sheets(given: Sequence[Path], timeout: float) -> Mapping[str, Sheet]:
    sheets: dict[str, Sheet] = {}
    for path in _files(given):
        load(path)  # the teacher sees the file's faults in full, and before any marking
        sheet = Sheet(read_source(path))
        for name in sheet.names:
            if sheets.setdefault(name, sheet) is not sheet:
                raise file_error(path, f"{sheets[name].source.name} has an exercise `{name}` too.")
            with suppress(Undecided):  # it is asked again for each answer, and noted there
                sheet.require_sound(name, Options(timeout=timeout))
    if not sheets:
        fix = "An exercise is a predicate that a `run` command names."
        raise file_error(given[0], f"There is no exercise in {given[0]}.", fix)
    return sheets


def _files(given: Sequence[Path]) -> Iterator[Path]:
    for path in given:
        yield from (exercise_files(path) or sorted(path.glob("*.als"))) if path.is_dir() else [path]


def _is_teachers(file: HandedFile, exercise_paths: Collection[Path]) -> bool:
    """The exercises, and the marks of an earlier run, may lie among the students' work."""
    if file.path is None or not file.path.is_file():
        return False
    if len(file.parts) == 1 and file.path.suffix.lower() == ".csv":
        with suppress(OSError), file.path.open(encoding="utf-8-sig", errors="replace") as table:
            return table.read(len(_FIRST_HEADINGS)) == _FIRST_HEADINGS
    return file.path.resolve() in exercise_paths


def _mark(sheet: Sheet, name: str, answer: Source | None, timeout: float, notes: list[str]) -> str:
    if answer is None:
        return "not tried"
    try:
        comparison = sheet.compare(name, answer, Options(timeout=timeout / 2))  # two directions
    except AlloyError as error:
        first = error.diagnostics[0]
        notes.append(f"{name} ({first.span}): {first.message}")
        return "error"
    except (Undecided, EngineBug) as reason:
        notes.append(f"{name}: {reason}")
        return "undecided"
    if comparison.reason:
        notes.append(f"{name}: {comparison.reason}")
    scope, *remarks = scope_lines(comparison)
    notes += (f"{name}: {remark} {scope}." for remark in remarks)
    return comparison.mark
