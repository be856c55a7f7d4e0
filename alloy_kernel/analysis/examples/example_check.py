"""The strategy for an example: search for an instance that has its tuples, or say why none has."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from alloy_kernel.analysis.examples.blame import Blame, blame
from alloy_kernel.analysis.examples.example_bounds import lower_example
from alloy_kernel.analysis.examples.example_reading import Example
from alloy_kernel.analysis.examples.example_scope import full_scope, scope_of
from alloy_kernel.analysis.examples.faults import Findings, find_faults
from alloy_kernel.diagnostics import EngineBug
from alloy_kernel.instances.confirm import confirm
from alloy_kernel.instances.trace import Trace, Unrolling
from alloy_kernel.logic.problem import Constraint, Problem
from alloy_kernel.logic.terms import OPEN, PARTIAL, subterms
from alloy_kernel.sat.encoding import Encoding
from alloy_kernel.sat.gates import FALSE
from alloy_kernel.sat.recursive_calls import TooDeep
from alloy_kernel.sat.solving.watch import Exhausted, TooLarge
from alloy_kernel.search.answer import Answer, Outcome
from alloy_kernel.search.decode import Solution, decode
from alloy_kernel.search.options import Options, Undecided
from alloy_kernel.search.shortest import find_shortest
from alloy_kernel.search.tour import Tour
from alloy_kernel.search.widths import Found, search_wider
from alloy_kernel.search.working import working
from alloy_kernel.semantics.typed import Scope


def check_example(example: Example, options: Options) -> Answer:
    """Of a refusal, the answer's `states` are its `Findings`."""
    if options.ints not in ("exact", "wrap"):
        raise ValueError(f'ints must be "exact" or "wrap", not {options.ints!r}')
    return _ExampleSearch(example, options).answer()


class _ExampleSearch:
    _encoding: Encoding  # the last that counts

    def __init__(self, example: Example, options: Options) -> None:
        self._example, self._options = example, options
        self._watch = options.started_watch(lambda: None)
        self._has_all_room = False
        self._unrolling: Unrolling | None = None

    def answer(self) -> Answer:
        trace = tour = findings = reason = None
        outcome: Outcome = "undecided"
        try:
            with working(self._example.command, self._watch):
                if solution := self._solve():
                    trace, tour = self._confirmed(solution), Tour(self._encoding, solution)
                else:
                    findings = self._findings()
                outcome = "sat" if solution else "unsat"
        except Undecided as error:
            reason = str(error)
        self._watch.mute()
        problem, seconds = self._encoding.problem, self._watch.seconds
        answer = Answer(problem.command, self._options, problem, outcome, reason, seconds, trace)
        return replace(answer, instances=tour, states=findings)

    def _solve(self) -> Solution | None:
        """Few atoms and narrow integers first: they nearly always settle it."""
        encoding, solution = self._attempt(scope_of(self._example, self._options.ints))
        closed = filter(_is_closed, encoding.problem.constraints)
        if solution or any(encoding.translator.value(rule.formula) == FALSE for rule in closed):
            return solution
        return self._solve_with_more_room()

    def _solve_with_more_room(self) -> Solution | None:
        example, solution = self._example, None
        scope, self._has_all_room = full_scope(example, self._options.ints), True
        if scope != self._encoding.problem.command.scope:
            _, solution = self._attempt(scope)
        cleared = self._encoding
        if solution is None and cleared.problem.may_widen:
            problem = _with_numbers(example, cleared.problem)
            wider = search_wider(problem, lambda *how: self._attempt(scope, *how), self._watch)
            self._encoding, solution = wider or (cleared, None)
        return solution

    def _attempt(self, scope: Scope, width: int = 0, conflicts: int | None = None) -> Found:
        self._watch.stop()  # an earlier encoding gives its processes back
        problem = lower_example(self._example, scope, self._options.ints, width, self._unrolling)
        encoding = self._encoding = Encoding(problem, self._watch)
        if (loop := self._example.loop) is not None:
            encoding.require(encoding.translator.lasso.loops(self._example.given.length)[loop])
        try:
            return encoding, find_shortest(encoding, conflicts)
        except TooDeep as error:
            self._unrolling = error.remedy(self._unrolling)
            if self._unrolling is None:
                raise
        return self._attempt(scope, width, conflicts)

    def _confirmed(self, solution: Solution) -> Trace:
        trace, example = decode(self._encoding, solution), self._example
        confirm(trace, self._encoding.problem.command, self._watch.check)
        for (relation, state), rows in example.given.values.items():
            if trace.states[state or 0][relation] != rows or example.loop not in (None, trace.loop):
                raise EngineBug(f"The instance found lacks the example's `{relation!r}`.")
        return trace

    def _findings(self) -> Findings:
        """The verdict stands, though its reasons may take too long."""
        with suppress(Exhausted, TooLarge):
            blamed, first = self._blame(), self._encoding
            is_sure = blamed and all(_is_closed(each.rule) for each in blamed.yieldings)
            if not (is_sure or self._has_all_room):  # no rule may be blamed for our small scope
                self._solve_with_more_room()
                blamed = blamed if self._encoding is first else self._blame()
            if blamed:
                return find_faults(blamed, self._encoding.problem, self._watch.check)
        return Findings([], is_complete=False)

    def _blame(self) -> Blame | None:
        self._watch.stop()
        scope, used = self._encoding.problem.command.scope, self._encoding.problem.scopes
        problem = lower_example(self._example, scope, used.ints, used.bitwidth, used.unrolling)
        return blame(self._example, problem, self._watch)


def _is_closed(rule: Constraint) -> bool:
    """Whether it reads only what is given, so that no larger scope can change its truth."""
    if rule.formula.free or rule.formula.flags & (OPEN | PARTIAL):
        return False
    terms = subterms([rule.formula])
    return all(term.data.given if term.op == "relation" else term.op != "strings" for term in terms)


def _with_numbers(example: Example, problem: Problem) -> Problem:
    """The estimate of a bit width reads only formulas, so the greatest numbers get one each."""
    build = problem.build

    def rules() -> Iterator[Constraint]:
        for (declared, _), rows in example.given.values.items():
            for at, column in enumerate(zip(*rows, strict=True)):
                if numbers := [atom for atom in column if isinstance(atom, int)]:
                    greatest = build.make("atom", 1, build.number(max(numbers, key=abs)))
                    formula = build.subset(greatest, build.column(problem.meanings[declared], at))
                    yield Constraint("command", problem.command, declared.span, formula)

    return replace(problem, constraints=[*problem.constraints, *rules()])
