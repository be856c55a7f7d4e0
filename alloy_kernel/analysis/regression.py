"""A counterexample as the calls that lead to its fault, which the code must not follow."""

from collections.abc import Iterator
from dataclasses import replace

from alloy_kernel.analysis.why import Reason, explain_formula
from alloy_kernel.diagnostics import AlloyError
from alloy_kernel.instances.evaluation.compiler import may_vary
from alloy_kernel.instances.evaluator import Evaluator
from alloy_kernel.instances.trace import Trace
from alloy_kernel.search.answer import Answer
from alloy_kernel.semantics import typed
from alloy_kernel.semantics.resolve import find_command
from alloy_kernel.semantics.typecheck.wording import excerpt
from alloy_kernel.semantics.typed import Command, Module
from alloy_kernel.systems.fact_kinds import is_temporal, reads_one_step
from alloy_kernel.systems.reachability import Machine
from alloy_kernel.systems.strategy import solve
from alloy_kernel.systems.testgen.action_parts import var_relations
from alloy_kernel.systems.testgen.call_graph import (
    Arrival,
    CallGraph,
    Offer,
    Regression,
    StaticPart,
    SuitePlan,
)
from alloy_kernel.systems.testgen.renaming import Namer, renamed_state
from alloy_kernel.systems.testgen.step_calls import OTHER_STEP, StepCalls


def find_check(module: Module, wanted: int | str | Command) -> Command:
    """As `find_command`, but an assertion that no command checks will do too."""
    if isinstance(wanted, int | str):
        is_labelled = any(each.label == wanted for each in module.commands)
        is_assertion = any(each.name == wanted for each in module.assertions)
        text = f"check {wanted}" if is_assertion and not is_labelled else wanted
        wanted = find_command(module, text)
    if wanted.kind != "check":
        message = f"`{wanted.label}` is a `run`, and only a `check` has a counterexample."
        raise AlloyError.at("testgen", wanted.span, message)
    return wanted


def with_regression(planned: Answer, machine: Machine, check: Command) -> Answer:
    if not isinstance(plan := planned.states, SuitePlan):
        return planned
    found = solve(check.module or machine.module, check, planned.options)
    if found.outcome == "undecided":
        return replace(planned, outcome="undecided", reason=found.reason, states=None)
    traces = found.instances.traces(found.options) if found.instances else iter([found.trace])
    if found.outcome == "unsat" or (trace := next(traces)) is None:
        message = f"`{check.label}` has no counterexample to make a test of."
        raise AlloyError.at("testgen", check.span, message)
    regression = _regression(machine, plan, check, trace)
    return replace(planned, states=replace(plan, regression=regression))


def _regression(machine: Machine, plan: SuitePlan, command: Command, trace: Trace) -> Regression:
    """`trace` is a counterexample to `command`. Steps after the fault are left out."""

    def refusal(what: str) -> AlloyError:
        fix = "Check the assertion under the same initial condition and step as the tests have."
        return AlloyError.at("testgen", command.span, f"The counterexample {what}.", fix)

    if trace.module.sigs != machine.module.sigs:
        raise refusal("has signatures that the system lacks")
    if not (relations := var_relations([command.formula])):
        raise refusal("is about nothing that varies, so no driver could show it")
    naming = Namer(trace.module).naming({r: v for r, v in trace.states[0].items() if not r.is_var})
    reason = explain_formula(trace, command.formula)
    ends = list(_last_positions(reason))
    is_endless = None in ends
    last = max([len(trace.states) * is_endless, *filter(None, ends)])
    evaluator, calls = Evaluator(trace), StepCalls(machine)
    if evaluator.value(machine.init.body) is False:
        raise refusal(f"does not start with `{excerpt(machine.init.span)}`")
    numbers = [evaluator.world.state_number(position) for position in range(last + 1)]
    states, offers = [trace.states[0]], {}
    for number, after in zip(numbers, (trace.states[each] for each in numbers[1:]), strict=False):
        named = calls.named(evaluator, number)
        if not named and after == states[-1]:
            continue
        is_step = evaluator.value(machine.step.body, position=number) is not False
        if not is_step or not (named or None in plan.actions):
            raise refusal(f"takes a step out of state {number} that no action of the system fits")
        call = (named[0] if named else OTHER_STEP).renamed(naming)
        offers[len(states) - 1] = [Offer(call, [Arrival(len(states), {})])]
        states.append(after)
    states = [renamed_state(each, naming) for each in states]
    setup = StaticPart({r: v for r, v in states[0].items() if not may_vary(r)}, [Arrival(0, {})])
    return Regression(command, CallGraph([setup], states, offers), relations, is_endless)


def _last_positions(reason: Reason) -> Iterator[int | None]:
    """How far along the trace each deciding part reads. None if it reads all of it."""
    formula, position = reason.formula, reason.place.position
    operator = formula.op if isinstance(formula, typed.Unary | typed.Binary) else None
    if reason.remark == "throughout" or (operator in ("eventually", "until") and not reason.truth):
        yield None
    elif reason.because:
        for index, part in enumerate(reason.because):
            # A premise about the whole trace, such as `always step`, is no part of the fault.
            if index or operator != "implies" or _steps_read(part.formula) is not None:
                yield from _last_positions(part)
    else:
        steps = _steps_read(formula)
        yield None if steps is None else position + steps


def _steps_read(formula: typed.Expr) -> int | None:
    if not is_temporal(formula):
        return 0
    return 1 if reads_one_step(formula) else None
