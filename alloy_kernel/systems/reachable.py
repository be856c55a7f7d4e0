"""The breadth-first search of a transition system's reachable states."""

from bisect import bisect_left
from collections.abc import Callable, Sequence

from alloy_kernel.logic.terms import Term
from alloy_kernel.sat.solving.enumeration import Enumeration
from alloy_kernel.sat.solving.lanes import Valuation
from alloy_kernel.sat.solving.question import Question
from alloy_kernel.sat.solving.watch import Exhausted, Watch
from alloy_kernel.systems.overflow import Overflow, computes_integers
from alloy_kernel.systems.state_variables import State, StateVariables, goal_literal
from alloy_kernel.systems.transitions import System

MOST_STATES = 200_000
STEPS_PER_STATE = 10  # the limit on steps, as a multiple of the limit on states
_SMALL_BATCH, _LARGE_BATCH = 256, 4_096  # states
_STEPS_IN_A_BATCH = 30_000


class StateSpace:
    """States are numbered as they are found, so none is nearer the start than an earlier one.

    `successors` has an entry for each of the first states: all of them if the search is complete.
    The last `added` states are those of paths found past a limit, which need not be shortest.
    """

    def __init__(
        self,
        cells: StateVariables,
        goals: Sequence[Term],
        tests: list[Question],
        first: Question,
        step: Question,
    ) -> None:
        """`tests` has a question for each goal. `step` shows the next state, and then the moves."""
        self.cells, self.goals = cells, goals
        self.tests, self.first, self.step = tests, first, step
        self.system, self.problem = cells.system, cells.system.problem
        self.states: list[State] = []
        self.parents: list[int | None] = []
        self.depths: list[int] = []
        # For each successor, a bit for each of the moves that can lead there.
        self.successors: list[dict[int, int]] = []
        self.hits: list[list[int]] = [[] for _ in goals]  # the states that reach each goal
        self.blocked: list[int] = []  # those with a step that only the bit width rules out
        self.stopped: str | None = None  # why, if a limit ended the search
        self.outside: set[int] = set()  # states past a constraint, which are not counted
        self.added = 0
        self.added_steps: dict[int, dict[int, int]] = {}  # some steps of the other states
        self.proved: set[int] = set()  # the goals that no state past the limit meets either
        self.unproved: str | None = None  # why the others are open, if a proof was tried

    @property
    def listed(self) -> int:
        return len(self.states) - self.added

    @property
    def is_complete(self) -> bool:
        return self.stopped is None and len(self.successors) == len(self.states)

    @property
    def count(self) -> int:
        """Of the distinct states, not counting those that differ only in a skolem."""
        return sum(map(len, self.configurations().values())) - len(self.outside)

    @property
    def depth(self) -> int:
        """The steps from an initial state to the farthest state."""
        return max((self.depths[n] for n in range(self.listed) if n not in self.outside), default=0)

    @property
    def initial(self) -> list[int]:
        return [state for state, depth in enumerate(self.depths) if not depth]

    @property
    def dead_ends(self) -> list[int]:
        """The states with no successor, whatever the bit width."""
        blocked = set(self.blocked)
        return [at for at, own in enumerate(self.successors) if not own and at not in blocked]

    def after(self, state: int) -> dict[int, int]:
        is_listed = state < len(self.successors)
        return self.successors[state] if is_listed else self.added_steps.get(state, {})

    def path_to(self, state: int) -> list[int]:
        """From an initial state. To a listed state, it is a shortest path."""
        path = [state]
        while (parent := self.parents[path[-1]]) is not None:
            path.append(parent)
        return path[::-1]

    def configurations(self) -> dict[State, set[State]]:
        """For each value of what is static, the distinct values of what varies."""
        static, own = self.cells.static_count, self.cells.own_count
        found: dict[State, set[State]] = {}
        for state in self.states:
            start = bisect_left(state, static)
            found.setdefault(state[:start], set()).add(state[start : bisect_left(state, own)])
        return found


class Explorer:
    """Tests each state against the `goals`, and labels each step with the `moves` that it fits.

    With `up_to_renaming`, some first states that only rename others are left out. That suits a
    proof, but no count.
    """

    def __init__(
        self,
        system: System,
        watch: Watch,
        goals: Sequence[Term],
        moves: Sequence[Term] = (),
        *,
        up_to_renaming: bool = False,
        watches_width: bool = True,
    ) -> None:
        cells = StateVariables(system, goals, watch)
        self._numbers: dict[State, int] = {}
        self._steps = 0
        static = cells.hold(system.static)
        first = [*static, *cells.hold([*system.initial, *system.invariant])]
        if up_to_renaming:
            first.append(cells.encoding.canonical(1))
        self._first = cells.question(first, cells.literals(0), pins=False)
        reached = [goal_literal(cells.encoding.translator, goal) for goal in goals]
        self._goals = [cells.question([*static, literal], []) for literal in reached]
        self._any_goal = cells.question([*static, cells.encoding.circuit.any(reached)], [])
        step = [*cells.hold(system.step), *cells.hold(system.invariant, 1)]
        self._step = cells.question(step, [*cells.literals(1), *cells.hold(moves)])
        self.space = StateSpace(cells, goals, self._goals, self._first, self._step)
        self._enumeration = Enumeration(watch)
        self._overflow = None
        if watches_width and computes_integers(system.problem, [*system.step, *system.invariant]):
            self._overflow = Overflow(system, cells, self._enumeration, watch)

    def run(self, limit: int, is_enough: Callable[[StateSpace], bool]) -> StateSpace:
        """Search until no state is left, a limit is passed, or the states found are enough."""
        space = self.space
        try:
            first = self._enumeration.all_solutions(self._first, limit + 1)
            self._note(dict.fromkeys(first), limit)
            while not space.is_complete and not is_enough(space):
                self._expand(limit)
        except Exhausted as error:
            space.stopped = str(error)
        return space

    def _expand(self, limit: int) -> None:
        space = self.space
        start = len(space.successors)
        states = space.states[start : start + self._batch(limit)]
        most_steps = STEPS_PER_STATE * limit
        found = self._enumeration.first_solutions(self._step, states, limit + 1)
        successors = [self._with_moves(solutions) for solutions in found]
        parents: dict[State, int | None] = {}
        for number, own in enumerate(successors, start):
            for state in own:
                parents.setdefault(state, number)
        numbers = self._numbers
        try:
            self._note(parents, limit)
            self._steps += sum(map(len, found))
            if self._steps > most_steps or any(len(solutions) > limit for solutions in found):
                raise Exhausted(f"The search stopped at its limit of {most_steps:,} steps.")
            if self._overflow:
                blocked = self._overflow.blocked(states[: len(found)], successors)
                space.blocked += (number for number, is_so in enumerate(blocked, start) if is_so)
        except Exhausted:  # a path to one of the last states needs its steps
            for number, own in enumerate(successors, start):
                space.added_steps[number] = {numbers[s]: own[s] for s in own if s in numbers}
            raise
        space.successors += ({numbers[s]: moves for s, moves in own.items()} for own in successors)

    def _batch(self, limit: int) -> int:
        """Small near the limit, since the states of the batch that passes it stay unsearched."""
        searched = len(self.space.successors)
        if len(self.space.states) - searched <= _SMALL_BATCH:
            return _SMALL_BATCH
        steps = min(_STEPS_IN_A_BATCH, limit - len(self.space.states))
        return max(_SMALL_BATCH, min(_LARGE_BATCH, steps * searched // (self._steps + 1)))

    def _with_moves(self, solutions: list[Valuation]) -> dict[State, int]:
        count = len(self.space.cells.cells)
        successors: dict[State, int] = {}
        for solution in solutions:
            end = bisect_left(solution, count)
            state = solution[:end]
            moves = sum(1 << (place - count) for place in solution[end:])
            successors[state] = successors.get(state, 0) | moves
        return successors

    def _note(self, parents: dict[State, int | None], limit: int) -> None:
        """Number the new states, and test each against the goals."""
        space = self.space
        start = len(space.states)
        new = [state for state in parents if state not in self._numbers]
        for state in new[: limit - start]:
            parent = parents[state]
            self._numbers[state] = len(space.states)
            space.states.append(state)
            space.parents.append(parent)
            space.depths.append(0 if parent is None else space.depths[parent] + 1)
        if self._goals:
            hits = self._passing(self._any_goal, range(start, len(space.states)))
            for goal, own in zip(self._goals, space.hits, strict=True):
                own += hits if len(self._goals) == 1 else self._passing(goal, hits)
        if start + len(new) > limit:
            raise Exhausted(f"The search stopped at its limit of {limit:,} states.")

    def _passing(self, test: Question, numbers: Sequence[int]) -> list[int]:
        states = [self.space.states[number] for number in numbers]
        answers = self._enumeration.solutions(test, states, 1)
        return [number for number, answer in zip(numbers, answers, strict=True) if answer]
