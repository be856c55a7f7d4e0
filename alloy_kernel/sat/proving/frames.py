"""IC3's frames, and its questions about them to one incremental solver."""

from collections.abc import Iterable
from operator import neg

from pysat.solvers import Solver

from alloy_kernel.sat.proving.machine import BitMachine, Cube
from alloy_kernel.sat.solving.clauses import Clause, Encoder

Orbit = list[Cube]  # a lemma, and then its images

# Each query may leave an activation variable behind, which slows `get_model`.
_VARIABLES_PER_SOLVER = 1_000


def _encoder(machine: BitMachine, clauses: list[Clause]) -> Encoder:
    """The latches get the first variables, so a cube's literals are the solver's own."""
    encoder = Encoder(clauses.append)
    encoder.extend(machine.gates)
    for now, _ in machine.latches:
        encoder[now]
    encoder.require(machine.state)
    return encoder


class Frames:
    """Frame 0 is the initial states. Past the top frame there is one more, for lemmas pushed."""

    def __init__(self, machine: BitMachine) -> None:
        self.queries = 0
        self._model: list[int] = []
        self._count = len(machine.latches)
        self._clauses: list[Clause] = []
        encoder = _encoder(machine, self._clauses)
        self._next = {
            sign * encoder[now]: sign * encoder[following]
            for now, following in machine.latches
            for sign in (1, -1)
        }
        self._bad = encoder[machine.bad]
        self._steps, self._starts = encoder.switch(machine.step), encoder.switch(machine.init)
        self._variables = encoder.variables
        initial: list[Clause] = []
        _encoder(machine, initial).require(machine.init)
        self._initial = Solver(name="minisat22", bootstrap_with=initial)
        self._levels: list[dict[Cube, Orbit]] = [{}, {}]
        self._rebuild()

    def _rebuild(self) -> None:
        self._solver = Solver(name="minisat22", bootstrap_with=self._clauses)
        self._last = self._variables
        self._switches = [self._starts]
        for level in range(1, len(self._levels)):
            self._add_switch()
            for orbit in self._levels[level].values():
                self._add_clauses(orbit, level)

    def _add_switch(self) -> None:
        """Switching on a level switches on those above it."""
        self._last += 1
        self._solver.add_clause([-self._switches[-1], self._last])
        self._switches.append(self._last)

    def _add_clauses(self, orbit: Orbit, level: int) -> None:
        off = -self._switches[level]
        self._solver.append_formula([(off, *map(neg, cube)) for cube in orbit])

    @property
    def top(self) -> int:
        return len(self._levels) - 2

    def add_level(self) -> None:
        self._levels.append({})
        self._add_switch()

    def lemmas(self, level: int) -> list[Orbit]:
        return list(self._levels[level].values())

    def push(self, orbit: Orbit, level: int) -> None:
        """Moves a lemma up a level if it holds there. One that is implied there just goes."""
        if orbit[0] in self._levels[level]:
            if self.excludes(orbit[0], level + 1):
                del self._levels[level][orbit[0]]
            elif self.blocks(orbit[0], level + 1, is_lemma=True):
                self.add(orbit, level + 1)

    def cubes_above(self, level: int) -> list[Cube]:
        orbits = (orbit for each in self._levels[level + 1 :] for orbit in each.values())
        return list(dict.fromkeys(cube for orbit in orbits for cube in orbit))

    def add(self, orbit: Orbit, level: int) -> None:
        """Lemmas that it subsumes, itself among them, go from this level and those below."""
        images = [frozenset(cube) for cube in orbit[:50]]
        for lemmas in self._levels[1 : level + 1]:
            for cube in [old for old in lemmas if any(map(frozenset(old).issuperset, images))]:
                del lemmas[cube]
        self._levels[level][orbit[0]] = orbit
        self._add_clauses(orbit, level)

    def _solve(self, level: int, assumed: Iterable[int]) -> bool:
        self.queries += 1
        below = [-self._switches[level - 1]] if level else []
        # Expecting an interrupt frees the GIL, so that the process notices its parent's end.
        assumptions = [self._switches[level], *below, *assumed]
        return bool(self._solver.solve_limited(assumptions, expect_interrupt=True))

    def bad_state(self, level: int) -> Cube | None:
        if not self._solve(level, (-self._steps, self._bad)):
            return None
        self._model = self._solver.get_model()
        return self.predecessor()

    def excludes(self, state: Cube, level: int) -> bool:
        return not self._solve(level, (-self._steps, *state))

    def meets_init(self, cube: Cube) -> bool:
        return bool(self._initial.solve(cube))

    def blocks(self, cube: Cube, level: int, is_lemma: bool = False) -> Cube | None:
        """Whether no step leads into the cube from outside it in the frame below.

        If so, the part of the cube that was needed. If not, `predecessor` has such a state.
        """
        if self._last > self._variables + len(self._switches) + _VARIABLES_PER_SOLVER:
            self._rebuild()
        solver, following, assumed = self._solver, self._next, [self._steps]
        if not is_lemma:  # else the frame excludes it already
            self._last += 1
            solver.add_clause([-self._last, *map(neg, cube)])
            assumed.append(self._last)
        is_entered = self._solve(level - 1, [*assumed, *map(following.__getitem__, cube)])
        if is_entered:
            self._model = solver.get_model()
        core = set() if is_entered else set(solver.get_core() or ())
        if not is_lemma:
            solver.add_clause([-self._last])
        if is_entered or is_lemma:
            return None if is_entered else cube
        return self._apart_from_init(cube, {x for x in cube if following[x] in core})

    def _apart_from_init(self, cube: Cube, kept: set[int]) -> Cube:
        """The kept literals, with enough of the others that no initial state has them all."""
        part = tuple(literal for literal in cube if literal in kept)
        if part and (len(part) == len(cube) or not self.meets_init(part)):
            return part
        self.meets_init((*part, *cube))
        kept.update(self._initial.get_core() or cube[:1])
        return tuple(literal for literal in cube if literal in kept)

    def predecessor(self) -> Cube:
        """The current state in the last solution."""
        return tuple(self._model[1 : self._count + 1])
