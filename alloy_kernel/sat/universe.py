"""The numbering of atoms, and the matrices that need no translating: constants and unknowns."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from functools import cached_property

from alloy_kernel.logic.problem import Problem
from alloy_kernel.logic.switches import SWITCHES
from alloy_kernel.sat.circuit import Circuit
from alloy_kernel.sat.gates import TRUE
from alloy_kernel.sat.matrix import Algebra, Matrix
from alloy_kernel.sat.numbers import Cases, Number
from alloy_kernel.sat.watch import TooLarge

WIDEST_AS_SET = 16
MOST_TUPLES = 1_000_000


class Universe:
    """The signatures' atoms come first, then the strings, then the integers."""

    def __init__(self, problem: Problem, circuit: Circuit) -> None:
        self._scopes = scopes = problem.scopes
        self._circuit = circuit
        self._first_string = problem.atom_count
        self._first_integer = problem.atom_count + len(scopes.strings)
        self._zero = self._first_integer - scopes.integers.start
        self._string_atoms = {
            text: atom for atom, text in enumerate(scopes.strings, problem.atom_count)
        }
        self.algebra = Algebra(circuit, max(2, self._zero + scopes.integers.stop))
        self.strings = self.algebra.constant(self._string_atoms.values())
        self.indices = self.algebra.constant(range(self._zero, self._zero + scopes.max_seq))
        self.axioms: list[int] = []  # what makes the matrices' `unique` true; still to be required
        self._tuples = 0

    def builtin(self, atom: int) -> int | str | None:
        """The integer or string that an atom is."""
        if atom >= self._first_integer:
            return atom - self._zero
        return (
            self._scopes.strings[atom - self._first_string] if atom >= self._first_string else None
        )

    def string(self, text: str) -> Matrix:
        return self.algebra.singleton(self._string_atoms[text])

    def _every_integer(self) -> range:
        if self._scopes.bitwidth > WIDEST_AS_SET:
            raise TooLarge(
                f"Integers have {self._scopes.bitwidth} bits here, and `Int` can be used as a set "
                f"only up to {WIDEST_AS_SET} bits. State a smaller width, such as `4 Int`: "
                "numbers are still computed exactly."
            )
        return range(self._first_integer, self._zero + self._scopes.integers.stop)

    @cached_property
    def integers(self) -> Matrix:
        return self.algebra.constant(self._every_integer())

    @cached_property
    def int_next(self) -> Matrix:
        size = self.algebra.size
        return self.algebra.constant([a * size + a + 1 for a in self._every_integer()[:-1]], 2)

    def atom_of(self, number: Number) -> Matrix:
        cases = number.cases_among(self._scopes.integers)
        return self.algebra.matrix(1, {self._zero + value: x for value, x in cases.items()}, 1)

    def integers_in(self, a: Matrix) -> Cases:
        return {atom - self._zero: x for atom, x in a.cells.items() if atom >= self._first_integer}

    def reserve(self, tuples: int, name: str) -> None:
        if self._tuples + tuples > MOST_TUPLES:
            raise TooLarge(
                f"In this scope `{name}` could hold {tuples:,} tuples, and the limit for a whole "
                f"model is {MOST_TUPLES:,}. Use a smaller scope."
            )

    def unknown(
        self, arity: int, upper: Collection[int], unique: int, lower: Iterable[int] = ()
    ) -> Matrix:
        """A matrix of new inputs."""
        unique = unique if SWITCHES.functional_columns else 0
        self._tuples += len(upper)
        cells = dict(zip(upper, self._circuit.inputs(len(upper)), strict=True))
        cells.update(dict.fromkeys(lower, TRUE))
        matrix = Matrix(arity, cells, unique if len(cells) > 1 else -1)
        for column in range(arity):
            if unique >> column & 1:
                self.axioms += map(self._circuit.at_most_one, self.algebra.fibres(matrix, column))
        return matrix
