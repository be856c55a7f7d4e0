"""`alloy-kernel grade`: a class's notebooks to a table of marks. No cell of theirs is run."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from alloy_kernel.analysis.exercises import Sheet
from alloy_kernel.diagnostics import AlloyError, EngineBug, Source
from alloy_kernel.display.text import printable
from alloy_kernel.model import load
from alloy_kernel.notebook.exercise_files import exercise_files
from alloy_kernel.notebook.ipynb import file_error, read_notebook
from alloy_kernel.notebook.layout import isolate, lay_out
from alloy_kernel.notebook.lexical import words
from alloy_kernel.search.options import Options, Undecided
from alloy_kernel.syntax.files import read_source

Row = list[str | int]


def grade(folder: Path, exercises: Sequence[Path], timeout: float) -> list[Row]:
    """The headings, and then a row for each notebook or folder in `folder`."""
    sheets = _sheets(exercises)
    students = [each for each in sorted(folder.iterdir()) if _is_work(each, folder)]
    if not students:
        raise file_error(folder, f"{folder} holds no notebook, and no folder that could.")
    rows: list[Row] = [["student", "score", *sheets, "notes"]]
    for student in students:
        notes: list[str] = []
        answers = _last_answers(student, notes)
        notes += (f"There is no exercise {name}." for name in answers if name not in sheets)
        marks = [
            _mark(sheet, name, answers.get(name), timeout, notes) for name, sheet in sheets.items()
        ]
        name = student.name if student.is_dir() else student.stem
        rows.append([name, marks.count("correct"), *marks, " ".join(notes)])
    return rows


def csv_text(rows: Sequence[Row]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([map(_inert, row) for row in rows])
    return text.getvalue()


def _inert(value: str | int) -> str | int:
    """A spreadsheet takes text that starts with one of these signs for a formula."""
    if isinstance(value, int):
        return value
    text = printable(value)
    # Where lists are separated by semicolons, a cell also starts after each of those.
    return re.sub(r"(^|;)(?=[\s\"]*[=+\-@])", r"\1'", text)


def _sheets(given: Sequence[Path]) -> Mapping[str, Sheet]:
    sheets: dict[str, Sheet] = {}
    for path in _files(given):
        load(path)  # the teacher sees the file's faults in full, and before any marking
        sheet = Sheet(read_source(path))
        for name in sheet.names:
            if sheets.setdefault(name, sheet) is not sheet:
                raise file_error(path, f"{sheets[name].source.name} has an exercise `{name}` too.")
    if not sheets:
        fix = "An exercise is a predicate that a `run` command names."
        raise file_error(given[0], f"There is no exercise in {given[0]}.", fix)
    return sheets


def _files(given: Sequence[Path]) -> Iterator[Path]:
    for path in given:
        yield from (exercise_files(path) or sorted(path.glob("*.als"))) if path.is_dir() else [path]


def _is_work(path: Path, root: Path) -> bool:
    is_hidden = any(part.startswith((".", "__MACOSX")) for part in path.relative_to(root).parts)
    return not is_hidden and (path.is_dir() or path.suffix.lower() == ".ipynb")


def _last_answers(student: Path, notes: list[str]) -> dict[str, Source]:
    """By the notebooks' names and then from top to bottom. An empty cell is no answer."""
    found = sorted(student.rglob("*")) if student.is_dir() else [student]
    paths = [each for each in found if each.is_file() and _is_work(each, student.parent)]
    if not paths:
        notes.append("There is no notebook.")
    answers = {}
    for path in paths:
        try:
            pieces = read_notebook(path)
        except AlloyError as error:
            notes.append(error.diagnostics[0].message)
            continue
        for layout in (lay_out(each.source) for each in pieces if each.is_code):
            for call in layout.before + layout.after:
                if call.name.text == "%%exercise" and words(call.body.text):
                    answers[call.arguments.text] = isolate(call.body)
    return answers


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
    return comparison.mark
