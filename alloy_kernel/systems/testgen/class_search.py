"""Lists a system's reachable states up to renaming: only one of each class is ever expanded."""

from collections import Counter
from collections.abc import Hashable, Iterable
from heapq import heappop, heappush
from typing import NamedTuple

from alloy_kernel.diagnostics import AlloyError
from alloy_kernel.instances.evaluation.compiler import may_vary
from alloy_kernel.instances.trace import State as Values
from alloy_kernel.instances.trace import Tuples, atom_order
from alloy_kernel.logic.problem import Problem
from alloy_kernel.sat.solving.enumeration import Enumeration
from alloy_kernel.sat.solving.watch import Watch
from alloy_kernel.systems.overflow import Overflow, computes_integers
from alloy_kernel.systems.reachability import Listing, Machine
from alloy_kernel.systems.reachable import StateSpace
from alloy_kernel.systems.state_variables import State, StateVariables
from alloy_kernel.systems.testgen.call_graph import Arrival, StaticPart
from alloy_kernel.systems.testgen.long_facts import refuse_facts_over_many_steps
from alloy_kernel.systems.testgen.renaming import (
    Namer,
    Renaming,
    composed,
    inverted,
    renamed_state,
)
from alloy_kernel.systems.transitions import System
from alloy_kernel.systems.widening import explore_widening

STEPS_PER_CLASS = 25  # the limit on steps, as a multiple of the limit on states
_BATCH = 32
_STEPS_WORTH_WIDENING = 2_000


class Successor(NamedTuple):
    values: Values  # with the names that the atoms have in the state before
    arrival: Arrival


class ClassSpace(StateSpace):
    """`states` has one member of each class, and `values` has that member under its usual names."""

    def __init__(self, system: System, watch: Watch) -> None:
        cells = StateVariables(system, (), watch)
        now, own = cells.literals(0), cells.own_count
        lasting = [*cells.hold(system.static), *cells.hold(system.invariant)]
        first = [*lasting, *cells.hold(system.initial)]
        step = [*cells.hold(system.step), *cells.hold(system.invariant, 1)]
        # Skolems are no part of a state here, so each question finds values for them anew.
        step += lasting if own < len(now) else []
        static = now[: cells.static_count]
        super().__init__(
            cells,
            (),
            [],
            cells.question(first, now[:own], pins=False)._replace(pinned=static),
            cells.question(step, cells.literals(1)[:own])._replace(pinned=now[:own]),
        )
        self.statics = cells.question([*first, cells.encoding.canonical(1)], static, pins=False)
        self.values: list[Values] = []
        self.setups: list[StaticPart] = []
        self.expanded: dict[int, list[Successor]] = {}
        self.step_count = 0


class ClassListing(Listing):
    def searched(self) -> "ClassSearch":
        """At a bit width that fits the model's numbers."""
        searches: dict[StateSpace, ClassSearch] = {}

        def search(problem: Problem) -> StateSpace:
            new = ClassSearch(self.machine, self.system(problem), self.watch, self._limit)
            searches[new.space] = new
            return new.run()

        def is_in_vain(space: StateSpace) -> bool:
            """More bits only multiply the tests of a number that has no bound."""
            return bool(space.blocked) and searches[space].space.step_count > _STEPS_WORTH_WIDENING

        last = explore_widening(
            self._widened(0), self.watch, search, self._widened, is_in_vain, stops_at_answer=True
        )
        narrower = list(searches)[: list(searches).index(last)]
        return searches[narrower[-1] if is_in_vain(last) and narrower else last]


class ClassSearch:
    def __init__(self, machine: Machine, system: System, watch: Watch, limit: int) -> None:
        self._machine, self._watch, self._limit = machine, watch, limit
        self._most_steps = STEPS_PER_CLASS * limit
        refuse_facts_over_many_steps(system)
        self.space = space = ClassSpace(system, watch)
        _refuse_lasting_skolems(space)
        self._enumeration = Enumeration(watch)
        self._namer = Namer(machine.module)
        self._namings: list[Renaming] = []  # from the solver's names to the usual ones
        self._numbers: dict[Hashable, int] = {}
        self._frontier = _Frontier()
        self._overflow = None
        if computes_integers(system.problem, [*system.step, *system.invariant]):
            self._overflow = Overflow(system, space.cells, self._enumeration, watch)

    def run(self) -> ClassSpace:
        space = self.space
        self._find_setups()
        while left := len(space.states) - len(space.expanded):
            room = self._limit - len(space.expanded)
            if not room:
                self._stop(f"The search stopped at its limit of {self._limit:,} states.")
                break
            is_early = 2 * room > self._limit and 2 * space.step_count < self._most_steps
            batch = self._frontier.take(min(left, room, _BATCH if is_early else 4), is_early)
            if not all(self._expand(each, self._most_steps - space.step_count) for each in batch):
                self._stop(f"The search stopped at its limit of {self._most_steps:,} steps.")
                break
        return space

    def follow(self, path: Iterable[Values]) -> None:
        """Searches the states of a path from an initial state too, whatever the limit."""
        for values in path:
            usual = renamed_state(values, self._namer.naming(values))
            number = self._numbers.get(tuple(usual.values()))
            if number is None:  # it starts from a setup that the limit left out
                return
            if number not in self.space.expanded:
                self._expand(number, self._most_steps)

    def _stop(self, reason: str) -> None:
        self.space.stopped = f"{self.space.stopped or ''} {reason}".strip()

    def _find_setups(self) -> None:
        space, solutions = self.space, self._enumeration.solutions
        [statics] = solutions(space.statics, [()], self._most_steps + 1)
        distinct: dict[Hashable, tuple[Values, State, Renaming]] = {}
        for static in statics:
            self._watch.check()
            values: Values = {r: v for r, v in self._values(static).items() if not may_vary(r)}
            naming = self._namer.naming(values)
            values = renamed_state(values, naming)
            distinct.setdefault(tuple(values.values()), (values, static, naming))
        is_cut = len(statics) > self._most_steps
        largest_first = sorted(distinct.values(), key=lambda each: _rank(each[0]), reverse=True)
        for values, static, naming in largest_first:
            [firsts] = solutions(space.first, [static], self._most_steps + 1)
            if len(firsts) > self._most_steps:
                message = f"There are over {self._most_steps:,} initial states."
                fix = "Say more in the initial condition, or lower the scope."
                raise AlloyError.at("testgen", self._machine.init.span, message, fix)
            # Half of each limit is kept for what follows the initial states.
            if 2 * len(space.states) > self._limit or 2 * space.step_count > self._most_steps:
                is_cut = True
                break
            starts = self._successors(firsts, naming, None)
            space.setups.append(StaticPart(values, [each.arrival for each in starts]))
        if is_cut:
            total = f"{'at least ' * (len(statics) > self._most_steps)}{len(distinct):,}"
            self._stop(f"The limit left room for {len(space.setups):,} of {total} setups.")

    def _expand(self, number: int, room: int) -> bool:
        """False if the state has more steps than there is room for."""
        space, state = self.space, self.space.states[number]
        [found] = self._enumeration.solutions(space.step, [state], max(room, 0) + 1)
        if len(found) > room:
            return False
        if self._overflow and self._overflow.blocked([state], [found])[0]:
            space.blocked.append(number)
        space.expanded[number] = self._successors(found, self._namings[number], number)
        return True

    def _successors(
        self, states: list[State], naming: Renaming, parent: int | None
    ) -> list[Successor]:
        """Sorted by their values, so that nothing depends on the order of the solver's answers."""
        space = self.space
        space.step_count += len(states)
        named = [(renamed_state(self._values(state), naming), state) for state in states]
        successors = []
        for values, state in sorted(named, key=lambda each: _rank(each[0])):
            self._watch.check()
            own = self._namer.naming(values)
            usual = renamed_state(values, own)
            number = self._numbers.setdefault(tuple(usual.values()), len(space.states))
            if number == len(space.states):
                space.states.append(state)
                space.values.append(usual)
                space.parents.append(parent)
                space.depths.append(0 if parent is None else space.depths[parent] + 1)
                self._namings.append(composed(naming, own))
                self._frontier.add(number, usual)
            successors.append(Successor(values, Arrival(number, inverted(own))))
        return successors

    def _values(self, state: State) -> Values:
        return self.space.cells.values(state, by_var_children=False)


class _Frontier:
    """Breadth first at the start. In case a limit ends the search, later states are varied."""

    def __init__(self) -> None:
        self._waiting: dict[int, None] = {}
        self._by_rarity: list[tuple[int, int]] = []
        self._sizes: Counter[tuple[int, ...]] = Counter()

    def add(self, number: int, values: Values) -> None:
        sizes = tuple(map(len, values.values()))
        self._sizes[sizes] += 1
        self._waiting[number] = None
        heappush(self._by_rarity, (self._sizes[sizes], number))

    def take(self, count: int, is_early: bool) -> list[int]:
        """Later on, by turns the newest, which is deep, and one whose sizes are the rarest."""
        taken = []
        for turn in range(count):
            number = next(iter(self._waiting) if is_early else reversed(self._waiting))
            if not is_early and turn % 2:
                while (number := heappop(self._by_rarity)[1]) not in self._waiting:
                    pass
            del self._waiting[number]
            taken.append(number)
        return taken


def tuples_rank(relations: Iterable[Tuples]) -> list[list[list[tuple[str, int]]]]:
    """A sort key."""
    return [sorted([[atom_order(atom) for atom in row] for row in each]) for each in relations]


def _rank(values: Values) -> tuple[int, list[list[list[tuple[str, int]]]]]:
    return sum(map(len, values.values())), tuples_rank(values.values())


def _refuse_lasting_skolems(space: ClassSpace) -> None:
    for skolem in space.problem.skolems:
        if skolem.term in space.cells.relations and not skolem.term.free:
            name = skolem.variable.name
            message = f"`{name}` is chosen once for a whole trace, and no test could know how."
            fix = "Keep it in a signature or a field, which the driver is then told of."
            raise AlloyError.at("testgen", skolem.variable.span, message, fix)
