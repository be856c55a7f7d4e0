"""The strategy behind `%states`: lists every reachable state, and tests the invariants in each."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from alloy_kernel.logic.lower import lower
from alloy_kernel.logic.problem import AsSystem
from alloy_kernel.search.answer import Answer, Outcome
from alloy_kernel.search.options import Options, Undecided
from alloy_kernel.search.rewriting import conjunction, negation
from alloy_kernel.semantics.typecheck.wording import excerpt
from alloy_kernel.semantics.typed import Claim, Command, Expr, Module
from alloy_kernel.systems.reachability import Listing, Machine, Reached, explore
from alloy_kernel.systems.reachable import StateSpace
from alloy_kernel.systems.subjects import claims_emptiness, subjects
from alloy_kernel.systems.widening import width_warning


@dataclass(frozen=True)
class CheckedMachine:
    reached: Reached
    broken: list[tuple[Claim, list[int]]]  # goals and the states that meet them, the surest first
    doubts: list[str]  # each rules out a pass
    path: list[int]  # to the first broken goal, or else to a deadlock or a blocked step


def check_machine(machine: Machine, options: Options, limit: int) -> Answer:
    """With no invariant to check, the outcome is "sat" once every state is listed."""
    watch = options.started_watch()

    def past_limit(listing: Listing, space: StateSpace) -> StateSpace:
        from alloy_kernel.systems.open_invariants import decide_invariants  # few searches need it

        sigs = subjects(_invariants(machine))
        return decide_invariants(listing, space, sigs, options.timeout is not None)

    try:
        reached = explore(Listing(machine, options.ints, watch, limit), past_limit)
    except Undecided as reason:
        return unsearched(machine.module, machine.command, options, str(reason), watch.seconds)
    space, doubts = reached.space, list(_doubts(reached))
    broken = [pair for pair in zip(machine.goals, space.hits, strict=True) if pair[1]]
    broken.sort(key=lambda pair: (pair[0] in reached.doubtful, pair[1][0]))
    goal, ends = broken[0] if broken else (None, space.dead_ends or space.blocked)
    path = space.path_to(ends[0]) if ends else []
    if path:
        reached.confirm(path, goal)
    is_refuted = goal is not None and goal not in reached.doubtful
    outcome: Outcome = "unsat" if machine.goals else "sat"
    outcome = "sat" if is_refuted else "undecided" if doubts else outcome
    answer = Answer(
        machine.command,
        options,
        space.problem,
        outcome,
        " ".join(doubts) if outcome == "undecided" else None,
        watch.seconds,
        reached.trace(path) if is_refuted else None,
        pass_kind="earned",
        states=CheckedMachine(reached, broken, doubts, path),
    )
    if outcome == "unsat" and _has_only_empty_subjects(reached, options):
        return replace(answer, pass_kind="vacuous", cause="empty")
    return answer


def unsearched(
    module: Module, command: Command, options: Options, reason: str, seconds: float
) -> Answer:
    """For a limit that is met before the first state. Its scopes are those before any widening."""
    nothing = replace(command, kind="run", formula=conjunction(command.span, []))
    problem = lower(replace(module, facts=[]), nothing, options.ints, as_system=AsSystem())
    return Answer(command, options, problem, "undecided", reason, seconds)


def _doubts(reached: Reached) -> Iterator[str]:
    space = reached.space
    if space.stopped:
        if not space.proved:
            yield f"{space.stopped} {space.unproved or ''}".strip()
    elif not space.states:
        init = excerpt(reached.machine.init.span)
        yield f"There is no initial state: `{init}` and the facts cannot be true in this scope."
    if space.blocked:
        yield width_warning(space)
    for goal in reached.doubtful:
        yield (
            f"No infinite trace was found that breaks `{excerpt(goal.span)}` in this way and "
            "satisfies every fact."
        )


def _invariants(machine: Machine) -> Expr:
    return conjunction(machine.span, [negation(goal.body) for goal in machine.goals])


def _has_only_empty_subjects(reached: Reached, options: Options) -> bool:
    """Whether the invariants hold only because every signature that they name is always empty."""
    machine, states = reached.machine, range(len(reached.space.states))[::-1]
    invariants = _invariants(machine)
    sigs = subjects(invariants)
    if not sigs or any(reached.values(state)[sig] for state in states for sig in sigs):
        return False
    check = replace(machine.command, formula=invariants)
    return not claims_emptiness(machine.module, check, options)
