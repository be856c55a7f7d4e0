"""What a model asks of a finite path: of its first state, each state, each step and the whole."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from alloy_kernel.diagnostics import AlloyError
from alloy_kernel.instances.confirm import rules_of
from alloy_kernel.search.rewriting import conjunction, negation
from alloy_kernel.semantics import typed
from alloy_kernel.semantics.typed import FORMULA, Claim, Expr, Module, Var, unwrapped
from alloy_kernel.systems.actions import machine_actions
from alloy_kernel.systems.fact_kinds import is_temporal, sorted_facts, states_ahead
from alloy_kernel.systems.replay.events import Invocation
from alloy_kernel.systems.replay.narrowing import narrowed

if TYPE_CHECKING:
    from alloy_kernel.systems.reachability import Machine

_LOOK_BACK = "Look back from the later state, with `before` or `once`."


class StepRule(NamedTuple):
    formula: Expr
    arguments: tuple[Var, ...]  # free in it


class PathRules:
    """Any of them may read earlier states. Only the `far` ones read more than the next."""

    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.module = module = machine.module
        self.invariants = [replace(goal, body=_invariant(goal.body)) for goal in machine.goals]
        self.initial: list[Expr] = []
        self.lasting: list[Expr] = []
        self.declared: list[Expr] = []  # lasting too, and lowered with the declarations
        self.far: list[Expr] = []
        steps: list[Expr] = []
        facts = {each.body for each in module.facts}
        for rule in rules_of(module):
            for kind, formula in sorted_facts(rule.formula, with_past=True):
                is_declared = rule.formula not in facts and not is_temporal(formula)
                by_kind = {"every state": self.lasting, "every step": steps, "other": self.far}
                (self.declared if is_declared else by_kind.get(kind, self.initial)).append(formula)
        step = machine.step
        if step.name is not None:
            _require_reach(machine.init, 0, "The initial condition")
            _require_reach(step, 1, "The step")
            others = [each for each in steps if not _calls(each, step.body)]
            step = step if machine_actions(module, step) else _as_call(module, step)
            steps = [step.body, *others]
            self.initial.append(machine.init.body)
        for invariant in self.invariants:
            _require_reach(invariant, 0, "An invariant", _LOOK_BACK)
        self.actions = machine_actions(module, step)
        self.binders = {decls for each in self.actions for decls in _binders(each.taken)}
        self._step = conjunction(step.span, steps)
        self._steps = {Invocation(): StepRule(self._step, ())}

    def step(self, invocation: Invocation) -> StepRule:
        if invocation not in self._steps:
            calls = [
                call
                for call in dict.fromkeys(each.call for each in self.actions)
                if call.function.name == invocation.name
                if {each.name for each in call.function.variables}.issuperset(invocation.parameters)
            ]
            declared = {each.name: each for each in calls[0].function.variables}
            arguments = {name: replace(declared[name]) for name in invocation.parameters}
            alike = [
                call
                for call in calls
                if all(
                    each.type.arity == arguments.get(each.name, each).type.arity
                    for each in call.function.variables
                )
            ]
            formula = narrowed(self._step, alike, arguments)
            self._steps[invocation] = StepRule(formula, tuple(arguments.values()))
        return self._steps[invocation]

    @property
    def formulas(self) -> list[Expr]:
        own = [each.body for each in self.invariants]
        return [*self.initial, *self.lasting, *self.declared, *self.far, self._step, *own]


def _binders(taken: Expr) -> Iterator[tuple[typed.Decl, ...]]:
    """Of the quantifiers on the way to an action's call."""
    while not isinstance(taken, typed.Call):
        if isinstance(taken, typed.Quantified):
            yield taken.decls
        taken = typed.children(taken)[-1]


def _invariant(violation: Expr) -> Expr:
    """What is to hold in each state. Of an assertion `always P`, that is `P`."""
    asserted = _asserted(violation)
    facts = list(sorted_facts(asserted, with_past=True))
    if states_ahead(asserted) > 0 and all(each.kind == "every state" for each in facts):
        parts = [each.formula for each in facts]
        return parts[0] if len(parts) == 1 else conjunction(asserted.span, parts)
    return asserted


def _asserted(violation: Expr) -> Expr:
    is_negated = isinstance(violation, typed.Unary) and violation.op == "not"
    return typed.children(violation)[0] if is_negated else negation(violation)


def _require_reach(
    claim: Claim, most: int, subject: str, fix: str = "Say the rest in a fact."
) -> None:
    if states_ahead(claim.body) > most:
        limit = "the next state" if most else "its own state"
        message = f"{subject} can read no further than {limit}, and `{claim.span.text}` does."
        raise AlloyError.at("states", claim.span, message, fix)


def _calls(fact: Expr, body: Expr) -> bool:
    """Whether a fact only restates the step."""
    return isinstance(fact, typed.Call) and unwrapped(fact.function.body) is unwrapped(body)


def _as_call(module: Module, step: Claim) -> Claim:
    """A step that chooses among no predicates is itself the one action."""
    body = step.body
    for function in module.functions:
        names = tuple(typed.Name(each.span, each.type, each) for each in function.variables)
        call = typed.Call(step.span, FORMULA, function, names)
        if not names and unwrapped(function.body) is unwrapped(body):
            return replace(step, body=call)
        if names and isinstance(body, typed.Quantified) and body.decls is function.parameters:
            return replace(step, body=replace(body, body=call))
    return step
