"""Checks an algorithm over all its reachable states, widening the integers as needed."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from time import monotonic
from typing import Literal, NamedTuple

from alloy_kernel.diagnostics import EngineBug, Source
from alloy_kernel.instances.evaluator import Evaluator
from alloy_kernel.pluscal.parse.pluscal_tree import mistake
from alloy_kernel.pluscal.parse.statements import DONE
from alloy_kernel.pluscal.translate.alloy_module import Written
from alloy_kernel.pluscal.translate.translation import RunFailure, Translation
from alloy_kernel.pluscal.translate.translation_context import WIDEST
from alloy_kernel.search.answer import Answer
from alloy_kernel.search.options import Options, Undecided
from alloy_kernel.semantics.resolve import resolve_expression, resolve_source
from alloy_kernel.semantics.typed import Claim, Command, Scope
from alloy_kernel.systems.cycles import fair_lasso
from alloy_kernel.systems.invariants_check import unsearched
from alloy_kernel.systems.reachability import Machine, Reached, explore
from alloy_kernel.systems.reachable import StateSpace
from alloy_kernel.systems.strategy import solve
from alloy_kernel.systems.widening import seems_unbounded


class Violation(NamedTuple):
    kind: Literal["failure", "invariant", "deadlock", "termination"]
    states: list[int]  # those where it occurs
    path: list[int]
    name: str = ""  # of the invariant
    failure: RunFailure | None = None
    loop: int | None = None  # where a run that never ends goes back to


@dataclass(frozen=True)
class CheckedAlgorithm:
    reached: Reached
    violations: list[Violation]  # the one to show first
    doubts: list[str]  # each rules out a pass
    finished: set[int]


def check_algorithm(translation: Translation, options: Options, limit: int) -> Answer:
    return _Checker(translation, options, limit).run()


class _Checker:
    def __init__(self, translation: Translation, options: Options, limit: int) -> None:
        self._translation = translation
        self._options = replace(options, ints="exact")
        self._limit = limit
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
            space, doubts = reached.space, list(self._doubts(reached.space))
            violations = [*self._unsafe(reached), *self._deadlock(reached)]
            finished = set(space.hits[-1])
            if translation.fairness is not None and space.is_complete and not doubts:
                violations += self._endless(reached, finished)
        return Answer(
            translation.command,
            options,
            space.problem,
            "sat" if violations else "undecided" if doubts else "unsat",
            None if violations else " ".join(doubts) or None,
            monotonic() - started,
            reached.trace(violations[0].path, violations[0].loop) if violations else None,
            pass_kind="earned",
            states=CheckedAlgorithm(reached, violations, doubts, finished),
        )

    def _doubts(self, space: StateSpace) -> Iterator[str]:
        if overflow := self._overflow(space):
            yield (
                f"The integers are too few: {overflow.check.message} on line "
                f"{overflow.check.span.line} leaves their range, even at a bit width of "
                f"{self._width}. Bound it in the algorithm, with `await` or `%`."
            )
        if space.stopped:
            yield space.stopped
        elif not space.states:
            yield "There is no initial state: a variable is to be chosen from an empty set."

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
            reached = explore(machine, "exact", watch, self._limit, self._should_widen)
            if reached.space.stopped or not self._should_widen(reached.space):
                return reached
            self._width += 1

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

    def _deadlock(self, reached: Reached) -> list[Violation]:
        space, failures = reached.space, self._translation.failures
        failing = {
            s for each, hits in zip(failures, space.hits, strict=False) if each.step for s in hits
        }
        stuck = [state for state in space.dead_ends if state not in failing]
        if not stuck:
            return []
        reached.confirm(space.path_to(stuck[0]))
        return [Violation("deadlock", stuck, space.path_to(stuck[0]))]

    def _endless(self, reached: Reached, finished: set[int]) -> list[Violation]:
        space = reached.space
        running = set(range(len(space.states))) - finished
        lasso = fair_lasso(space, running, self._translation.fairness or [])
        if lasso is None:
            return []
        claim = self._claim(
            "init and always (step or stutter) and fairness and always not finished"
        )
        if Evaluator(reached.trace(*lasso)).value(claim.body) is False:
            raise EngineBug("The run that should never end is no fair run of the algorithm.")
        return [Violation("termination", [], lasso.states, loop=lasso.loop)]
