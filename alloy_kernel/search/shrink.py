"""Makes a solution easy to read, within a fixed effort: no spare atom or tuple, small numbers."""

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
        """First fewer atoms, whatever that does to the fields; then fewer tuples; then numbers."""
        atoms = [
            x
            for name, cells in self._cells.items()
            if isinstance(name, Sig) and not name.subset_of
            for x in cells
        ]
        everything = [x for cells in self._cells.values() for x in cells]
        numbers = self._encoding.translator.universe.chosen_numbers
        bits = dict.fromkeys(x for number in numbers for x in number)
        tuples = [x for x in everything if x not in bits]
        prefer = [-x for x in (*tuples, *bits)]
        for cells in (atoms, tuples):
            self._drop_from(cells, prefer)
        if numbers:
            self._reduce(numbers, prefer)

    def _reduce(self, numbers: list[range], prefer: list[int]) -> None:
        """Coarse steps come first, so that no number stays huge if the questions run out."""
        self._shorten(numbers, prefer)
        free = [number for number in numbers if self._can_clear_a_bit(number, prefer)]
        for number in free:
            self._shorten([number], prefer)
        for number in free:
            if self._can_clear_a_bit(number, prefer):
                for bit in reversed(number):  # the sign comes last
                    if bit not in self._inputs or self._ask([-bit], prefer).outcome:
                        self._kept.append(-bit)

    def _can_clear_a_bit(self, number: range, prefer: list[int]) -> bool:
        """If not, the number is as near to 0 as it can be, and is kept there."""
        ones = [bit for bit in number if bit in self._inputs]
        before = self._inputs
        can = ones and self._ask([-self._encoding.circuit.all(ones)], prefer).outcome
        self._inputs = before  # the answer may have set greater bits
        if not can:
            self._kept += [-bit for bit in number if bit not in before]
        return bool(can)

    def _shorten(self, numbers: list[range], prefer: list[int]) -> None:
        """Bisects for the fewest bits that hold all of these numbers, and keeps them to that."""

        def length() -> int:
            inputs = self._inputs
            return max((x - each.start for each in numbers for x in each if x in inputs), default=0)

        def within(bits: int) -> list[int]:
            return [-x for number in numbers for x in number[bits + 1 :]]

        least = middle = 0
        while least < length():
            if not self._ask(within(middle), prefer).outcome:
                least = middle + 1
            middle = (least + length()) // 2
        self._kept += within(length())

    def _drop_from(self, cells: list[int], prefer: list[int]) -> None:
        circuit = self._encoding.circuit
        while True:
            holds = circuit.valuation(self._inputs)
            self._kept += [-x for x in cells if not holds(x)]
            cells = [x for x in cells if holds(x)]
            if not cells or not self._ask([-circuit.all(cells)], prefer).outcome:
                return
