"""The numbering of atoms, and the matrices that need no translating: constants and unknowns."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from alloy_kernel.logic.integers import bits_for
from alloy_kernel.logic.problem import Problem
from alloy_kernel.logic.switches import SWITCHES
from alloy_kernel.sat.circuit import Circuit
from alloy_kernel.sat.gates import FALSE, TRUE
from alloy_kernel.sat.matrix import Algebra, Matrix
from alloy_kernel.sat.numeric.listing import WIDEST_AS_SET, TooManyIntegers
from alloy_kernel.sat.numeric.numbers import CircuitInt, IntOperators
from alloy_kernel.sat.solving.watch import TooLarge

if TYPE_CHECKING:
    from alloy_kernel.sat.numeric.symbolic_algebra import SymbolicAlgebra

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
        wraps, half = scopes.ints == "wrap", 1 << (scopes.wrap_width - 1)
        numbers = range(-half, half) if wraps else scopes.integers
        self.arithmetic = IntOperators(circuit, numbers, wraps)
        self.places = problem.places
        self._symbolic: SymbolicAlgebra | None = None
        if problem.in_binary:
            from alloy_kernel.sat.numeric.symbolic_algebra import SymbolicAlgebra
            from alloy_kernel.sat.numeric.symbols import Symbols

            skolems = (
                (each.variable, each.term) for each in (*problem.witnesses, *problem.skolems)
            )
            self.places.note_unknowns(problem.meanings, skolems)
            symbols = Symbols(circuit, self.arithmetic, self._first_integer, scopes.integers)
            self._symbolic = SymbolicAlgebra(circuit, symbols, self._every_integer)
        size = max(2, self._zero + scopes.integers.stop)
        self.algebra = self._symbolic or Algebra(circuit, size)
        self.strings = self.algebra.constant(self._string_atoms.values())
        self.indices = self.algebra.constant(range(self._zero, self._zero + scopes.max_seq))
        self.axioms: list[int] = []  # at-most-one rules behind `Matrix.unique`, not yet sent
        self._tuples = 0
        self.selects = True  # whether joins may rely on the at-most-one rules

    def builtin(self, atom: int, holds: Callable[[int], bool]) -> int | str | None:
        """The integer or string that an atom is, where `holds` gives the literals' values."""
        if self._symbolic and atom > self._symbolic.symbols.every:
            return self._symbolic.symbols.value(atom, holds)
        if atom >= self._first_integer:
            return atom - self._zero
        index = atom - self._first_string
        return self._scopes.strings[index] if index >= 0 else None

    def is_constant(self, a: Matrix) -> bool:
        """Whether it is the same set in every solution."""
        return set(a.cells.values()) <= {TRUE} and not self.has_symbols(a)

    def has_symbols(self, a: Matrix) -> bool:
        return self._symbolic is not None and self._symbolic.has_symbols(a)

    def needs_more_bits(self, atom: int, width: int) -> bool:
        """Whether it is an integer, or the bit of a stored one, that `width` bits would lack."""
        kind, number = self.key(atom)
        return kind != "atom" and (bits_for(number) if kind == "integer" else number) > width

    def key(self, atom: int) -> tuple[str, int]:
        """A name for an atom, or for a bit of a stored integer, that is the same at any width."""
        if atom < self._first_integer:
            return "atom", atom
        number, end = atom - self._zero, self._scopes.integers.stop
        return ("integer", number) if number < end else ("bit", number - end)

    @property
    def chosen_numbers(self) -> list[range]:
        """The inputs of each bit vector that the solver chooses, as `Symbols.unknown` has them."""
        return list(self._symbolic.symbols.inputs.values()) if self._symbolic else []

    def string(self, text: str) -> Matrix:
        return self.algebra.singleton(self._string_atoms[text])

    def _every_integer(self) -> range:
        if self._scopes.bitwidth > WIDEST_AS_SET:
            raise TooManyIntegers(self._scopes.bitwidth, self._scopes.ints == "exact")
        return range(self._first_integer, self._zero + self._scopes.integers.stop)

    @cached_property
    def integers(self) -> Matrix:
        if self._symbolic:
            return self.algebra.singleton(self._symbolic.symbols.every)
        return self.algebra.constant(self._every_integer())

    @cached_property
    def int_next(self) -> Matrix:
        return self._successors(self._every_integer())

    @cached_property
    def index_next(self) -> Matrix:
        return self._successors(range(self._zero, self._zero + self._scopes.max_seq))

    def _successors(self, atoms: range) -> Matrix:
        size = self.algebra.size
        return self.algebra.constant([atom * size + atom + 1 for atom in atoms[:-1]], 2)

    def stepped(self, a: Matrix, by: int) -> Matrix:
        """Each integer of a set plus 1 or -1, but for the one at that end of the bit width."""
        assert self._symbolic
        symbols, arithmetic, circuit = self._symbolic.symbols, self.arithmetic, self._circuit
        end = symbols.listed[-1 if by > 0 else 0]
        cells: dict[int, int] = {}
        a = self._symbolic.listed(a)  # `Int` is one atom before this, and many after
        for atom, x in a.cells.items():
            if not symbols.is_integer(atom):
                continue
            moved = atom + by
            if atom > symbols.every:
                number = arithmetic.apply("add", symbols.number(atom), arithmetic.constant(by))
                moved = symbols.of(number)
            present = circuit.both(x, -symbols.same(atom, end))
            cells[moved] = circuit.either(cells.get(moved, FALSE), present)
        return self.algebra.matrix(1, cells, a.unique & 1)

    def atom_of(self, number: CircuitInt) -> Matrix:
        if self._symbolic and not number.by_cases:
            symbol = self._symbolic.symbols.of(number)
            return self.algebra.matrix(1, {symbol: self.arithmetic.fits(number)})
        cases = number.cases_among(self._scopes.integers)
        return self.algebra.matrix(1, {self._zero + value: x for value, x in cases.items()}, 1)

    def total(self, a: Matrix) -> CircuitInt:
        """The sum of the integers in a set."""
        if self._symbolic and self._symbolic.has_symbols(a):
            return self._symbolic.total(a)
        members = {i - self._zero: x for i, x in a.cells.items() if i >= self._first_integer}
        return self.arithmetic.sum_of(members, a.unique & 1 == 1)

    def reserve(self, tuples: int, name: str) -> None:
        if self._tuples + tuples > MOST_TUPLES:
            raise TooLarge(
                f"In this scope `{name}` could hold {tuples:,} tuples, and the limit for a whole "
                f"model is {MOST_TUPLES:,}. Use a smaller scope."
            )

    def unknown(
        self, name: str, arity: int, upper: Collection[int], unique: int, lower: Iterable[int] = ()
    ) -> Matrix:
        """A matrix with a new input for each tuple of `upper`. Those of `lower` are true."""
        unique = unique if SWITCHES.functional_columns else 0
        if self._symbolic:
            upper, unique = self._symbolic.storable(arity, upper, unique)
        self.reserve(len(upper), name)
        self._tuples += len(upper)
        cells = dict(zip(upper, self._circuit.inputs(len(upper)), strict=True))
        cells.update(dict.fromkeys(lower, TRUE))
        matrix = Matrix(arity, cells, unique * self.selects if len(cells) > 1 else -1)
        for column in range(arity):
            if unique >> column & 1:
                self.axioms += map(self._circuit.at_most_one, self.algebra.fibres(matrix, column))
        return (
            self._symbolic.with_unknown_numbers(matrix, self.axioms) if self._symbolic else matrix
        )
