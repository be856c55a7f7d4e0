"""Checks an algorithm over all its reachable states, widening the integers as needed."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from time import monotonic
from typing import Literal, NamedTuple

from alloy_kernel.diagnostics import AlloyError, EngineBug, Source
from alloy_kernel.instances.evaluator import Evaluator
from alloy_kernel.pluscal.parse.pluscal_tree import mistake
from alloy_kernel.pluscal.parse.statements import DONE
from alloy_kernel.pluscal.translate.alloy_module import Written
from alloy_kernel.pluscal.translate.translation import RunFailure, Translation
from alloy_kernel.pluscal.translate.translation_context import WIDEST
from alloy_kernel.search.answer import Answer
from alloy_kernel.search.options import Effort, Options, Undecided
from alloy_kernel.search.working import working
from alloy_kernel.semantics.resolve import resolve_expression, resolve_source
from alloy_kernel.semantics.typed import Claim, Command, Scope
from alloy_kernel.systems.cycles import fair_lasso
from alloy_kernel.systems.further_states import FurtherStates
from alloy_kernel.systems.invariants_check import unsearched
from alloy_kernel.systems.reachability import Listing, Machine, Reached, explore
from alloy_kernel.systems.reachable import StateSpace
from alloy_kernel.systems.strategy import solve
from alloy_kernel.systems.widening import seems_unbounded

_ENDLESS = "init and always (step or stutter) and fairness and always not finished"
_NOT_ANALYSABLE = "No proof can say when each step is possible, as when a `with` chooses a set."
_EFFORT_FOR_TERMINATION = Effort(conflicts=600_000, work=20_000_000)  # with no time limit


class Violation(NamedTuple):
    kind: Literal["failure", "invariant", "deadlock", "termination"]
    states: list[int]  # those where it occurs
    path: list[int]
    name: str = ""  # of the invariant
    failure: RunFailure | None = None
    loop: int | None = None  # where a run that never ends goes back to


@dataclass
class Proved:
    """What is known to hold past the limit on states."""

    goals: bool = False  # each invariant and runtime check that is not violated
    no_deadlock: bool = False
    termination: bool = False


@dataclass(frozen=True)
class CheckedAlgorithm:
    reached: Reached
    violations: list[Violation]  # the one to show first
    doubts: list[str]  # each rules out a pass
    finished: set[int]
    proved: Proved | None  # None unless a limit stopped the listing


def check_algorithm(translation: Translation, options: Options, limit: int) -> Answer:
    return _Checker(translation, options, limit).run()


class _Checker:
    def __init__(self, translation: Translation, options: Options, limit: int) -> None:
        self._translation = translation
        self._options = replace(options, ints="exact")
        self._limit = limit
        self._proved = Proved()
        self._stuck: list[int] = []  # past the limit
        self._width = translation.context.atom_bits
        self._span = translation.algorithm.name.span
        self._written = Written(translation, self._width)
        with self._written.errors_in_pluscal():
            self._module = replace(resolve_source(self._written.source), facts=[])

    def run(self) -> Answer:
        started, translation, options = monotonic(), self._translation, self._options
        with self._written.errors_in_pluscal():
            try:
                self._check_start()
                reached = self._explore()
            except Undecided as reason:
                command = replace(translation.command, scope=Scope(bitwidth=self._width))
                answer = unsearched(self._module, command, options, str(reason), 0)
                return replace(answer, command=translation.command, seconds=monotonic() - started)
            space = reached.space
            violations = [*self._unsafe(reached), *self._deadlock(reached)]
            finished = set(space.hits[-1])
            if translation.fairness is not None:
                if space.is_complete and not any(self._doubts(space, violations)):
                    violations += self._endless(reached, finished)
                elif self._proved.no_deadlock and not violations:
                    violations += self._endless_past_limit(reached, monotonic() - started)
            doubts = list(self._doubts(space, violations))
        return Answer(
            translation.command,
            options,
            space.problem,
            "sat" if violations else "undecided" if doubts else "unsat",
            None if violations else " ".join(doubts) or None,
            monotonic() - started,
            reached.trace(violations[0].path, violations[0].loop) if violations else None,
            pass_kind="earned",
            states=CheckedAlgorithm(
                reached, violations, doubts, finished, self._proved if space.stopped else None
            ),
        )

    def _doubts(self, space: StateSpace, violations: list[Violation]) -> Iterator[str]:
        if overflow := self._overflow(space):
            yield (
                f"The integers are too few: {overflow.check.message} on line "
                f"{overflow.check.span.line} leaves their range, even at a bit width of "
                f"{self._width}. Bound it in the algorithm, with `await` or `%`."
            )
        if space.stopped:
            if left := self._left_open(space, violations):
                why = f"{space.stopped} {space.unproved or ''}".strip()
                yield f"{why} Not decided: {', '.join(left)}."
        elif not space.states:
            yield "There is no initial state: a variable is to be chosen from an empty set."

    def _left_open(self, space: StateSpace, violations: list[Violation]) -> list[str]:
        translation, proved = self._translation, self._proved
        kinds, broken = {each.kind for each in violations}, {each.name for each in violations}
        left = []
        if not proved.goals:
            left += [f"`{name.text}`" for name in translation.invariants if name.text not in broken]
            if not all(space.hits[: len(translation.failures)]):
                left.append("`assert` and runtime errors")
        if not proved.no_deadlock and "deadlock" not in kinds:
            left.append("deadlock")
        if translation.fairness is not None and not (proved.termination or "termination" in kinds):
            left.append("`Termination`")
        return left

    def _claim(self, formula: str) -> Claim:
        return Claim(None, self._span, resolve_expression(self._module, Source("query", formula)))

    def _is_possible(self, formula: str) -> bool:
        scope = Scope(bitwidth=self._width, max_steps=1)
        # Only the strings that are mentioned exist, and `pc` needs one.
        claim = self._claim(f'({formula}) and some "{DONE}"')
        command = Command("start", "run", self._span, claim.body, scope)
        answer = solve(self._module, command, self._options)
        if answer.reason and answer.outcome == "undecided":
            raise Undecided(answer.reason)
        return answer.outcome == "sat"

    def _check_start(self) -> None:
        for failure in self._translation.failures_at_start:
            check = failure.check
            while self._is_possible(failure.formula):
                if check.danger != "overflow":
                    raise mistake(check.span, f"At the start, {check.message}.")
                if self._width == WIDEST:
                    raise mistake(check.span, f"{check.message} needs over {WIDEST} bits.")
                self._width += 1
        for node, formula in self._translation.assumptions.items():
            if not self._is_possible(formula):
                raise mistake(node.span, "This assumption is false.")

    def _explore(self) -> Reached:
        translation = self._translation
        goals = [each.formula for each in translation.failures]
        goals += (f"not ({formula})" for formula in translation.invariants.values())
        machine = Machine(
            self._module,
            self._span,
            Scope(),
            self._claim("init"),
            self._claim("step"),
            list(map(self._claim, [*goals, "finished"])),
            [self._claim(move.formula) for move in translation.moves],
            guards_itself=True,
        )
        watch = self._options.started_watch()
        while True:
            machine = replace(machine, scope=Scope(bitwidth=self._width))
            listing = Listing(machine, "exact", watch, self._limit, self._should_widen)
            reached = explore(listing, self._past_limit)
            if watch.is_overdue or not self._should_widen(reached.space):
                return reached
            self._width += 1

    def _is_stuck(self) -> str:
        translation = self._translation
        failing = (each.formula for each in translation.failures if each.step)
        return " and ".join(f"not ({way})" for way in ["finished", *translation.enabled, *failing])

    def _past_limit(self, listing: Listing, space: StateSpace) -> StateSpace:
        from alloy_kernel.systems.proofs import past_limit  # few searches need it

        watch, asked = listing.watch, range(len(space.hits) - 1)  # the last goal is `finished`
        with past_limit.proving(space, watch, self._options.timeout is not None):
            past_limit.unreachable_goals(space, asked, watch, self._should_widen)
            if self._overflow(space) or not space.states:
                return space
            self._proved.goals = True
            if not self._listed_deadlocks(space):
                try:
                    system, goal = listing.with_goal(space.problem, self._claim(self._is_stuck()))
                    stuck = past_limit.find_state(space, [goal], watch, system)
                except AlloyError:
                    space.unproved = _NOT_ANALYSABLE
                    return space
                if stuck is not None and FurtherStates(space, watch).has_successor(stuck):
                    raise EngineBug("A process can take a step in what should be a deadlock.")
                self._proved.no_deadlock = stuck is None
                self._stuck = [] if stuck is None else [stuck]
        return space

    def _overflow(self, space: StateSpace) -> RunFailure | None:
        hits = zip(self._translation.failures, space.hits, strict=False)
        found = [(own[0], each) for each, own in hits if own and each.check.danger == "overflow"]
        return min(found, key=lambda pair: pair[0])[1] if found else None

    def _should_widen(self, space: StateSpace) -> bool:
        is_hopeless = seems_unbounded(space, self._translation.context.literal_bits + 1)
        return self._width < WIDEST and not is_hopeless and self._overflow(space) is not None

    def _unsafe(self, reached: Reached) -> list[Violation]:
        """The nearest first. Where an invariant has no value, that is what is reported."""
        translation, space = self._translation, reached.space
        kinds = [Violation("failure", [], [], failure=each) for each in translation.failures]
        kinds += (Violation("invariant", [], [], name.text) for name in translation.invariants)
        undefined: dict[str, set[int]] = {}
        found = []
        for kind, hits, goal in zip(kinds, space.hits, reached.machine.goals, strict=False):
            if kind.failure and kind.failure.invariant:
                undefined.setdefault(kind.failure.invariant, set()).update(hits)
            states = [state for state in hits if state not in undefined.get(kind.name, ())]
            if states and not (kind.failure and kind.failure.check.danger == "overflow"):
                found.append(kind._replace(states=states, path=space.path_to(states[0])))
                reached.confirm(found[-1].path, goal)
        return sorted(found, key=lambda each: len(each.path))

    def _listed_deadlocks(self, space: StateSpace) -> list[int]:
        failures = self._translation.failures
        failing = {
            s for each, hits in zip(failures, space.hits, strict=False) if each.step for s in hits
        }
        return [state for state in space.dead_ends if state not in failing]

    def _deadlock(self, reached: Reached) -> list[Violation]:
        space = reached.space
        stuck = self._listed_deadlocks(space) or self._stuck
        if not stuck:
            return []
        reached.confirm(space.path_to(stuck[0]))
        return [Violation("deadlock", stuck, space.path_to(stuck[0]))]

    def _endless(self, reached: Reached, finished: set[int]) -> list[Violation]:
        space = reached.space
        running = set(range(len(space.states))) - finished
        lasso = fair_lasso(space, running, self._translation.fairness or [])
        return [self._confirmed_run(reached, *lasso)] if lasso else []

    def _endless_past_limit(self, reached: Reached, seconds: float) -> list[Violation]:
        """The width can be stated, since it is proved that no number overflows."""
        space, timeout = reached.space, self._options.timeout
        if timeout is None:
            options = replace(self._options, effort=_EFFORT_FOR_TERMINATION)
        else:
            options = replace(self._options, timeout=max(round(timeout - seconds, 1), 0.1))
        scope = Scope(bitwidth=self._width, min_steps=1, unbounded_steps=True)
        command = Command("Termination", "run", self._span, self._claim(_ENDLESS).body, scope)
        try:
            answer = solve(self._module, command, options)
        except AlloyError:
            space.unproved = _NOT_ANALYSABLE
            return []
        self._proved.termination = answer.outcome == "unsat"
        if answer.trace is None:
            if answer.outcome == "undecided":
                limit = "effort allowed" if timeout is None else f"time limit of {timeout:g} s"
                space.unproved = f"The proof past it did not finish within the {limit}."
            return []
        watch = replace(options, effort=None).started_watch()
        try:
            with working(command, watch):
                lasso = FurtherStates(space, watch).add_lasso(answer.trace)
        except Undecided as reason:
            space.unproved = str(reason)
            return []
        return [self._confirmed_run(reached, *lasso)]

    def _confirmed_run(self, reached: Reached, states: list[int], loop: int) -> Violation:
        if Evaluator(reached.trace(states, loop)).value(self._claim(_ENDLESS).body) is False:
            raise EngineBug("The run that should never end is no fair run of the algorithm.")
        return Violation("termination", [], states, loop=loop)
