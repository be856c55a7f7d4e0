"""Searches for one state, or for two with a step between them, that need lie on no trace."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from alloy_kernel.diagnostics import EngineBug, Span
from alloy_kernel.instances.confirm import broken_declarations, rules_of
from alloy_kernel.instances.evaluator import Evaluator
from alloy_kernel.instances.trace import Ints, Trace
from alloy_kernel.logic.lower import lower
from alloy_kernel.logic.problem import AsSystem, Constraint, Problem
from alloy_kernel.logic.terms import conjuncts
from alloy_kernel.sat.encoding import Encoding
from alloy_kernel.sat.recursive_calls import deep_enough
from alloy_kernel.sat.solving.watch import Watch
from alloy_kernel.search.decode import decode
from alloy_kernel.search.rewriting import conjunction, negation
from alloy_kernel.search.shortest import find_shortest
from alloy_kernel.search.shrink import shrink
from alloy_kernel.search.widths import Found, search_wider
from alloy_kernel.search.working import working
from alloy_kernel.semantics.typed import Claim, Command, Expr
from alloy_kernel.systems.fact_kinds import sorted_facts
from alloy_kernel.systems.reachability import Machine, misread
from alloy_kernel.systems.transitions import reads_one_state, reads_two_states, system_of


class Pairs:
    """Its searches raise `Undecided` past a limit. `problem` has the widest integers used."""

    def __init__(self, machine: Machine, invariant: list[Claim], ints: Ints, watch: Watch) -> None:
        self._machine, self._ints, self._watch = machine, ints, watch
        self._facts = [f.claim for each in machine.module.facts for f in sorted_facts(each.body)]
        self._rules = [f for rule in rules_of(machine.module) for f in sorted_facts(rule.formula)]
        asked = [machine.init, machine.step, *invariant]
        # All the cells share the strings of the whole request, and its least width.
        with working(machine.command, watch):
            module = replace(machine.module, facts=[*self._facts, *asked])
            command = self._command(self._false, 2)
            self.problem = lower(module, command, ints, as_system=AsSystem())
        self._least = self.problem.scopes
        _require_readable(self.problem, machine, invariant)
        rules = [rule for rule in self.problem.constraints if rule.owner not in asked]
        system = system_of(self.problem, rules)
        self.unused_facts = _spans([rule for rule, _ in system.left_out])
        self.step_facts = _spans([r for r in rules if system_of(self.problem, [r]).step])

    @property
    def _false(self) -> Expr:
        return negation(conjunction(self._machine.span, []))

    def exists(self, assumed: Sequence[Expr], states: int, is_initial: bool = False) -> bool:
        with working(self._machine.command, self._watch):
            return self._search(assumed, self._false, states, is_initial)[1] is not None

    def breaking(self, assumed: Sequence[Expr], claim: Expr, states: int) -> Trace | None:
        """A small, confirmed trace in which the claim is not true. One state is an initial one."""
        with working(self._machine.command, self._watch):
            encoding, solution = self._search(assumed, claim, states, is_initial=states == 1)
            if solution is None:
                return None
            found = decode(encoding, shrink(encoding, solution))
            trace = replace(found, module=self._machine.module, loop=states - 1)
            for broken in self._violations(trace, assumed, claim):
                raise EngineBug(f"The counterexample to induction breaks {broken}.")
            return trace

    def _command(self, claim: Expr, states: int) -> Command:
        scope = replace(self._machine.scope, min_steps=states, max_steps=states)
        return Command("check$1", "check", self._machine.span, claim, scope)

    def _search(self, assumed: Sequence[Expr], claim: Expr, states: int, is_initial: bool) -> Found:
        own = [Claim(None, each.span, each) for each in assumed]
        module = replace(self._machine.module, facts=[*self._facts, *own])
        command = self._command(claim, states)

        def attempt(width: int, conflicts: int | None) -> Found:
            whole = lower(module, command, self._ints, width, self._least, as_system=AsSystem())
            return deep_enough(partial(solved, conflicts), whole)

        def solved(conflicts: int | None, whole: Problem) -> Found:
            self._watch.stop()  # an earlier encoding gives its processes back
            self._watch.check()
            rules = _assumed(whole, {command, *own}, is_initial, has_step=states == 2)
            encoding = Encoding(replace(whole, constraints=list(rules)), self._watch, pins=True)
            return encoding, find_shortest(encoding, conflicts)

        found = attempt(self._least.bitwidth, None)
        if found[1] is None and found[0].problem.may_widen:
            found = search_wider(found[0].problem, attempt, self._watch) or found
        if found[0].problem.scopes.bitwidth > self.problem.scopes.bitwidth:
            self.problem = found[0].problem
        return found

    def _violations(self, trace: Trace, assumed: Sequence[Expr], claim: Expr) -> Iterator[str]:
        yield from broken_declarations(trace)
        evaluator, states = Evaluator(trace, most_integers=1 << 24), len(trace.states)
        evaluator.world.tick = self._watch.check
        positions = {
            "static": 1,
            "first state": states == 1,
            "every state": states,
            "every step": states - 1,
            "other": 0,
        }
        required = [(f.formula, at) for f in self._rules for at in range(positions[f.kind])]
        for formula, position in [*required, *((each, 0) for each in assumed)]:
            # Unknown is no fault: the evaluator cannot try every set, or every wide integer.
            if evaluator.value(formula, position=position) is False:
                yield str(formula.span)
        if evaluator.value(claim) is True:
            yield f"nothing, not even {claim.span}"


def _assumed(
    problem: Problem, asked: set[Claim | Command], is_initial: bool, has_step: bool
) -> Iterator[Constraint]:
    """The question, and what the model says of every state and of the one step, if there is one."""
    for rule in problem.constraints:
        if rule.owner in asked:
            yield rule
            continue
        system = system_of(problem, [rule])
        kept = [*system.static, *map(problem.build.always, system.invariant)]
        kept += system.initial if is_initial else []
        kept += system.step if has_step else []
        yield from (replace(rule, formula=formula) for formula in kept)


def _require_readable(problem: Problem, machine: Machine, invariant: list[Claim]) -> None:
    for rule in problem.constraints:
        parts = conjuncts([rule.formula])
        if rule.owner is machine.step and not all(map(reads_two_states, parts)):
            message = "The step must read only a state and the next"
            raise misread(machine.step, message, "but `after`")
        if rule.owner in (machine.init, *invariant) and not all(map(reads_one_state, parts)):
            assert isinstance(rule.owner, Claim)
            subject = "The initial condition" if rule.owner is machine.init else "An invariant"
            raise misread(rule.owner, f"{subject} must read one state")


def _spans(rules: list[Constraint]) -> list[Span]:
    return list(dict.fromkeys(rule.span for rule in rules))
