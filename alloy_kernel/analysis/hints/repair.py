"""The search for one small edit, or else two, after which an answer is marked correct."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from alloy_kernel.analysis.equivalence import Reference
from alloy_kernel.analysis.hints.edit_sites import EditSite, places
from alloy_kernel.analysis.hints.edits import (
    NAMELESS_ROUNDS,
    SMALL_ROUNDS,
    Kind,
    Round,
    edits_of_conditions,
)
from alloy_kernel.analysis.hints.ingredients import Terms
from alloy_kernel.analysis.hints.trials import Spent, Trials
from alloy_kernel.diagnostics import BUILT_IN, Span
from alloy_kernel.search.options import Options
from alloy_kernel.search.rewriting import conjunction, negation
from alloy_kernel.semantics.typed import Expr, Function, unwrapped

_TRUE = conjunction(BUILT_IN, [])
_FALSE = negation(_TRUE)


class Mend(NamedTuple):
    """All that is told of an edit."""

    span: Span
    kind: Kind


def repair(reference: Reference, answer: Function, options: Options) -> list[Mend]:
    """Empty if none is found within the effort."""
    with suppress(Spent):
        return _Search(reference, answer, options).run()
    return []


class _Search:
    def __init__(self, reference: Reference, answer: Function, options: Options) -> None:
        self._answer = answer
        self._trials = Trials(reference, answer, options)
        self._terms = Terms(reference.module, reference.predicate.body)

    def run(self) -> list[Mend]:
        body = unwrapped(self._answer.body)
        self._trials.compare(body)
        if change := self._last_change(body, (*SMALL_ROUNDS, edits_of_conditions)):
            return [change]
        firsts = [each for edits in NAMELESS_ROUNDS for each in self._edited(body, edits, bool)]
        firsts.sort(key=lambda first: self._trials.count_misses(first[1]))
        for first, formula in firsts:
            # A new condition could take the place of all that the first edit was about.
            if second := self._last_change(formula, SMALL_ROUNDS):
                return [first, second]
        return []

    def _last_change(self, formula: Expr, rounds: Sequence[Round]) -> Mend | None:
        for edits in rounds:
            for change, edited in self._edited(formula, edits, self._may_mend):
                if self._trials.is_correct(edited):
                    return change
        return None

    def _edited(
        self, formula: Expr, edits: Round, is_open: Callable[[EditSite], bool]
    ) -> Iterator[tuple[Mend, Expr]]:
        own = self._answer.span.source  # a macro's body, or an edit's own term, lies elsewhere
        for place in places(EditSite(formula, tuple(self._answer.variables)), is_open):
            for edit in edits(place, self._terms) if place.node.span.source is own else ():
                span = edit.span if edit.span and edit.span.source is own else place.node.span
                yield Mend(span, edit.kind), place.answer_with(edit.node)

    def _may_mend(self, place: EditSite) -> bool:
        """Not if the answer is still too strong, or too weak, with the best that could be there."""
        if not place.sign or not place.parent:
            return True
        loosest, strictest = (_TRUE, _FALSE)[:: place.sign]
        return not (
            self._trials.misses(place.answer_with(loosest), True)
            or self._trials.misses(place.answer_with(strictest), False)
        )
