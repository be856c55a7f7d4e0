"""Whether the state that a counterexample to induction starts from is reachable."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace

from alloy_kernel.diagnostics import AlloyError
from alloy_kernel.instances.shape import shape_of
from alloy_kernel.instances.trace import State, Trace
from alloy_kernel.search.answer import Outcome
from alloy_kernel.search.options import Effort, Options, Undecided
from alloy_kernel.search.rewriting import conjunction
from alloy_kernel.semantics import typed
from alloy_kernel.semantics.typed import FORMULA, Command
from alloy_kernel.systems.fact_kinds import Fact, is_temporal, sorted_facts
from alloy_kernel.systems.induction.state_formula import name_of, occurrence, stored_relations
from alloy_kernel.systems.induction.table import Reach
from alloy_kernel.systems.reachability import Machine
from alloy_kernel.systems.strategy import solve

EFFORT = Effort(conflicts=5_000, work=1_000_000)


class Origins:
    """A trace may stay in any state, so that a path that ends in a deadlock counts too."""

    def __init__(self, machine: Machine, options_left: Callable[[], Options]) -> None:
        """`options_left` has the time that is left, and raises `Undecided` if there is none."""
        self._machine, self._options_left = machine, options_left
        module, span = machine.module, machine.span
        names = [name_of(each, span) for each in stored_relations(module) if each.is_var]
        same = (
            typed.Binary(span, FORMULA, "=", typed.Unary(span, name.type, "'", name), name)
            for name in names
        )
        self._stay = conjunction(span, list(same))
        facts = [self._or_stay(f) for each in module.facts for f in sorted_facts(each.body)]
        self._of_paths = [fact for fact in facts if fact.kind != "other"]
        self._of_traces = [fact for fact in facts if fact.kind == "other"]
        # A rule in a signature cannot be rewritten, and may forbid staying.
        fixed = [each.bound for each in module.fields] + [f for s in module.sigs for f in s.facts]
        self._may_stay = not any(map(is_temporal, fixed))

    def reach(self, pair: Trace) -> tuple[Reach, int | None]:
        """The answer, and the steps of a path if there is one."""
        if len(pair.states) == 1 and not self._of_traces and self._may_stay:
            return "reachable", 0
        outcome, steps = self._ask(pair, pair.states[:1], self._of_paths)
        if outcome == "unsat" and self._may_stay:
            return "unreachable", None
        if outcome == "sat" and (self._of_traces or not self._may_stay):
            # A fact such as fairness may forbid the path, or the step that breaks the invariant.
            outcome, steps = self._ask(pair, pair.states, [*self._of_paths, *self._of_traces])
        return ("reachable", steps) if outcome == "sat" else ("not known", None)

    def _or_stay(self, fact: Fact) -> Fact:
        if fact.kind != "every step":
            return fact
        either = typed.Nary(fact.formula.span, FORMULA, "or", (fact.formula, self._stay))
        return fact._replace(formula=either)

    def _ask(
        self, pair: Trace, states: Sequence[State], facts: list[Fact]
    ) -> tuple[Outcome, int | None]:
        machine, span = self._machine, self._machine.span
        steps = self._or_stay(Fact("every step", machine.step.body)).claim.body
        goal = occurrence(machine.module, span, states)
        formula = conjunction(span, [machine.init.body, steps, goal])
        scope = replace(machine.scope, min_steps=1, unbounded_steps=True)
        module = replace(machine.module, facts=[fact.claim for fact in facts])
        try:
            options = replace(self._options_left(), effort=EFFORT)
            command = Command("run$1", "run", span, formula, scope)
            answer = solve(module, command, options, like=pair.scopes)
        except (AlloyError, Undecided):
            return "undecided", None
        if answer.trace is None:
            return answer.outcome, None
        return "sat", _first_place(answer.trace, states)


def _first_place(trace: Trace, states: Sequence[State]) -> int:
    """Where the states occur in a row, under any names."""
    unrolled = trace.states + trace.states[trace.loop :] * len(states)

    def shape(own: Sequence[State]) -> Hashable:
        return shape_of(replace(trace, states=tuple(own), loop=len(own) - 1))

    wanted, places = shape(states), range(len(trace.states))
    return next(at for at in places if shape(unrolled[at : at + len(states)]) == wanted)
