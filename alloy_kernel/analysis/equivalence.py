"""Whether two predicates allow the same instances: in a stated scope, and then in larger ones."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from alloy_kernel.analysis.inquiry import WORK_TO_ASK
from alloy_kernel.analysis.larger_scopes import MOST_GROWTH, grown
from alloy_kernel.diagnostics import AlloyError, Span
from alloy_kernel.logic.scopes import WIDEST
from alloy_kernel.search.answer import Answer
from alloy_kernel.search.options import Effort, Options, Undecided
from alloy_kernel.search.rewriting import conjunction, negation
from alloy_kernel.search.tour import Tour
from alloy_kernel.semantics import typed
from alloy_kernel.semantics.typed import FORMULA, Command, Expr, Function, Module, Scope, nodes_of
from alloy_kernel.systems.strategy import solve
from alloy_kernel.systems.subjects import some_of, subjects

Flaw = Literal["facts", "parameters", "empty"]

_TO_CONFIRM = Effort(conflicts=5_000, work=100_000)  # the work is for all larger scopes together
_WORK_TO_GIVE_UP = 10_000  # what a question's conflicts are worth, if they all get used
_GROWTHS = (1, 2, 3)


class Differences(NamedTuple):
    allowed: Answer  # for what the answer wrongly allows
    refused: Answer
    stated: Answer  # one in the stated scope
    larger: Answer | None = None  # one in the largest scope past it that was settled


@dataclass(frozen=True)
class Reference:
    module: Module
    predicate: Function
    run: Command  # gives the scope

    def flaw(self, options: Options) -> Flaw | None:
        """Why there is nothing in the scope to compare an answer on. May raise `Undecided`."""
        span, closed = self.run.span, self._for_some_arguments(self.predicate.body)
        anything = occupied = conjunction(span, [])
        # Always true. It brings in the reference's strings and steps, as a comparison does.
        mention = typed.Nary(span, FORMULA, "or", (closed, anything))

        def is_possible(formula: Expr) -> bool:
            sought = conjunction(span, [formula, mention])
            search = self._search(sought, self.run.scope, span, options)
            if search.outcome == "undecided":
                raise Undecided(search.reason)
            return search.outcome == "sat"

        if sigs := subjects(closed):
            occupied = some_of(sigs, span)
            if any(sig.is_var for sig in sigs):
                occupied = typed.Unary(span, FORMULA, "eventually", occupied)
        if is_possible(self._for_some_arguments(occupied)):
            return None
        if not is_possible(anything):
            return "facts"
        return "empty" if is_possible(self._for_some_arguments(anything)) else "parameters"

    def compare(self, answer: Function, span: Span, options: Options) -> Differences:
        """The answer has the reference's parameters. A limit that is passed is told at `span`."""
        given = self._called(answer, span)
        allowed, refused = self._both_ways(given, self.run.scope, options)
        found = Differences(allowed, refused, allowed)
        if allowed.outcome == refused.outcome == "unsat":
            return self._confirmed(found, given, options)
        return found

    def is_trivial(self, answer: Function, span: Span, options: Options) -> bool:
        """Whether the answer allows everything in the scope, or nothing. May raise `Undecided`."""
        given = self._called(answer, span)
        for formula in (given, negation(given)):
            search = self._search(self._for_some_arguments(formula), self.run.scope, span, options)
            if search.outcome == "undecided":
                raise Undecided(search.reason)
            if search.outcome == "unsat":
                return True
        return False

    def _called(self, answer: Function, span: Span) -> Expr:
        names = (typed.Name(each.span, each.type, each) for each in self.predicate.variables)
        return typed.Call(span, FORMULA, answer, tuple(names))

    def _confirmed(self, found: Differences, given: Expr, options: Options) -> Differences:
        """No clock runs here, so that a busy machine gives the mark that an idle one does."""
        left = _TO_CONFIRM.work
        for more in self._growths(found.stated, given):
            limited = replace(options, timeout=None, effort=_TO_CONFIRM._replace(work=left // 2))
            try:
                searches = self._grown_by(more, found.stated, given, limited)
            except AlloyError:  # the scope is past a limit of the engine
                break
            faults = [self._unlimited(s, options) if s.outcome == "sat" else None for s in searches]
            if any(faults):
                allowed, refused = faults[0] or found.allowed, faults[1] or found.refused
                return Differences(allowed, refused, found.stated, faults[0] or faults[1])
            # One hard scope is no reason to stop: a fault further on may be easy to find.
            hard = sum(each.outcome == "undecided" for each in searches)
            if not hard:
                found = found._replace(larger=searches[0])
            left -= hard * _WORK_TO_GIVE_UP
            left -= sum(each.work + WORK_TO_ASK for each in searches)
            if left <= 0:
                break
        return found

    def _growths(self, stated: Answer, given: Expr) -> list[int]:
        """A little, and then enough to reach and to pass each number in the formulas."""
        nodes = nodes_of([given, self.predicate.body])
        numbers = {node.value for node in nodes if isinstance(node, typed.Number)}
        limits = {limit for sig, limit in stated.scopes.limits.items() if sig.multiplicity != "one"}
        gaps = {number + past - limit for number in numbers for limit in limits for past in (0, 1)}
        return sorted({*_GROWTHS, *(gap for gap in gaps if 0 < gap <= MOST_GROWTH)})

    def _grown_by(
        self, more: int, stated: Answer, given: Expr, options: Options
    ) -> tuple[Answer, Answer]:
        """What is exact stays so. The integers grow too, since more atoms must be counted."""
        scope = grown(self.run.scope, stated.scopes, more, exact_too=False)
        wider = min(stated.scopes.bitwidth + more.bit_length(), WIDEST)
        if scope.bitwidth:
            return self._both_ways(given, replace(scope, bitwidth=wider), options)
        searches = self._both_ways(given, scope, options)
        faults = (each for each in searches if each.outcome == "sat" and each.problem.may_widen)
        if any(each.scopes.bitwidth < wider for each in faults):
            # An unstated width is our choice, so no fault may be owed to it.
            return self._both_ways(given, replace(scope, bitwidth=wider), options)
        return searches

    def _unlimited(self, search: Answer, options: Options) -> Answer:
        """The same verdict, free of the effort: showing an instance and the next takes more."""
        assert isinstance(search.instances, Tour)
        return replace(search, options=options, instances=search.instances.afresh(options))

    def _both_ways(self, given: Expr, scope: Scope, options: Options) -> tuple[Answer, Answer]:
        """Searches for what the answer wrongly allows, and for what it wrongly refuses."""
        span, wanted = given.span, self.predicate.body

        def search(*parts: Expr) -> Answer:
            sought = self._for_some_arguments(conjunction(span, parts))
            return self._search(sought, scope, span, options)

        allowed, refused = search(given, negation(wanted)), search(wanted, negation(given))
        if refused.outcome == "unsat" and refused.problem.operators:
            # Where an answer divides by zero it is not false, but as a fact it would allow nothing.
            refused = search(wanted, negation(typed.Unary(span, FORMULA, "surely", given)))
        return allowed, refused

    def _for_some_arguments(self, formula: Expr) -> Expr:
        parameters = self.predicate.parameters
        if not parameters:
            return formula
        return typed.Quantified(formula.span, FORMULA, "some", parameters, formula)

    def _search(self, sought: Expr, scope: Scope, span: Span, options: Options) -> Answer:
        # As a counterexample, an instance is shown with nothing in it that could go.
        name = self.predicate.name
        check = Command(name, "check", span, negation(sought), scope, is_search=True)
        return solve(self.module, check, options)
