"""In the solver process: every solution of one formula, for each of many inputs."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import compress, count
from operator import eq
from typing import TYPE_CHECKING

from pysat.solvers import Solver

if TYPE_CHECKING:
    from alloy_kernel.sat.solving.lanes import Valuation

# Each question leaves an activation variable behind, which slows `get_model`: so restart often.
_QUESTIONS_PER_SOLVER = 500
_MOST_BLOCKED = 200  # more blocking clauses than this slow the solver more than a split does
_ANSWER_SIZE = 20_000


class Enumerator:
    """Enumerates with blocking clauses. A pinned input that no clause reads is passed as 0."""

    def __init__(
        self, clauses: list[list[int]], variables: int, pinned: list[int], shown: list[int]
    ) -> None:
        self._clauses, self._variables, self._shown = clauses, variables, shown
        self._none_pinned = [-literal for literal in pinned]
        self._places = [abs(literal) - 1 for literal in shown]
        self._restart()

    def _restart(self) -> None:
        self._solver = Solver(name="minisat22", bootstrap_with=self._clauses)
        self._solver.add_clause([self._variables, -self._variables])
        self._switch = self._variables

    def answer(self, inputs: list[Valuation], most: int) -> list[list[Valuation]]:
        """Up to `most` solutions for each input, or for the first few if they have very many."""
        answers = []
        size = 0
        for holding in inputs:
            assumed = list(filter(None, _flipped(self._none_pinned, holding)))
            answers.append(sorted(self._solutions(assumed, most)))
            size += len(answers[-1])
            if size > _ANSWER_SIZE:
                break
        return answers

    def _solutions(self, assumed: list[int], most: int) -> list[Valuation]:
        found: list[Valuation] = []
        parts: list[tuple[list[int], list[Valuation]]] = [(assumed, [])]
        while parts:
            cube, known = parts.pop()
            for solution in self._others(cube, known):
                found.append(solution)
                known.append(solution)
                if len(found) == most:
                    return found
                if len(known) > _MOST_BLOCKED:
                    parts += self._halves(cube, known)
                    break
        return found

    def _others(self, cube: list[int], known: list[Valuation]) -> Iterator[Valuation]:
        """The solutions not in `known`. A fresh activation literal guards the blocking clauses."""
        if self._switch > self._variables + _QUESTIONS_PER_SOLVER:
            self._restart()
        solver, shown = self._solver, self._shown
        solver.add_clause([-self._switch] if self._switch > self._variables else [1])
        self._switch += 1
        blocking, assumed = [*shown, -self._switch], [*cube, self._switch]
        for solution in known:
            solver.add_clause(_flipped(blocking, solution))
        # Expecting an interrupt frees the GIL, so that the process notices its parent's end.
        while solver.solve_limited(assumed, expect_interrupt=True):
            values = map(solver.get_model().__getitem__, self._places)
            solution = tuple(compress(count(), map(eq, values, shown)))
            yield solution
            solver.add_clause(_flipped(blocking, solution))

    def _halves(
        self, cube: list[int], known: list[Valuation]
    ) -> list[tuple[list[int], list[Valuation]]]:
        """The question split on the literal that divides the known solutions most evenly."""
        counts = [0] * len(self._shown)
        for solution in known:
            for place in solution:
                counts[place] += 1
        place = min(range(len(counts)), key=lambda at: abs(2 * counts[at] - len(known)))
        literal = self._shown[place]
        return [
            ([*cube, literal], [each for each in known if place in each]),
            ([*cube, -literal], [each for each in known if place not in each]),
        ]


def _flipped(literals: list[int], places: Valuation) -> list[int]:
    flipped = literals.copy()
    for place in places:
        flipped[place] = -flipped[place]
    return flipped
