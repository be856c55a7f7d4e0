"""A student's answers, from all that they handed in, with notes on what was passed over."""

import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterable, Iterator, Mapping

from alloy_kernel.commands.grade.copies import Copy, last_run, newest
from alloy_kernel.commands.grade.file_names import is_receipt, original, site_students, stem
from alloy_kernel.commands.grade.hand_ins import HandedFile, Unpacking, UnreadableFile
from alloy_kernel.commands.grade.handed_models import ModelDraft, drafts_in
from alloy_kernel.commands.grade.students import Student
from alloy_kernel.commands.ipynb import Piece, notebook_pieces
from alloy_kernel.diagnostics import AlloyError, Source
from alloy_kernel.notebook.cell_parts import magic_calls
from alloy_kernel.notebook.exercise_files import HOMEWORK
from alloy_kernel.notebook.lexical import blank, without_comments, words
from alloy_kernel.notebook.magics.exercise_magics import name_and_answer
from alloy_kernel.notebook.magics.python_notebooks import alloy_in_python

_MOST_NAMED = 10  # files in one kind of note
# `%%exercise` or `%%alloy exercise`, and slips such as `%exercise` or `%% Exercise`.
_EXERCISE = re.compile(r"(?im)^[^\S\n]*(%+) *(?:alloy +%*)?exercise\b")


def answers_of(
    student: Student, notes: list[str], is_alone: bool, homework: Mapping[str, set[str]]
) -> tuple[dict[str, Source], dict[str, ModelDraft]]:
    """To the exercises, and to each `homework`, which comes with its signatures' names."""
    if len(student.entries) > 1:
        notes.append(f"These are taken for one student's: {', '.join(student.entries)}.")
    reading = _Reading(wants_models=bool(homework))
    notebooks = list(reading.notebooks(student.files))
    notes += reading.notes()
    if len(student.entries) == 1 and _may_be_class(notebooks, is_alone):
        notes.append(
            f"These are taken for one student's: {', '.join(str(each.file) for each in notebooks)}."
            f" If {student.entries[0]} holds a class, give it to `grade` by itself."
        )
    if not notebooks and not reading.failures:
        notes.append("There is no notebook.")
    answered = (name for each in notebooks for name, answer in each.answers.items() if answer)
    answers = {name: _newest_answer(name, notebooks, notes) for name in dict.fromkeys(answered)}
    drafts = {name: _best_draft(name, sigs, notebooks, notes) for name, sigs in homework.items()}
    return answers, {name: draft for name, draft in drafts.items() if draft}


def _may_be_class(notebooks: list[Copy], is_alone: bool) -> bool:
    paths = [each.file.parts for each in notebooks]
    if is_alone:
        return len({tuple(original(stem(part))[0] for part in path) for path in paths}) > 1
    return len(set(site_students(part for path in paths for part in path).values())) > 1


class _Reading:
    def __init__(self, wants_models: bool) -> None:
        self._wants_models = wants_models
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
                    cells = notebook_pieces(data, str(file), as_typed=True)
                    drafts = drafts_in(_as_alloy(cells)) if self._wants_models else []
                    yield Copy(file, last_run(data), _answers_in(cells), drafts)
                elif file.read and self._wants_models and file.name.lower().endswith(".als"):
                    yield Copy(file, None, {}, [_draft_of(file, self._unpacking.read(file))])
                elif file.read and not is_receipt(file.name) and not file.name.endswith(HOMEWORK):
                    self._others.append(str(file))
            except UnreadableFile as reason:
                self.failures.append(f"{file} is not read, since {reason}.")
            except AlloyError as error:
                self.failures.append(error.diagnostics[0].message)

    def notes(self) -> Iterator[str]:
        yield from self.failures[:_MOST_NAMED]
        if more := len(self.failures[_MOST_NAMED:]):
            yield f"{more:,} more could not be read."
        if self._others:
            kinds = "notebooks, .als files" if self._wants_models else "notebooks"
            yield f"Only {kinds} and zips are read, so not {_listed(self._others)}."


def _may_be_notebook(name: str) -> bool:
    """A browser may add `.json` or `.txt` to a notebook's name."""
    return name.endswith((".ipynb", ".json", ".ipynb.txt"))


def _as_alloy(pieces: Iterable[Piece]) -> Iterator[Piece]:
    """Whatever kernel a notebook is saved for, its `%%alloy` cells are Alloy."""
    for each in pieces:
        yield from (each._replace(text=text) for text in alloy_in_python(each.text) or [each.text])


def _draft_of(file: HandedFile, data: bytes) -> ModelDraft:
    is_wide = data.startswith((BOM_UTF16_LE, BOM_UTF16_BE))  # as Windows may save it
    text = re.sub(r"\r\n?", "\n", data.decode("utf-16" if is_wide else "utf-8-sig", "replace"))
    return ModelDraft([Source(str(file), text)], {original(stem(file.name))[0]})


def _best_draft(
    name: str, sigs: set[str], copies: list[Copy], notes: list[str]
) -> ModelDraft | None:
    """The one with most of the given signatures, then one that names the homework, the newest."""
    ranked = [
        ((len(draft.sigs & sigs), name in draft.homework), copy, draft)
        for copy in copies
        for draft in copy.drafts
    ]
    best = max((rank for rank, _, _ in ranked), default=None)
    drafts = {copy: draft for rank, copy, draft in ranked if rank == best and any(rank)}
    if not drafts:
        if files := [str(each.file) for each in copies if each.drafts and not each.answers]:
            notes.append(f"{name}: none of its signatures is declared in {_listed(files)}.")
        return None
    taken, evidence = newest(list(drafts))
    wording = drafts[taken].wording
    rivals = (
        str(copy.file)
        for rank, copy, draft in ranked
        if rank[0] and draft.wording != wording and copy is not taken
    )
    if others := list(dict.fromkeys(rivals)):
        why = evidence if len(drafts) > 1 else "fits the homework best"
        notes.append(
            f"{name}: taken from {taken.file}, which {why}; it differs in {_listed(others)}."
        )
    if any(c is taken and rank == best and d.wording != wording for rank, c, d in ranked):
        notes.append(f"{name}: of the models between `%reset`s in {taken.file}, the last is taken.")
    return drafts[taken]


def _answers_in(pieces: Iterable[Piece]) -> dict[str, Source | None]:
    """The last non-empty answer to each exercise in a notebook, or None if all are empty."""
    answers: dict[str, Source | None] = {}
    slips: dict[str, Source | None] = {}  # the kernel refuses them, so they replace no answer
    for piece in pieces:
        magics = _EXERCISE.finditer(without_comments(piece.text) if piece.is_code else "")
        found = min(magics, key=lambda each: each[1] != "%%", default=None)
        if not found or piece.text.lstrip().startswith("%%python"):
            continue
        head = blank(piece.text[: found.start()]) + "%%exercise".rjust(len(found[0]))
        (call,) = magic_calls(Source(piece.name, head + piece.text[found.end() :]))
        name, answer = name_and_answer(call)
        own = answers if found[1] == "%%" else slips
        own[name.text] = answer or own.get(name.text)
    return {name: answers.get(name) or slips.get(name) for name in answers | slips}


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
