"""A student's answers, from all that they handed in, with notes on what was passed over."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from alloy_kernel.commands.grade.copies import Copy, last_run, newest
from alloy_kernel.commands.grade.file_names import is_receipt
from alloy_kernel.commands.grade.hand_ins import HandedFile, Unpacking, Unreadable
from alloy_kernel.commands.grade.students import Student
from alloy_kernel.commands.ipynb import Piece, notebook_pieces
from alloy_kernel.diagnostics import AlloyError, Source
from alloy_kernel.notebook.cell_parts import magic_calls
from alloy_kernel.notebook.lexical import words
from alloy_kernel.notebook.magics.exercise_magics import name_and_answer

_MOST_NAMED = 10  # files in one kind of note


def answers_of(student: Student, notes: list[str]) -> dict[str, Source]:
    if student.copies:
        notes.append(f"{_listed(student.copies)} are taken for one student's copies.")
    reading = _Reading()
    notebooks = list(reading.notebooks(student.files))
    notes += reading.notes()
    if not notebooks and not reading.failures:
        notes.append("There is no notebook.")
    answered = (name for each in notebooks for name, answer in each.answers.items() if answer)
    return {name: _newest_answer(name, notebooks, notes) for name in dict.fromkeys(answered)}


class _Reading:
    def __init__(self) -> None:
        self.failures: list[str] = []
        self._others: list[str] = []
        self._unpacking = Unpacking()

    def notebooks(self, files: Iterable[HandedFile]) -> Iterator[Copy]:
        for file in files:
            try:
                if file.is_zip:
                    yield from self.notebooks(self._unpacking.members(file))
                elif file.read and _may_be_notebook(file.name.lower()):
                    data = self._unpacking.read(file)
                    yield Copy(file, last_run(data), _answers_in(notebook_pieces(data, str(file))))
                elif file.read and not is_receipt(file.name):
                    self._others.append(str(file))
            except Unreadable as reason:
                self.failures.append(f"{file} is not read, since {reason}.")
            except AlloyError as error:
                self.failures.append(error.diagnostics[0].message)

    def notes(self) -> Iterator[str]:
        yield from self.failures[:_MOST_NAMED]
        if more := len(self.failures[_MOST_NAMED:]):
            yield f"{more:,} more could not be read."
        if self._others:
            yield f"Only notebooks and zips are read, so not {_listed(self._others)}."


def _may_be_notebook(name: str) -> bool:
    """A browser may add `.json` or `.txt` to a notebook's name."""
    return name.endswith((".ipynb", ".json", ".ipynb.txt"))


def _answers_in(pieces: Iterable[Piece]) -> dict[str, Source | None]:
    """The last non-empty answer to each exercise in a notebook, or None if all are empty."""
    answers: dict[str, Source | None] = {}
    for piece in pieces:
        if not piece.is_code:
            continue
        # An `%%exercise` cell counts even if the notebook was saved for the Python kernel.
        text = piece.text.removeprefix("%%python\n")
        is_answer = text.lstrip().startswith("%%exercise")
        for call in magic_calls(Source(piece.name, text) if is_answer else piece.source):
            if call.name.text == "%%exercise":
                name, answer = name_and_answer(call)
                answers[name.text] = answer or answers.get(name.text)
    return answers


def _newest_answer(name: str, notebooks: list[Copy], notes: list[str]) -> Source:
    answers = {each: answer for each in notebooks if (answer := each.answers.get(name))}
    wordings = {each: words(answer.text) for each, answer in answers.items()}
    taken, evidence = newest(list(answers))
    if others := [str(each.file) for each in answers if wordings[each] != wordings[taken]]:
        notes.append(
            f"{name}: taken from {taken.file}, which {evidence}; it differs in {_listed(others)}."
        )
    latest, _ = newest([each for each in notebooks if name in each.answers])
    if latest not in answers:
        notes.append(f"{name}: taken from {taken.file}, since it is empty in {latest.file}.")
    return answers[taken]


def _listed(names: list[str]) -> str:
    more = len(names[_MOST_NAMED:])
    *first, last = names[:_MOST_NAMED] + [f"{more:,} more"] * bool(more)
    return f"{', '.join(first)} and {last}" if first else last
