"""Finds a path that breaks an assertion which every infinite trace in the scope satisfies."""

from dataclasses import replace
from typing import NamedTuple

from alloy_kernel.diagnostics import EngineBug
from alloy_kernel.instances.confirm import broken_declarations
from alloy_kernel.instances.trace import Scopes, Trace
from alloy_kernel.logic.lower import lower
from alloy_kernel.logic.prefixes import ON_PATH, on_paths
from alloy_kernel.logic.problem import AsSystem, Problem
from alloy_kernel.logic.scopes import MOST_STEPS, stages
from alloy_kernel.logic.switches import SWITCHES
from alloy_kernel.logic.terms import conjuncts, subterms
from alloy_kernel.sat.encoding import Encoding
from alloy_kernel.sat.solving.watch import OutOfEffort, Watch
from alloy_kernel.search.decode import Solution, decode
from alloy_kernel.search.options import Options
from alloy_kernel.search.shrink import shrink
from alloy_kernel.search.working import working
from alloy_kernel.semantics.typed import Command, Module
from alloy_kernel.systems.transitions import is_guard, system_of


class DeadEnd(NamedTuple):
    path: Trace  # its last state repeats, although no step allows that
    is_stuck: bool  # no step leads on from it; else it goes on, but closes no loop in the scope
    has_other_facts: bool  # some say more than a step does, as fairness does
    has_guards: bool  # a condition on the first state of every step may be meant of all states


class LongDeadEnd(NamedTuple):
    """A proof found such a path, with more states than a trace may have."""

    steps: int


def find_dead_end(
    module: Module, command: Command, options: Options, scopes: Scopes, longest: int | None
) -> DeadEnd | LongDeadEnd | None:
    """A shortest such path, of at most `longest` states if given. Raises `Undecided` at a limit."""
    watch = options.started_watch()
    with working(command, watch):
        for stage in stages(command):
            problem = lower(module, stage, options.ints, scopes.bitwidth, as_system=AsSystem())
            if found := _dead_end(problem, watch, options.conflicts, longest):
                return found
    return None


def _dead_end(
    problem: Problem, watch: Watch, effort: int | None, longest: int | None
) -> DeadEnd | LongDeadEnd | None:
    assumed = [rule for rule in problem.constraints if rule.kind != "command"]
    system, build = system_of(problem, assumed), problem.build
    terms = subterms(rule.formula for rule in problem.constraints)
    if len(assumed) == len(problem.constraints) or not any(term.op == "step" for term in terms):
        return None
    on_path = on_paths(problem)
    if any(rule.formula is build.false for rule in on_path.constraints):
        return None  # no finite path breaks `eventually P`
    is_one_system = problem.premises <= set(conjuncts(system.formulas)) and not system.left_out
    if SWITCHES.trusts_stuttering and is_one_system:
        # Then a path whose last state may repeat is a lasso, and the search has seen it.
        cannot_repeat = [*system.static, *system.invariant, build.not_(build.all_of(system.step))]
        encoding = Encoding(problem, watch, cannot_repeat)
        if encoding.solve([encoding.goal(1)], effort).outcome is False:
            return None
    if longest is None and not (longest := _states_on_a_path(on_path, watch)):
        return None
    if longest > MOST_STEPS:
        return LongDeadEnd(longest - 1)
    encoding = Encoding(on_path, watch, pins=True)
    length = longest + 1
    goal = [encoding.goal(length), encoding.canonical(length)]
    answer = encoding.solve(goal, effort)
    if answer.outcome is None:
        raise OutOfEffort
    if not answer.outcome:
        return None
    flags = [encoding.algebra.some(encoding.matrix(ON_PATH, at, length)) for at in range(length)]
    while True:
        states = sum(map(encoding.circuit.valuation(answer.literals), flags))
        shorter = encoding.solve([*goal, -flags[states - 1]], effort)
        if not shorter.outcome:
            break
        answer = shorter
    solution = Solution(length, frozenset(answer.literals))
    solution = shrink(encoding, solution, [flags[states - 1], -flags[states]])
    path = _path(encoding, solution, states, problem)
    is_stuck = _is_stuck(encoding, solution, states, effort)
    return DeadEnd(path, is_stuck, bool(system.left_out), any(map(is_guard, system.step)))


def _states_on_a_path(on_path: Problem, watch: Watch) -> int:
    """Of some path that breaks the assertion, or 0 if it is proved that none of any length does."""
    from alloy_kernel.systems.proofs.attempt import all_awaited, completed, reach

    watch.stop()
    formulas = [rule.formula for rule in on_path.constraints]
    path = completed(reach(on_path, formulas, all_awaited, watch))
    return len(path or ())


def _path(encoding: Encoding, solution: Solution, states: int, problem: Problem) -> Trace:
    trace = decode(encoding, solution)
    own = tuple({name: state[name] for name in problem.meanings} for state in trace.states[:states])
    path = replace(trace, scopes=problem.with_room_for(states).scopes, states=own, loop=states - 1)
    for broken in broken_declarations(path):
        raise EngineBug(f"The path that breaks `{problem.command.label}` also breaks {broken}.")
    return path


def _is_stuck(encoding: Encoding, solution: Solution, states: int, effort: int | None) -> bool:
    holds, length = encoding.circuit.valuation(solution.inputs), max(solution.length, states + 2)
    same = [x if holds(x) else -x for x in encoding.cells(states, solution.length)]
    goes_on = encoding.algebra.some(encoding.matrix(ON_PATH, states, length))
    return encoding.solve([encoding.goal(length), *same, goes_on], effort).outcome is False
