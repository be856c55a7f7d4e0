"""Checks an algorithm over all its reachable states, with more room as it is needed."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import ceil
from typing import Literal, NamedTuple

from alloy_kernel.diagnostics import AlloyError, EngineBug, Source
from alloy_kernel.pluscal.growth import grown, lack_of_room, more_room, overflowing
from alloy_kernel.pluscal.parse.algorithm import Algorithm
from alloy_kernel.pluscal.parse.pluscal_tree import mistake
from alloy_kernel.pluscal.temporal_check import Properties
from alloy_kernel.pluscal.translate.alloy_module import Written
from alloy_kernel.pluscal.translate.to_alloy import translate
from alloy_kernel.pluscal.translate.translation import RunFailure, Translation
from alloy_kernel.pluscal.translate.translation_context import Capacity
from alloy_kernel.pluscal.translate.values.tla_value import Check
from alloy_kernel.sat.solving.watch import OutOfTime, Watch
from alloy_kernel.search.answer import Answer
from alloy_kernel.search.options import Options, Undecided
from alloy_kernel.search.rewriting import conjunction
from alloy_kernel.search.working import working
from alloy_kernel.semantics.resolve import resolve_expression, resolve_source
from alloy_kernel.semantics.typed import Claim, Command, Module, Scope
from alloy_kernel.systems.further_states import FurtherStates
from alloy_kernel.systems.invariants_check import unsearched
from alloy_kernel.systems.reachability import Listing, Machine, Reached, explore
from alloy_kernel.systems.reachable import StateSpace
from alloy_kernel.systems.strategy import solve


class Violation(NamedTuple):
    kind: Literal["failure", "invariant", "deadlock", "safety", "liveness"]
    states: list[int]  # those where it occurs
    path: list[int]
    name: str = ""  # of the invariant or the property
    failure: RunFailure | None = None
    loop: int | None = None  # where a run that never ends goes back to


@dataclass
class Proved:
    """What is known to hold past the limit on states."""

    goals: bool = False  # each invariant and runtime check that is not violated
    no_deadlock: bool = False


@dataclass(frozen=True)
class CheckedAlgorithm:
    translation: Translation
    reached: Reached
    violations: list[Violation]  # the one to show first
    doubts: list[str]  # each rules out a pass
    finished: set[int]
    holding: list[str]  # the temporal properties that hold, `Termination` among them
    proved: Proved | None  # None unless a limit stopped the listing

    @property
    def has_every_state(self) -> bool:
        return not (self.reached.space.stopped or overflowing(self.translation, self.reached.space))

    @property
    def undecided(self) -> list[str]:
        """The temporal properties that a counterexample to something else left open."""
        left = _left_open(self.translation, self.holding, self.violations)
        return [] if self.doubts else left


def _left_open(translation: Translation, holding: list[str], broken: list[Violation]) -> list[str]:
    """The temporal properties that are not decided."""
    decided = {*holding, *(each.name for each in broken)}
    return [name for name in translation.properties if name not in decided]


def command_of(algorithm: Algorithm) -> Command:
    """A placeholder that represents its check in lists of commands."""
    name = algorithm.name
    nothing = conjunction(name.span, [])
    return Command(name.text, "check", name.span, nothing, expect=algorithm.expect)


def check_algorithm(algorithm: Algorithm, options: Options, limit: int) -> Answer:
    """One time limit covers each translation and each search."""
    options = replace(options, ints="exact")
    return _Checker(algorithm, options, limit, options.started_watch()).run(Capacity())


class _Checker:
    def __init__(self, algorithm: Algorithm, options: Options, limit: int, watch: Watch) -> None:
        self._algorithm, self._options, self._limit, self._watch = algorithm, options, limit, watch
        self._span = algorithm.name.span
        self._refusal: str | None = None  # why there can be no more room
        self._holding: list[str] = []
        self._for_actions: Capacity | None = None  # the room that a property's step needs
        self._faulty: tuple[Translation, Reached] | None = None  # the last with a counterexample

    def _translated(self, room: Capacity) -> Translation:
        return translate(self._algorithm, room, self._watch.check)

    def _load(self, translation: Translation, module: Module | None = None) -> None:
        """`module` is the translation's, if that has been resolved before."""
        self._translation, self._written = translation, Written(translation)
        self._proved = Proved()
        self._stuck: list[int] = []  # past the limit
        self._scope = Scope(bitwidth=translation.room.width)
        with self._written.errors_in_pluscal(), working(command_of(self._algorithm), self._watch):
            module = module or resolve_source(self._written.source, tick=self._watch.check)
        self._module = replace(module, facts=[])
        self._properties = Properties(translation, self._module, self._claim)

    def _unsearched(self, reason: str, room: Capacity, translation: Translation | None) -> Answer:
        command, nothing = command_of(self._algorithm), resolve_source(Source("nothing", ""))
        scope = Scope(bitwidth=(translation.room if translation else room).width)
        answer = unsearched(nothing, replace(command, scope=scope), self._options, reason, 0)
        return replace(answer, command=command, seconds=self._watch.seconds, states=translation)

    def run(self, room: Capacity) -> Answer:
        options, watch, translation = self._options, self._watch, None
        try:
            reached: Reached | Translation = self._translated(room)
            while isinstance(reached, Translation):
                self._load(translation := reached)
                reached = self._explore()
        except (Undecided, OutOfTime) as reason:
            if not self._faulty:
                return self._unsearched(str(reason), room, translation)
        if self._faulty:  # a search with more room may have stopped short of it
            translation, reached = self._faulty
            if translation is not self._translation:
                self._load(translation, reached.machine.module)
        assert isinstance(reached, Reached)
        space = reached.space
        with self._written.errors_in_pluscal():
            violations = [*self._unsafe(reached), *self._deadlock(reached)]
            violations += self._temporal(reached, violations)
        if self._for_actions:
            again = _Checker(self._algorithm, options, self._limit, watch).run(self._for_actions)
            if again.outcome == "sat" or not violations:
                return again
            space.unproved = again.reason  # and what was found with less room stands
        doubts = list(self._doubts(space, violations))
        proved = self._proved if space.stopped else None
        return Answer(
            command_of(self._algorithm),
            options,
            space.problem,
            "sat" if violations else "undecided" if doubts else "unsat",
            None if violations else " ".join(doubts) or None,
            watch.seconds,
            reached.trace(violations[0].path, violations[0].loop) if violations else None,
            pass_kind="earned",
            states=CheckedAlgorithm(
                self._translation,
                reached,
                violations,
                doubts,
                {*space.hits[-1]},
                self._holding,
                proved,
            ),
        )

    def _doubts(self, space: StateSpace, violations: list[Violation]) -> Iterator[str]:
        overflows = overflowing(self._translation, space)
        is_hopeless = more_room(self._translation, space) == self._translation.room
        if overflows and (is_hopeless or self._refusal):
            yield " ".join(
                filter(None, [lack_of_room(self._translation, overflows), self._refusal])
            )
        elif overflows and not space.stopped:
            yield "The time limit ran out before a search with the room that some step needs."
        left = self._unproved(space, violations) if space.stopped else []
        if space.stopped or not (overflows or violations):
            left += (
                f"`{name}`" for name in _left_open(self._translation, self._holding, violations)
            )
        if left:
            why = f"{space.stopped or ''} {space.unproved or ''}".strip()
            yield f"{why} Not decided: {', '.join(left)}."
        elif not space.count and not space.stopped:
            why = "a variable is to be chosen from an empty set"
            why = "the constraint allows none" if space.states else why
            yield f"There is no initial state: {why}."

    def _unproved(self, space: StateSpace, violations: list[Violation]) -> list[str]:
        translation, proved = self._translation, self._proved
        kinds, broken = {each.kind for each in violations}, {each.name for each in violations}
        left = []
        if not proved.goals:
            left += [f"`{name.text}`" for name in translation.invariants if name.text not in broken]
            if not all(space.hits[: len(translation.failures)]):
                left.append("`assert` and runtime errors")
        if translation.algorithm.checks_deadlock and not (
            proved.no_deadlock or "deadlock" in kinds
        ):
            left.append("deadlock")
        return left if left or proved.goals or violations else ["the states past it"]

    def _claim(self, formula: str) -> Claim:
        return Claim(None, self._span, resolve_expression(self._module, Source("query", formula)))

    def _claims(self, formulas: list[str]) -> list[Claim]:
        return list(map(self._claim, self._watch.paced(formulas)))

    def _is_possible(self, formula: str) -> bool:
        scope = replace(self._scope, max_steps=1)
        command = Command("start", "run", self._span, self._claim(formula).body, scope)
        answer = solve(self._module, command, self._time_left())
        if answer.reason and answer.outcome == "undecided":
            self._watch.check()  # which names the whole time limit, and not what was left of it
            raise Undecided(answer.reason)
        return answer.outcome == "sat"

    def _room_to_start(self) -> Capacity | None:
        """More room, if the first values need it."""
        for node, formula in self._translation.assumptions.items():
            if not self._is_possible(formula):
                raise mistake(node.span, "This assumption is false.")
        for failure in self._translation.failures_at_start:
            if self._is_possible(failure.formula):
                check = failure.check
                if check.is_limit and (room := grown(self._translation.room, check.danger)):
                    return room
                message = f"{check.message} is too large" if check.is_limit else check.message
                raise mistake(check.span, f"At the start, {message}.")
        return None

    def _explore(self) -> Reached | Translation:
        """The reachable states, or a translation with the room that they turned out to need."""
        translation, watch = self._translation, self._watch
        with self._written.errors_in_pluscal():
            if room := self._room_to_start():
                return self._translated(room)
            goals = [each.formula for each in translation.failures]
            goals += (f"not {formula}" for formula in translation.invariants.values())
            outside = "not allowed" if translation.algorithm.constraints else "some none"
            machine = Machine(
                self._module,
                self._span,
                self._scope,
                self._claim("init"),
                self._claim("step"),
                self._claims([*goals, *self._properties.tests, outside, "finished"]),
                self._claims([*(m.formula for m in translation.moves), *self._properties.steps]),
                guards_itself=True,
            )
            listing = Listing(machine, "exact", watch, self._limit, self._needs_room)
            reached = explore(listing, self._past_limit)
        reached.space.outside = set(reached.space.hits[-2])
        if self._has_fault(reached.space):
            self._faulty = translation, reached
        if watch.is_overdue or not self._needs_room(reached.space):
            return reached
        try:
            return self._translated(more_room(translation, reached.space))
        except OutOfTime:
            return reached
        except AlloyError as error:
            self._refusal = f"With more room: {error.diagnostics[0].message}"
            return translation

    def _needs_room(self, space: StateSpace) -> bool:
        """Not for a counterexample past the limit: there is no count to complete."""
        if self._refusal or (space.stopped and self._has_fault(space)):
            return False
        return more_room(self._translation, space) != self._translation.room

    def _has_fault(self, space: StateSpace) -> bool:
        return any(self._faults_in(space))

    def _is_stuck(self) -> str:
        translation = self._translation
        failing = (each.formula for each in translation.failures if each.step)
        ways = ["finished", *translation.enabled, *failing]
        ways += ["not allowed"] * bool(translation.algorithm.constraints)
        return " and ".join(f"not ({way})" for way in ways)

    def _past_limit(self, listing: Listing, space: StateSpace) -> StateSpace:
        from alloy_kernel.systems.proofs import past_limit  # few searches need it

        watch, asked = listing.watch, range(self._translation.fault_count)
        with past_limit.proving(space, watch, self._options.timeout is not None):
            past_limit.unreachable_goals(space, asked, watch, self._needs_room)
            if overflowing(self._translation, space) or not space.states:
                return space
            self._proved.goals = True
            if self._translation.algorithm.checks_deadlock and not self._listed_deadlocks(space):
                system, goal = listing.with_goal(space.problem, self._claim(self._is_stuck()))
                stuck = past_limit.find_state(space, [goal], watch, system)
                if stuck is not None and FurtherStates(space, watch).has_successor(stuck):
                    raise EngineBug("A process can take a step in what should be a deadlock.")
                self._proved.no_deadlock = stuck is None
                self._stuck = [] if stuck is None else [stuck]
        return space

    def _faults_in(self, space: StateSpace) -> Iterator[tuple[int, Violation]]:
        """Each with its goal's number. An invariant is not violated where it has no value."""
        translation = self._translation
        kinds = [Violation("failure", [], [], failure=each) for each in translation.failures]
        kinds += (Violation("invariant", [], [], name.text) for name in translation.invariants)
        undefined: dict[str, set[int]] = {}
        for goal, (kind, hits) in enumerate(zip(kinds, space.hits, strict=False)):
            if kind.failure and kind.failure.invariant:
                undefined.setdefault(kind.failure.invariant, set()).update(hits)
            states = [state for state in hits if state not in undefined.get(kind.name, ())]
            if states and not (kind.failure and kind.failure.check.is_limit):
                yield goal, kind._replace(states=states)

    def _unsafe(self, reached: Reached) -> list[Violation]:
        """The nearest first."""
        found = []
        for goal, fault in self._faults_in(reached.space):
            found.append(fault._replace(path=reached.space.path_to(fault.states[0])))
            reached.confirm(found[-1].path, reached.machine.goals[goal])
        return sorted(found, key=lambda each: len(each.path))

    def _listed_deadlocks(self, space: StateSpace) -> list[int]:
        pairs = zip(self._translation.failures, space.hits, strict=False)
        excused = {*space.hits[-2], *(s for each, hits in pairs if each.step for s in hits)}
        return [state for state in space.dead_ends if state not in excused]

    def _deadlock(self, reached: Reached) -> list[Violation]:
        space = reached.space
        stuck = self._listed_deadlocks(space) or self._stuck
        if not stuck or not self._translation.algorithm.checks_deadlock:
            return []
        reached.confirm(space.path_to(stuck[0]))
        return [Violation("deadlock", stuck, space.path_to(stuck[0]))]

    def _temporal(self, reached: Reached, violations: list[Violation]) -> list[Violation]:
        """A property is decided only if every step is known: none fails, and none lacks room."""
        space, found = reached.space, []
        is_known = space.is_complete or (self._proved.goals and not violations)
        is_sound = not any(each.kind == "failure" for each in violations)
        if not (is_known and is_sound and space.count) or overflowing(self._translation, space):
            return []
        for name in self._translation.properties:
            try:
                broken = self._properties.counterexample(name, reached, self._time_left)
                if broken is None:
                    self._holding.append(name)
                elif broken.check and broken.check.is_limit:
                    self._for_actions = self._with_room_for(broken.check)
                    break
                else:
                    kind, path, loop, check = broken
                    failure = check and RunFailure(check, "", invariant=name)
                    found.append(Violation(kind, [], path, name, failure, loop))
            except (Undecided, OutOfTime) as reason:
                space.unproved = str(reason)
        return found

    def _with_room_for(self, check: Check) -> Capacity:
        if not (room := grown(self._translation.room, check.danger)):
            raise Undecided(lack_of_room(self._translation, [(0, check)]))
        return room

    def _time_left(self) -> Options:
        """Raises `OutOfTime` if there is none."""
        self._watch.check()
        timeout = self._options.timeout
        left = timeout and max(ceil(10 * (timeout - self._watch.seconds)), 1) / 10
        return replace(self._options, timeout=left)
