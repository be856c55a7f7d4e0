"""Makes a solution easy to read, within a fixed effort: no atom or tuple that can simply go."""

from collections.abc import Sequence
from contextlib import suppress

from alloy_kernel.sat.encoding import Encoding
from alloy_kernel.sat.gates import FALSE, TRUE
from alloy_kernel.sat.solving.solver import SatAnswer
from alloy_kernel.sat.solving.watch import Exhausted
from alloy_kernel.search.decode import Solution
from alloy_kernel.semantics.typed import Field, Sig

_QUESTIONS = 150
_CONFLICTS = 1_000
_GATES_ASKED = 5_000_000  # over all questions: it stops only large problems, where each is slow


def shrink(encoding: Encoding, solution: Solution, kept: Sequence[int] = ()) -> Solution:
    """The `kept` literals are true in `solution`, and stay true in the result."""
    shrinker = _Shrinker(encoding, solution, kept)
    with suppress(Exhausted):  # the solution so far is as true, if less tidy
        if encoding.problem.command.kind == "run":
            shrinker.populate()
        shrinker.minimize()
    return shrinker.solution


class _Shrinker:
    def __init__(self, encoding: Encoding, solution: Solution, kept: Sequence[int]) -> None:
        self._encoding = encoding
        self._length = solution.length
        self._inputs = solution.inputs
        self._kept = [encoding.goal(solution.length), *kept]
        self._questions = min(_QUESTIONS, 3 + _GATES_ASKED // len(encoding.circuit.gates))
        self._cells: dict[Sig | Field, list[int]] = {}
        for name, _, matrix in encoding.stored(solution.length):
            self._cells.setdefault(name, []).extend(x for x in matrix.cells.values() if x != TRUE)

    @property
    def solution(self) -> Solution:
        return Solution(self._length, self._inputs)

    def _ask(self, assumptions: Sequence[int], prefer: Sequence[int] = ()) -> SatAnswer:
        self._questions -= 1
        if self._questions < 0:
            return SatAnswer(None, [])
        answer = self._encoding.solve([*self._kept, *assumptions], _CONFLICTS, prefer)
        if answer.outcome:
            self._inputs = frozenset(answer.literals)
        return answer

    def populate(self) -> None:
        """Keep each signature and field non-empty; where they conflict, the first declared."""
        encoding, circuit = self._encoding, self._encoding.circuit
        states = range(self._length)
        wishes = [
            circuit.any(
                [encoding.algebra.some(encoding.matrix(name, t, self._length)) for t in states]
            )
            for name in encoding.problem.meanings
            if not name.is_meta
        ]
        wishes = [wish for wish in dict.fromkeys(wishes) if wish not in (TRUE, FALSE)]
        if not wishes or self._ask(wishes).outcome:
            self._kept += wishes
            return
        for wish in wishes:
            if circuit.valuation(self._inputs)(wish) or self._ask([wish]).outcome:
                self._kept.append(wish)

    def minimize(self) -> None:
        """First fewer atoms, whatever that does to the fields; then fewer tuples."""
        atoms = [
            x
            for name, cells in self._cells.items()
            if isinstance(name, Sig) and not name.subset_of
            for x in cells
        ]
        everything = [x for cells in self._cells.values() for x in cells]
        for cells in (atoms, everything):
            self._drop_from(cells, [-x for x in everything])

    def _drop_from(self, cells: list[int], prefer: list[int]) -> None:
        circuit = self._encoding.circuit
        while True:
            holds = circuit.valuation(self._inputs)
            self._kept += [-x for x in cells if not holds(x)]
            cells = [x for x in cells if holds(x)]
            if not cells or not self._ask([-circuit.all(cells)], prefer).outcome:
                return
