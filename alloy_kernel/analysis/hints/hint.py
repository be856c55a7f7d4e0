"""The hint for an answer to an exercise, as steps to be shown one at a time."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from alloy_kernel.analysis.equivalence import Reference
from alloy_kernel.analysis.exercises import ANSWER_OPENING, Mark, Sheet
from alloy_kernel.analysis.hints import advice
from alloy_kernel.analysis.hints.edit_sites import EditSite, operator
from alloy_kernel.analysis.hints.edits import Kind
from alloy_kernel.analysis.hints.repair import repair
from alloy_kernel.analysis.hints.trials import Spent, Trials
from alloy_kernel.diagnostics import AlloyError, Source, Span
from alloy_kernel.search.options import Options, Undecided
from alloy_kernel.semantics import typed
from alloy_kernel.syntax.model_files import read_source

_MOST_CONJUNCTS = 8


@dataclass(frozen=True)
class Hint:
    mark: Mark
    steps: tuple[str, ...]  # each tells more than the one before
    place: Span | None = None  # in the answer, if an edit there was found to mend it
    kind: Kind | None = None
    edits: int = 0  # how many it takes; `place` and `kind` are those of the first


def hint_from_file(path: Path, name: str, answer: Source, options: Options) -> Hint:
    sheet = Sheet(read_source(path))
    if name not in sheet.names:
        span = Source("exercise", name).whole
        fix = f"{path.name} has: {', '.join(sheet.names) or 'none'}."
        raise AlloyError.at("no-exercise", span, f"There is no exercise `{name}`.", fix)
    try:
        mark = sheet.compare(name, answer, options).mark
    except Undecided:
        mark = "undecided"
    return hint_for(sheet, name, answer, mark, options)


def hint_for(sheet: Sheet, name: str, answer: Source, mark: Mark, options: Options) -> Hint:
    """`mark` is from `sheet.compare`, which has also refused an answer that names a secret."""
    if mark in ("correct", "undecided"):
        return Hint(mark, (advice.OF_MARK[mark],))
    reference, written = sheet.beside_reference(name, answer)

    def in_answer(span: Span) -> Span:
        start, end = (max(each - len(ANSWER_OPENING), 0) for each in (span.start, span.end))
        text = answer.text[start:end]
        return Span(answer, start + len(text) - len(text.lstrip()), start + len(text.rstrip()))

    if changes := repair(reference, written, options):
        place, kind = in_answer(changes[0].span), changes[0].kind
        return Hint(mark, advice.located(place, kind, len(changes)), place, kind, len(changes))
    parts = [] if mark == "too weak" else list(_judged_conjuncts(reference, written, options))
    is_trivial = False
    if mark != "too weak and too strong":
        is_trivial = Trials(reference, written, options).is_trivial()
    judged = [(in_answer(span), ok) for span, ok in parts]
    return Hint(mark, advice.unlocated(mark, is_trivial, judged))


def _judged_conjuncts(
    reference: Reference, answer: typed.Function, options: Options
) -> Iterator[tuple[Span, bool]]:
    """Each conjunct, and whether it allows all that should be allowed."""
    trials = Trials(reference, answer, options)
    parts = list(_conjuncts(EditSite(answer.body, ())))
    with suppress(Spent):
        for span, alone in parts[:_MOST_CONJUNCTS] if len(parts) > 1 else ():
            found = trials.compare(alone) if span.source is answer.span.source else None
            if found and found.refused.outcome != "undecided":
                yield span, found.refused.outcome == "unsat"


def _conjuncts(place: EditSite) -> Iterator[tuple[Span, typed.Expr]]:
    """Each with the answer that has no other: `all x | p and q` gives `all x | p` for `p`."""
    node = place.node
    if operator(node) == "and":
        for part in typed.children(node):
            yield from _conjuncts(place._replace(node=part))
    elif operator(node) in ("all", "always") or isinstance(node, typed.Let):
        inner = list(_conjuncts(list(place.inner())[-1]))
        yield from inner if len(inner) > 1 else [(node.span, place.answer_with(node))]
    else:
        yield node.span, place.answer_with(node)
