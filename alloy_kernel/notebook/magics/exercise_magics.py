"""`%%exercise`: compares a student's formula with the teacher's, ignoring the notebook's module."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from alloy_kernel.diagnostics import AlloyError, Source, Span
from alloy_kernel.model import Model, Result
from alloy_kernel.notebook.cell_parts import MagicCall, isolate, magic_calls
from alloy_kernel.notebook.exercise_files import PATTERNS, exercise_files
from alloy_kernel.notebook.lexical import words
from alloy_kernel.notebook.magics.magic import Magic, did_you_mean, misuse
from alloy_kernel.notebook.marked_answer import MarkedAnswer
from alloy_kernel.notebook.module import reports
from alloy_kernel.notebook.outputs import Note, Output
from alloy_kernel.notebook.workspace import Workspace
from alloy_kernel.search.options import Undecided
from alloy_kernel.syntax.model_files import read_source
from alloy_kernel.text.verdicts import scopes_text

if TYPE_CHECKING:
    from alloy_kernel.analysis.exercises import Comparison, Sheet
    from alloy_kernel.search.answer import Answer

_TOO_WEAK = "Your answer is too weak: it allows this instance, which should be refused."
_TOO_STRONG = "Your answer is too strong: it refuses this instance, which should be allowed."


def name_and_answer(call: MagicCall) -> tuple[Span, Source | None]:
    """All that follows the name is the answer, on the magic's own line and below it."""
    source, start = call.arguments.source, call.arguments.start
    end = start + len(re.split(r"\s", call.arguments.text, maxsplit=1)[0])
    answer = Span(source, end, call.body.end)
    return Span(source, start, end), isolate(answer) if words(answer.text) else None


def _exercise(workspace: Workspace, call: MagicCall) -> Iterator[Output]:
    workspace.attempt = None
    named, answer = name_and_answer(call)
    name = named.text
    sheet = _sheet_with(workspace, call._replace(arguments=named))
    # The notebook's `ints` is ignored, so that an answer gets the same mark here as from `grade`.
    options = workspace.marking_options
    try:
        sheet.require_sound(name, options)
    except Undecided as reason:
        if answer:
            yield Note(f"Exercise {name}: undecided.\n{reason}", "warning")
            return
    if answer is None:
        text = f"Exercise {name}: not tried yet. Write a formula below the first line."
        parameters = sheet.parameters(name)
        yield Note(f"{text}\nIt may use `{parameters}`." if parameters else text)
        return
    if inner := magic_calls(answer):
        message = "A magic cannot stand in an answer."
        raise AlloyError.at("magic", inner[0].name, message, "Move this line to another cell.")
    comparison = sheet.compare(name, answer, options)
    workspace.attempt = MarkedAnswer(
        sheet, name, answer, comparison.mark, options, workspace.cell_id
    )
    yield _summary(name, comparison, workspace.as_typed("%hint"))
    yield from reports.warned(comparison.warnings)
    for heading, exhibit in faults_shown(comparison):
        yield workspace.show(Result(Model(exhibit.module), exhibit), heading=heading)


def faults_shown(comparison: Comparison) -> list[tuple[str, Answer]]:
    both = (_TOO_WEAK, comparison.wrongly_allowed), (_TOO_STRONG, comparison.wrongly_refused)
    return [(heading, exhibit) for heading, exhibit in both if exhibit.outcome == "sat"]


def scope_lines(comparison: Comparison) -> list[str]:
    """The scope that the mark rests on, and then a remark on it, if one is needed."""
    search = comparison.larger or comparison.stated
    used = scopes_text(search.scopes, search.command)
    if comparison.mark == "correct" and not comparison.larger:
        return [used, "A larger scope was too hard to try."]
    if comparison.mark == "correct" or not comparison.larger:
        return [used]
    return [used, "The fault shows only past the exercise's own scope."]


def _summary(name: str, comparison: Comparison, hint: str) -> Note:
    lines = [f"Exercise {name}: {comparison.mark}.", *scope_lines(comparison), comparison.reason]
    if comparison.mark.startswith("too"):
        lines.append(f"For a next step, run `{hint}` in another cell.")
    text = "\n".join(filter(None, lines))
    return Note(text, "good" if comparison.mark == "correct" else "warning")


def _sheet_with(workspace: Workspace, call: MagicCall) -> Sheet:
    from alloy_kernel.analysis.exercises import Sheet

    name = call.arguments.text
    sources = [read_source(path) for path in exercise_files(workspace.folder)]
    if not sources:
        fix = f"Its name is like {' or '.join(PATTERNS)}."
        raise misuse(call, "There is no file of exercises beside this notebook.", fix)
    sheets = [Sheet(source) for source in sources if name in source.text]
    match [sheet for sheet in sheets if name in sheet.names]:
        case [sheet]:
            return sheet
        case []:
            names = [each for source in sources for each in Sheet(source).names]
            raise misuse(call, f"There is no exercise `{name}`.", did_you_mean(name, names))
        case several:
            files = " and ".join(each.source.name for each in several)
            raise misuse(call, f"{files} each have an exercise `{name}`.", "Rename one of them.")


MAGICS = [Magic("%%exercise", "NAME", "marks the formula below as your answer", _exercise)]
