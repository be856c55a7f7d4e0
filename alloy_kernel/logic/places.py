"""Where the terms that mention all of `Int` were written, for a refusal to point at."""

from collections.abc import Iterable, Mapping

from alloy_kernel.diagnostics import Span
from alloy_kernel.logic.terms import OPEN, PARTIAL, Term
from alloy_kernel.semantics.library import is_in_library
from alloy_kernel.semantics.typed import Field, Sig, Var


class Places:
    """Equal terms are one, so each has the first place at which the user wrote it."""

    def __init__(self) -> None:
        self._spans: dict[Term | tuple[int, Term], Span] = {}

    def note(self, term: Term, span: Span) -> None:
        if not term.flags & OPEN or term in self._spans or is_in_library(span):
            return
        # `x.next` lists nothing, so the blame is for what else is done with `next`.
        is_successor = (term.args[0] if term.op == "transpose" else term).op == "int_next"
        if not is_successor:
            self._keep(term, span)
            if term.op == "collect" and term.flags & PARTIAL:  # a quantifier will guard it
                self.note_quantifier(term.data[0], term.args[0], span)
            for part in term.args if term.op in ("and", "not") else ():  # these get taken apart
                self.note(part, span)

    def note_quantifier(self, slot: int, domain: Term, span: Span) -> None:
        """A quantifier is split and rebuilt, but keeps its slot and its domain."""
        if domain.flags & OPEN:
            self._keep((slot, domain), span)

    def note_unknowns(
        self, meanings: Mapping[Sig | Field, Term], skolems: Iterable[tuple[Var, Term]]
    ) -> None:
        for declared, term in (*meanings.items(), *skolems):
            self._keep(term, declared.span)

    def of(self, term: Term) -> Span | None:
        if term.op in ("choose", "every"):
            variable: Var = term.data[1][0]
            return None if is_in_library(variable.span) else variable.span
        if term.op in ("forall", "collect", "sum") and term not in self._spans:
            return self._spans.get((term.data[0], term.args[0]))
        return self._spans.get(term)

    def _keep(self, key: Term | tuple[int, Term], span: Span) -> None:
        if key not in self._spans and not is_in_library(span):
            self._spans[key] = span
