"""An encoding that puts off what is costly to say of a large relation that is left out.

Leaving a rule out only adds solutions, so a refusal stands. A solution is passed on once it is
known to keep all that was put off, which is cheap to tell, since its relations are constants.
"""

from __future__ import annotations

import weakref
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cache, partial
from typing import NamedTuple, TypeVar

from alloy_kernel.analysis.examples.stand_ins import StandIn, fixed
from alloy_kernel.logic.problem import Problem
from alloy_kernel.logic.switches import SWITCHES
from alloy_kernel.logic.terms import FIRST_VARIABLE, LOOPS, STATE, Term, subterms
from alloy_kernel.sat.circuit import Circuit
from alloy_kernel.sat.encoding import Encoding
from alloy_kernel.sat.gates import FALSE, TRUE
from alloy_kernel.sat.matrix import Matrix
from alloy_kernel.sat.solving.solver import SatAnswer
from alloy_kernel.sat.solving.watch import Watch
from alloy_kernel.sat.translate import Translator, Value

T = TypeVar("T")

_ROUNDS_PER_ATOM = 1  # of lemmas, which by then have cost as much as the closure itself
_TRIAL_CONFLICTS = 2_000
_REFINED = {"every", "apply", "cut", "hope"}  # `Encoding.solve` reads these in the solver's model


class _Waiting(NamedTuple):
    switch: int  # TRUE if it is required
    formula: Term
    state: int

    @property
    def degree(self) -> int:
        return _degree(self.formula)


class _NoGain(Exception):
    """What was put off is needed after all."""


def lazily_first(
    work: Callable[[LazyEncoding], T],
    problem: Problem,
    watch: Watch,
    required: Sequence[Term] | None = None,
) -> T:
    """If putting off does not pay, starts afresh: a plain formula is easier than a patched one."""
    if _may_put_off(problem):
        with suppress(_NoGain):
            return LazyEncoding(problem, watch, required, is_lazy=True).on_trial(work)
        watch.stop()
    return work(LazyEncoding(problem, watch, required, is_lazy=False))


class LazyEncoding(Encoding):
    def __init__(
        self, problem: Problem, watch: Watch, required: Sequence[Term] | None, *, is_lazy: bool
    ) -> None:
        super().__init__(problem, watch, required)
        self._has_put_off = False
        self._trial_end: int | None = None  # in the watch's conflicts
        self._waiting: list[_Waiting] = []
        self._switches: set[int] = set()
        self._required: list[int] = []
        self._stand_ins: dict[Matrix, StandIn] = {}  # inner ones first
        self._rounds_left = 1 + int(_ROUNDS_PER_ATOM * problem.atom_count)
        self._is_lazy = is_lazy
        if self._is_lazy:
            this = weakref.proxy(self)  # no cycle, so the circuit is freed with its encoding
            self.translator = _Substituting(
                problem, self.circuit, "closure", lambda _term, _state, edges: this._closure(edges)
            )
            self.algebra = self.translator.universe.algebra

    def on_trial(self, work: Callable[[LazyEncoding], T]) -> T:
        """Only this work may be given up. Later questions, such as Next's, are finished here."""
        self._trial_end = self.circuit.watch.conflicts + _TRIAL_CONFLICTS
        try:
            return work(self)
        finally:
            self._trial_end = None

    def goal(self, length: int) -> int:
        goal = super().goal(length)
        if self._is_lazy and goal != FALSE:  # a solution must settle a defined field's stand-ins
            for name, term in self.problem.meanings.items():
                for state in range(length) if term.flags & LOOPS else ():
                    self.matrix(name, state, length)
        return goal

    def switch(self, formula: Term, state: int, length: int) -> int:
        """An input to assume for the formula to hold, or else the constant that the formula is."""
        waits = self._is_costly(formula, state)
        literal: int = TRUE if waits else self.translator.value(formula, state, length)
        if literal in (TRUE, FALSE) and not waits:
            return literal
        self._switches.add(switch := self.circuit.input())
        self._waiting += [_Waiting(switch, formula, state)] * waits
        self.require(self.circuit.either(-switch, literal))
        return switch

    def require(self, *literals: int) -> None:
        self._required += (*self.translator.universe.axioms, *literals)
        super().require(*literals)

    def solve(
        self,
        assumptions: Sequence[int],
        conflicts: int | None = None,
        prefer: Sequence[int] = (),
        *,
        rival: Callable[[], Sequence[int]] | None = None,
        meanwhile: Callable[[], None] | None = None,
    ) -> SatAnswer:
        while True:
            self._has_put_off |= bool(self._waiting or self._stand_ins)
            if self._has_put_off and self._trial_end is not None:
                answer = self._solve_briefly(assumptions, self._trial_end, prefer)
            else:
                answer = super().solve(
                    assumptions, conflicts, prefer, rival=rival, meanwhile=meanwhile
                )
            if not (answer.outcome and (self._waiting or self._stand_ins)):
                return answer
            believed = set(answer.literals) - self._switches.difference(assumptions)
            actual = self._corrected(believed)
            if not (self._ties_closures(believed, actual, assumptions) or self._ties_rules(actual)):
                return SatAnswer(True, sorted(actual))
            prefer = ()  # the solver now mends its solution, and does not start afresh

    def _solve_briefly(self, goals: Sequence[int], end: int, prefer: Sequence[int]) -> SatAnswer:
        answer = super().solve(goals, max(1, end - self.circuit.watch.conflicts), prefer)
        if answer.outcome is None:
            raise _NoGain
        return answer

    def _require_each(self, formulas: Iterable[Term]) -> bool:
        is_costly = {formula: self._is_costly(formula, self._states) for formula in formulas}
        self._waiting += (_Waiting(TRUE, f, self._states) for f in is_costly if is_costly[f])
        return super()._require_each(f for f in is_costly if not is_costly[f])

    def _is_costly(self, formula: Term, state: int) -> bool:
        if not self._is_lazy or formula.on_lasso:
            return False
        terms = list(subterms([formula]))
        # What a simple rule fixes folds in the others. A field's bound seldom fixes anything.
        is_simple = not formula.flags & LOOPS and _degree(formula) < 3 and formula.op != "within"
        if is_simple or any(term.op == "choose" for term in terms):
            return False
        relations = [term.data for term in terms if term.op == "relation"]
        states = range(state, state + formula.ahead + 1)
        read = [self.translator.unknowns.matrix(r, at) for r in relations for at in states]
        has_symbols = any(map(self.translator.universe.has_symbols, read))
        return not has_symbols and any(map(_is_large, read))

    def _closure(self, edges: Matrix) -> Matrix:
        if edges not in self._stand_ins:
            is_listed = not self.translator.universe.has_symbols(edges)
            if not (self._rounds_left and is_listed and _is_large(edges)):
                return self.algebra.closure(edges)
            self._stand_ins[edges] = StandIn(self.algebra, edges)
        return self._stand_ins[edges].matrix

    def _corrected(self, believed: set[int]) -> set[int]:
        """The true inputs, once each stand-in is the closure that it stands for."""
        actual = believed.copy()
        for each in self._stand_ins.values():
            holds = self.circuit.valuation(actual)
            actual.difference_update(each.places)
            actual.update(each.true_inputs(holds))
        return actual

    def _ties_closures(self, believed: set[int], actual: set[int], goals: Sequence[int]) -> bool:
        """Returns whether the solution is owed to a wrong stand-in."""
        if not (changed := believed ^ actual):
            return False
        seemed, holds = self.circuit.valuation(believed), self.circuit.valuation(actual)
        first = min(changed)  # a gate reads only earlier ones
        pending = [abs(x) for x in (*self._required, *goals) if abs(x) >= first and not holds(x)]
        if not pending:
            return False
        wrong = set(pending)
        for gate in pending:  # grows on the way
            wires = set(map(abs, self.circuit.gates[gate][1:])) - wrong
            differing = [x for x in wires if x >= first and seemed(x) != holds(x)]
            wrong.update(differing)
            pending += differing
        self._rounds_left -= 1
        if not self._rounds_left and self._trial_end is not None:
            raise _NoGain
        for each in self._stand_ins.values():
            # These hold of every closure, so no corrected solution need be tested against them.
            lemmas = each.lemmas(wrong) if self._rounds_left else [each.definition()]
            self.solver.require(lemmas)
        if not self._rounds_left:
            self._stand_ins.clear()
        return True

    def _ties_rules(self, actual: set[int]) -> bool:
        """Returns whether the solution breaks a rule that was put off."""
        holds, scratch = self.circuit.valuation(actual), Circuit(self.circuit.watch)
        matrix = self.translator.unknowns.matrix
        value = cache(partial(fixed, self.algebra, holds=holds))
        known = _Substituting(
            self.problem, scratch, "relation", lambda term, state: value(matrix(term.data, state))
        )
        due = [each for each in self._waiting if holds(each.switch)]
        for degree in sorted({each.degree for each in due}):  # cheap rules may mend costly ones
            alike = (each for each in due if each.degree == degree)
            if broken := {e.formula for e in alike if known.value(e.formula, e.state) != TRUE}:
                for each in [each for each in self._waiting if each.formula in broken]:
                    self._tie(each)
                return True
        return False

    def _tie(self, rule: _Waiting) -> None:
        self._waiting.remove(rule)
        for literal in self.translator.in_parts(rule.formula, rule.state):
            self.require(self.circuit.either(-rule.switch, literal))
            if literal == FALSE:
                break


class _Substituting(Translator):
    """Terms with one operator get their value from a function of the term, state and operands."""

    def __init__(
        self, problem: Problem, circuit: Circuit, op: str, substitute: Callable[..., Matrix]
    ) -> None:
        super().__init__(problem, circuit)
        self._op, self._substitute = op, substitute

    def _fresh(self, term: Term) -> Value:
        if term.op != self._op:
            return super()._fresh(term)
        slots, substitute = self._slots, self._substitute
        return self._applied(lambda *a: substitute(term, slots[STATE], *a), term.args, term.free)


def _may_put_off(problem: Problem) -> bool:
    rules = (rule.formula for rule in problem.constraints)
    terms = list(subterms([*rules, *problem.meanings.values()]))
    columns = max([1, *(term.sort for term in terms)])
    is_small = problem.atom_count**columns < SWITCHES.many_left_out
    return not is_small and all(term.op not in _REFINED for term in terms)


def _is_large(matrix: Matrix) -> bool:
    return sum(x != TRUE for x in matrix.cells.values()) >= SWITCHES.many_left_out


def _degree(formula: Term) -> int:
    """The power of the number of atoms with which its circuit may grow."""
    return max(map(_own_degree, subterms([formula])))


def _own_degree(term: Term) -> int:
    sorts = [arg.sort for arg in term.args]
    own = max(sorts, default=0) + (term.op == "closure")
    if term.op == "join":
        own = sum(sorts) - 1 - any(arg.op == "variable" for arg in term.args)
    return own + (term.free >> FIRST_VARIABLE).bit_count()
