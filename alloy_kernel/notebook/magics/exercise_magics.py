"""`%%exercise`: a student's formula against the teacher's. The notebook's module plays no part."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from alloy_kernel.diagnostics import Source, Span
from alloy_kernel.model import Model, Result
from alloy_kernel.notebook.cell_parts import Call, isolate
from alloy_kernel.notebook.exercise_files import PATTERNS, exercise_files
from alloy_kernel.notebook.lexical import words
from alloy_kernel.notebook.magics.magic import Magic, misuse
from alloy_kernel.notebook.module import reports
from alloy_kernel.notebook.outputs import Note, Output
from alloy_kernel.search.options import Options, Undecided
from alloy_kernel.syntax.model_files import read_source

if TYPE_CHECKING:
    from alloy_kernel.analysis.exercises import Comparison, Sheet
    from alloy_kernel.notebook.notebook import Notebook

_TOO_WEAK = "Your answer is too weak: it allows this instance, which should be refused."
_TOO_STRONG = "Your answer is too strong: it refuses this instance, which should be allowed."


def name_and_answer(call: Call) -> tuple[Span, Source | None]:
    """All that follows the name is the answer, on the magic's own line and below it."""
    source, start = call.arguments.source, call.arguments.start
    end = start + len(re.split(r"\s", call.arguments.text, maxsplit=1)[0])
    answer = Span(source, end, call.body.end)
    return Span(source, start, end), isolate(answer) if words(answer.text) else None


def _exercise(notebook: Notebook, call: Call) -> Iterator[Output]:
    named, answer = name_and_answer(call)
    name = named.text
    sheet = _sheet_with(notebook, call._replace(arguments=named))
    # `ints` is not the notebook's, so that an answer gets the mark here that `grade` gives it.
    options = Options(timeout=notebook.settings.timeout, progress=notebook.progress)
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
    comparison = sheet.compare(name, answer, options)
    yield _summary(name, comparison)
    yield from reports.warned(comparison.warnings)
    for exhibit, heading in (
        (comparison.wrongly_allowed, _TOO_WEAK),
        (comparison.wrongly_refused, _TOO_STRONG),
    ):
        if exhibit.outcome == "sat":
            yield notebook.show(Result(Model(exhibit.module), exhibit), heading)


def scope_lines(comparison: Comparison) -> list[str]:
    """The scope that the mark rests on, and then a remark on it, if one is needed."""
    from alloy_kernel.text.verdicts import scopes_text

    search = comparison.larger or comparison.stated
    used = scopes_text(search.scopes, search.command)
    if comparison.mark == "correct" and not comparison.larger:
        return [used, "A larger scope was too hard to try."]
    if comparison.mark == "correct" or not comparison.larger:
        return [used]
    return [used, "The fault shows only past the exercise's own scope."]


def _summary(name: str, comparison: Comparison) -> Note:
    lines = [f"Exercise {name}: {comparison.mark}.", *scope_lines(comparison), comparison.reason]
    text = "\n".join(filter(None, lines))
    return Note(text, "good" if comparison.mark == "correct" else "warning")


def _sheet_with(notebook: Notebook, call: Call) -> Sheet:
    from difflib import get_close_matches

    from alloy_kernel.analysis.exercises import Sheet

    name = call.arguments.text
    sources = [read_source(path) for path in exercise_files(notebook.folder)]
    if not sources:
        fix = f"Its name is like {' or '.join(PATTERNS)}."
        raise misuse(call, "There is no file of exercises beside this notebook.", fix)
    sheets = [Sheet(source) for source in sources if name in source.text]
    match [sheet for sheet in sheets if name in sheet.names]:
        case [sheet]:
            return sheet
        case []:
            names = [each for source in sources for each in Sheet(source).names]
            fix = "".join(f"Did you mean `{each}`?" for each in get_close_matches(name, names, 1))
            raise misuse(call, f"There is no exercise `{name}`.", fix)
        case several:
            files = " and ".join(each.source.name for each in several)
            raise misuse(call, f"{files} each have an exercise `{name}`.", "Rename one of them.")


MAGICS = [Magic("%%exercise", "NAME", "marks the formula below as your answer", _exercise)]
