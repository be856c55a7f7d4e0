"""The strategy for an example: search for an instance that has its tuples, or say why none has."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from alloy_kernel.analysis.examples.blame import Blame, blame
from alloy_kernel.analysis.examples.example_bounds import lower_example
from alloy_kernel.analysis.examples.example_reading import Example
from alloy_kernel.analysis.examples.example_scope import (
    Setting,
    first_setting,
    full_setting,
    larger_settings,
    open_orders,
    with_orders_of,
)
from alloy_kernel.analysis.examples.faults import Findings, find_faults
from alloy_kernel.analysis.examples.lazy_encoding import lazily_first
from alloy_kernel.diagnostics import AlloyError, EngineBug
from alloy_kernel.instances.confirm import confirm
from alloy_kernel.instances.trace import Ints, Trace, Unrolling
from alloy_kernel.logic.problem import Constraint, Problem
from alloy_kernel.logic.room import needed_room
from alloy_kernel.logic.scopes import DEFAULT_BITWIDTH, WIDEST
from alloy_kernel.logic.terms import OPEN, PARTIAL
from alloy_kernel.sat.encoding import Encoding
from alloy_kernel.sat.gates import FALSE
from alloy_kernel.sat.recursive_calls import TooDeep
from alloy_kernel.sat.solving.watch import Exhausted, OutOfEffort, TooLarge
from alloy_kernel.search.answer import Answer, Outcome
from alloy_kernel.search.decode import Solution, decode
from alloy_kernel.search.options import Options, Undecided
from alloy_kernel.search.rewriting import ranges_over_integers
from alloy_kernel.search.shortest import find_shortest
from alloy_kernel.search.tour import Tour
from alloy_kernel.search.widths import GLANCE, GLANCE_WORK, Found, search_wider
from alloy_kernel.search.working import working
from alloy_kernel.semantics.typed import Scope

_GROWING = ("strings", "indices", "integers", "int_next")
_SETTLING_WORK = 20 * GLANCE_WORK
# A larger scope of our choosing may be past a limit, which is no fault of the example.
_GIVING_UP = (OutOfEffort, TooLarge, AlloyError)


def check_example(example: Example, options: Options) -> Answer:
    """Of a refusal, the answer's `states` are its `Findings`."""
    if options.ints not in ("exact", "wrap"):
        raise ValueError(f'ints must be "exact" or "wrap", not {options.ints!r}')
    return _ExampleSearch(example, options).answer()


def settled_scope(example: Example, ints: Ints) -> Scope:
    """One in which a plain command has the example's verdict, if a fixed effort finds that."""
    return _ExampleSearch(example, Options(ints)).settled_scope()


class _ExampleSearch:
    _encoding: Encoding  # the last that counts
    _setting: Setting  # of that encoding

    def __init__(self, example: Example, options: Options) -> None:
        self._example, self._options = example, options
        self._watch = options.started_watch(lambda: None)
        self._has_all_room = False
        is_open = options.ints == "exact" and example.command.scope.bitwidth is None
        self._feels_width = is_open and ranges_over_integers(example.module)
        self._least_width = 0
        self._narrow_width: int | None = None  # at which it is allowed, though not at a wider one
        self._unrolling: Unrolling | None = None

    def answer(self) -> Answer:
        trace = tour = findings = reason = None
        outcome: Outcome = "undecided"
        try:
            with working(self._example.command, self._watch):
                if solution := self._solve():
                    trace, tour = self._confirmed(solution), Tour(self._encoding, solution)
                else:
                    findings = self._findings()._replace(narrow_width=self._narrow_width)
                outcome = "sat" if solution else "unsat"
        except Undecided as error:
            reason = str(error)
        self._watch.mute()
        problem, seconds = self._encoding.problem, self._watch.seconds
        answer = Answer(problem.command, self._options, problem, outcome, reason, seconds, trace)
        return replace(answer, instances=tour, states=findings)

    def settled_scope(self) -> Scope:
        """It states the bit width too, since the Alloy Analyzer would wrap larger numbers."""
        example, ints = self._example, self._options.ints
        scope = full_setting(example, ints).scope
        width = 0
        with suppress(Undecided, AlloyError), working(example.command, self._watch):
            width = lower_example(example, scope, ints).scopes.bitwidth
            with self._watch.limited(_SETTLING_WORK):
                solution = self._solve()
            if solution:
                width = self._encoding.problem.scopes.bitwidth
            if solution and self._has_all_room:
                trace = decode(self._encoding, solution)
                scope = with_orders_of(example, self._setting.scope, trace)
        width = max(width, self._least_width)
        return scope if width in (0, DEFAULT_BITWIDTH) else replace(scope, bitwidth=width)

    def _solve(self) -> Solution | None:
        """No example is allowed only because the integers that we chose are few."""
        solution, problem = self._find(), self._encoding.problem
        if not (solution and self._feels_width):
            return solution
        width = problem.scopes.bitwidth
        needed = max(width + 1, needed_room(_with_numbers(self._example, problem)).width)
        self._least_width, self._has_all_room = min(needed, WIDEST), False
        try:
            solution = self._find()
        except TooLarge:
            raise Exhausted(
                f"It is allowed with `{width} Int`, but a rule ranges over the integers, which may "
                f"need {needed} bits, and that is too many to list.\n"
                f"For a verdict, write `%%example for {width} Int`."
            ) from None
        self._narrow_width = None if solution else width
        return solution

    def _find(self) -> Solution | None:
        """Few atoms and narrow integers first: they nearly always settle it."""
        _, solution = self._attempt(first_setting(self._example, self._options.ints))
        if solution or self._is_refused_in_any_scope():
            return solution
        return self._solve_with_more_room() or self._glance_at_larger_scopes()

    def _is_refused_in_any_scope(self) -> bool:
        closed = filter(self._is_closed, self._encoding.problem.constraints)
        return any(self._encoding.translator.value(rule.formula) == FALSE for rule in closed)

    def _is_closed(self, rule: Constraint) -> bool:
        """The atoms of an exact signature, and `max`, are constants too, but of our choosing."""
        is_ours = self._feels_width or open_orders(self._setting.example)
        return not is_ours and _reads_only_given(rule)

    def _solve_with_more_room(self) -> Solution | None:
        example, solution = self._example, None
        setting, self._has_all_room = full_setting(example, self._options.ints), True
        if setting != self._setting:
            _, solution = self._attempt(setting)
        cleared = self._encoding
        if solution is None and cleared.problem.may_widen:
            problem = _with_numbers(example, cleared.problem)
            wider = search_wider(problem, partial(self._attempt, setting), self._watch)
            self._encoding, solution = wider or (cleared, None)
        return solution

    def _glance_at_larger_scopes(self) -> Solution | None:
        cleared = self._encoding, self._setting
        width = self._encoding.problem.scopes.bitwidth
        for series in larger_settings(self._example, self._options.ints):
            with suppress(*_GIVING_UP):
                for setting in series:
                    with self._watch.limited(GLANCE_WORK):
                        if solution := self._attempt(setting, width, GLANCE)[1]:
                            return solution
                        if self._is_refused_in_any_scope():
                            break
        self._encoding, self._setting = cleared
        return None

    def _attempt(self, setting: Setting, width: int = 0, conflicts: int | None = None) -> Found:
        self._watch.stop()  # an earlier encoding gives its processes back
        width, ints = max(width, self._least_width), self._options.ints
        problem = lower_example(*setting, ints, width, self._unrolling)

        def search(encoding: Encoding) -> Found:
            self._encoding, self._setting = encoding, setting
            if (loop := self._example.loop) is not None:
                encoding.require(encoding.translator.lasso.loops(self._example.given.length)[loop])
            return encoding, find_shortest(encoding, conflicts)

        try:
            return lazily_first(search, problem, self._watch)
        except TooDeep as error:
            self._unrolling = error.remedy(self._unrolling)
            if self._unrolling is None:
                raise
        return self._attempt(setting, width, conflicts)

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
            blamed, first = self._blame(self._setting), self._encoding
            if not (self._is_sure(blamed) or self._has_all_room):
                self._solve_with_more_room()  # no rule may be blamed for our small scope
                blamed = blamed if self._encoding is first else self._blame(self._setting)
            if blamed:
                may_lengthen = not all(each.is_constant for each in blamed.yieldings)
                larger = larger_settings(self._example, self._options.ints, may_lengthen)
                blamed = self._least_blame(blamed, larger)
                found = find_faults(blamed, self._encoding.problem, self._watch.check)
                return found._replace(may_lack_room=bool(larger) and not self._is_sure(blamed))
        larger = larger_settings(self._example, self._options.ints)
        return Findings([], is_complete=False, may_lack_room=bool(larger))

    def _is_sure(self, blamed: Blame | None) -> bool:
        return bool(blamed and all(self._is_closed(each.rule) for each in blamed.yieldings))

    def _least_blame(self, blamed: Blame, larger: list[list[Setting]]) -> Blame:
        """Of several rules that gave way, some may hold in a larger scope."""
        for series in larger:
            with suppress(*_GIVING_UP):
                for setting in series:
                    if blamed.rule_count <= 1 or self._is_sure(blamed):
                        break
                    with self._watch.limited(GLANCE_WORK):
                        other = self._blame(setting)
                    if other and other.is_complete and 0 < other.rule_count < blamed.rule_count:
                        problem = self._lowered_like_last(setting)
                        self._encoding, self._setting = Encoding(problem, self._watch), setting
                        blamed = other
        return blamed

    def _blame(self, setting: Setting) -> Blame | None:
        self._watch.stop()
        return blame(self._example, self._lowered_like_last(setting), self._watch)

    def _lowered_like_last(self, setting: Setting) -> Problem:
        used = self._encoding.problem.scopes
        return lower_example(*setting, used.ints, used.bitwidth, used.unrolling)


def _reads_only_given(rule: Constraint) -> bool:
    """If so, no larger scope can change its truth."""
    if rule.formula.free or rule.formula.flags & PARTIAL:
        return False
    pending, seen = [rule.formula], set()
    while pending:
        if (term := pending.pop()) in seen:
            continue
        seen.add(term)
        if term.op in _GROWING or (term.op == "relation" and not term.data.given):
            return False
        # In `iden & ^r`, the atoms that `r` lacks play no part.
        others = [each for each in term.args if each.op != "identity" or not each.flags & OPEN]
        pending += (term.op == "intersection" and others) or term.args
    return True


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
