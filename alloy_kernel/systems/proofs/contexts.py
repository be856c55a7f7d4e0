"""What a tableau must know about each temporal subformula: how it is used, and how far it reads."""

from collections.abc import Iterable
from functools import cache

from alloy_kernel.logic.terms import FORMULA, VARYING, Term

FUTURE, PAST = ("always", "until"), ("since", "before")
_MONOTONE = frozenset(["and", "next", "step", "given", "surely", *FUTURE, *PAST])


class Contexts:
    def __init__(self, formulas: Iterable[Term]) -> None:
        """The formulas must hold in the first state."""
        self._uses: set[tuple[Term, bool, bool]] = set()
        pending = [(formula, True, False) for formula in formulas]
        while pending:
            use = term, is_positive, recurs = pending.pop()
            if term.on_lasso and use not in self._uses:
                self._uses.add(use)
                recurs |= term.op in FUTURE and not is_eventuality(term, is_positive)
                for index, operand in enumerate(term.args):
                    if term.op == "not":
                        pending.append((operand, not is_positive, recurs))
                    elif _is_monotone(term, index):
                        pending.append((operand, is_positive, recurs))
                    else:
                        pending += [(operand, True, True), (operand, False, True)]
        self.reach = cache(self._reach)

    def has_polarity(self, term: Term, is_positive: bool) -> bool:
        return any((term, is_positive, recurs) in self._uses for recurs in (False, True))

    def is_awaited_once(self, term: Term) -> bool:
        """Whether it is only ever an eventuality, and under no `always`: so it is met for good."""
        is_positive = term.op == "until"
        return not (
            self.has_polarity(term, not is_positive) or (term, is_positive, True) in self._uses
        )

    def _reach(self, term: Term) -> int:
        """How many states past its own a term reads, once a tableau has variables for its parts."""
        if term.op in (*FUTURE, "before") or not term.free & VARYING:
            return 0
        return max(map(self.reach, term.args), default=0) + (term.op == "next")


def is_eventuality(term: Term, is_positive: bool) -> bool:
    """`a until b` asks that something happens, and so does `not always a`."""
    return is_positive == (term.op == "until")


def recurring_part(term: Term) -> Term | None:
    """For `always eventually p`, which is stored as `always not always q`, that q."""
    if term.op == "always" and term.args[0].op == "not" and term.args[0].args[0].op == "always":
        return term.args[0].args[0].args[0]
    return None


def _is_monotone(term: Term, index: int) -> bool:
    if term.op in ("forall", "choose", "every"):
        return index == 1
    return term.op in _MONOTONE and term.sort == term.args[index].sort == FORMULA
