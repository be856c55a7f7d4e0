"""The relational operators where integers are too many to list, and matrices hold `Symbols`.

Most operators only move atoms about, and need no change. Those that compare atoms first turn one
operand into a matrix with the other's tuples, and then do what they do for plain atoms.
"""

from collections.abc import Callable, Collection, Iterable
from functools import cache
from itertools import product
from typing import NamedTuple

from alloy_kernel.sat.circuit import Circuit
from alloy_kernel.sat.gates import FALSE, TRUE
from alloy_kernel.sat.matrix import Algebra, Cells, Matrix
from alloy_kernel.sat.numeric.numbers import CircuitInt
from alloy_kernel.sat.numeric.symbols import Symbols

_Integers = tuple[int, ...]  # the atoms for integers in one tuple
_INTEGER = -1  # in a tuple's outline: some integer


class _Columns(NamedTuple):
    """A bit for each column that has such an atom."""

    integer: int
    symbolic: int  # a symbol, or `every`
    every: int


class SymbolicAlgebra(Algebra):
    def __init__(self, circuit: Circuit, symbols: Symbols, listing: Callable[[], range]) -> None:
        """`listing` gives the integers' own atoms, or raises if they are too many."""
        super().__init__(circuit, symbols.end)
        self.symbols = symbols
        self._listing = listing
        self._columns = cache(self._columns_of)
        self._spelled = cache(self._spell_out)
        self._merged = cache(self._merge)

    def _column(self, indices: Iterable[int], arity: int, column: int) -> set[int]:
        stride, size = self.size ** (arity - 1 - column), self.size
        return {index // stride % size for index in indices}

    def _columns_of(self, a: Matrix) -> _Columns:
        symbols = self.symbols
        integer = symbolic = every = 0
        for column in range(a.arity):
            atoms = self._column(a.cells, a.arity, column)
            integer |= any(map(symbols.is_integer, atoms)) << column
            symbolic |= (max(atoms, default=0) >= symbols.every) << column
            every |= (symbols.every in atoms) << column
        return _Columns(integer, symbolic, every)

    def has_symbols(self, a: Matrix) -> bool:
        return bool(self._columns(a).symbolic)

    def listed(self, a: Matrix, columns: int = -1) -> Matrix:
        """Expands `every` to a tuple for each integer, in the columns of the bit mask."""
        columns &= self._columns(a).every
        return self._spelled(a, columns) if columns else a

    def _spell_out(self, a: Matrix, columns: int) -> Matrix:
        every, listing = self.symbols.every, self._listing()
        self.circuit.make_room(len(listing) ** columns.bit_count())
        cells: Cells = {}
        for index, x in a.cells.items():
            self.circuit.watch.spend(len(listing))
            options = [
                listing if atom == every and columns >> column & 1 else (atom,)
                for column, atom in enumerate(self.atoms(index, a.arity))
            ]
            for spelled in map(self.index, product(*options)):
                cells[spelled] = self.circuit.either(cells.get(spelled, FALSE), x)
        return self.matrix(a.arity, cells)

    def _split(self, index: int, arity: int, columns: int) -> tuple[tuple[int, ...], _Integers]:
        """The tuple with its integers blanked out (its outline), and those integers."""
        atoms = self.atoms(index, arity)
        integers = []
        for column, atom in enumerate(atoms):
            if columns >> column & 1 and self.symbols.is_integer(atom):
                atoms[column] = _INTEGER
                integers.append(atom)
        return tuple(atoms), tuple(integers)

    def _any_equal(self, integers: _Integers, others: Iterable[tuple[_Integers, int]]) -> int:
        circuit, same = self.circuit, self.symbols.same
        flat = [y for other, x in others for y in (x, circuit.all(map(same, integers, other)))]
        return circuit.pairs(flat)

    def _aligned(self, b: Matrix, like: Matrix) -> Matrix:
        """For each tuple of `like`, whether `b` has one of equal value."""
        columns = self._columns(b).symbolic | self._columns(like).symbolic
        if not columns:
            return b
        self.circuit.watch.spend(len(b.cells) + len(like.cells))
        every = self.symbols.every
        listed: dict[tuple[int, ...], list[tuple[_Integers, int]]] = {}
        symbolic: dict[tuple[int, ...], list[tuple[_Integers, int]]] = {}
        for index, x in b.cells.items():
            outline, integers = self._split(index, b.arity, columns)
            group = symbolic if max(integers, default=0) >= every else listed
            group.setdefault(outline, []).append((integers, x))
        cells = {}
        for index in like.cells:
            outline, integers = self._split(index, b.arity, columns)
            if max(integers, default=0) >= every:
                others = listed.get(outline, [])
            else:
                others = [(integers, b.cells.get(index, FALSE))]
            cells[index] = self._any_equal(integers, [*others, *symbolic.get(outline, ())])
        return self.matrix(b.arity, cells)

    def _compared(self, a: Matrix, b: Matrix) -> tuple[Matrix, Matrix]:
        """The operands, in a form in which equal tuples have equal atoms."""
        a = self._merged(self.listed(a, self._columns(b).integer))
        return a, self._aligned(self._merged(b), a)

    def _merge(self, a: Matrix) -> Matrix:
        """A set of at most one number, with a single symbol for whichever that is."""
        columns, symbols = self._columns(a), self.symbols
        if a.arity > 1 or not a.unique & 1 or not columns.symbolic or columns.every:
            return a
        options = [(x, symbols.number(i)) for i, x in a.cells.items() if symbols.is_integer(i)]
        if len(options) < 2:
            return a
        present, arithmetic = self.circuit.any([x for x, _ in options]), symbols.arithmetic
        number = arithmetic.select([*options, (-present, arithmetic.zero)])
        others = {atom: x for atom, x in a.cells.items() if not symbols.is_integer(atom)}
        return self.matrix(1, {**others, symbols.of(number): present}, 1)

    def distinct(self, a: Matrix) -> Matrix:
        a = self._merged(self.listed(a))
        columns = self._columns(a).symbolic
        if not columns or len(a.cells) < 2:
            return a
        every = self.symbols.every
        rows = [(*self._split(i, a.arity, columns), i, x) for i, x in a.cells.items()]
        earlier: dict[tuple[int, ...], list[tuple[_Integers, int]]] = {}
        cells = {}
        for outline, integers, index, x in sorted(rows, key=lambda row: max((0, *row[1]))):
            group = earlier.setdefault(outline, [])
            is_repeat = self._any_equal(integers, group) if max((0, *integers)) > every else FALSE
            cells[index] = self.circuit.both(x, -is_repeat)
            group.append((integers, x))
        return self.matrix(a.arity, cells, a.unique)

    def total(self, a: Matrix) -> CircuitInt:
        symbols, cells = self.symbols, self.distinct(a).cells.items()
        terms = [(x, symbols.number(atom)) for atom, x in cells if symbols.is_integer(atom)]
        return symbols.arithmetic.sum(terms)

    def _links(self, sources: set[int], targets: set[int]) -> Matrix:
        """Relates each source to the targets that are equal to it."""
        symbols, size = self.symbols, self.size
        integers = sorted(filter(symbols.is_integer, targets))
        symbolic = [atom for atom in integers if atom >= symbols.every]
        cells = {atom * (size + 1): TRUE for atom in sorted(sources & targets)}
        for source in sorted(filter(symbols.is_integer, sources)):
            for target in integers if source >= symbols.every else symbolic:
                cells[source * size + target] = symbols.same(source, target)
        is_function = not symbolic and symbols.every not in sources
        return self.matrix(2, cells, 2 if is_function else 0)

    def _join(self, a: Matrix, b: Matrix) -> Matrix:
        if self._columns(a).symbolic >> (a.arity - 1) or self._columns(b).symbolic & 1:
            ends = self._column(a.cells, a.arity, a.arity - 1), self._column(b.cells, b.arity, 0)
            a = super()._join(a, self._links(*ends))
        return super()._join(a, b)

    def suffixes(self, a: Matrix, prefix: Matrix) -> Matrix:
        for atom in self.atoms(next(iter(prefix.cells)), prefix.arity):
            a = self.join(self.singleton(atom), a)
        return a

    def prefixes(self, a: Matrix, suffix: Matrix) -> Matrix:
        for atom in reversed(self.atoms(next(iter(suffix.cells)), suffix.arity)):
            a = self.join(a, self.singleton(atom))
        return a

    def intersection(self, a: Matrix, b: Matrix) -> Matrix:
        if self._columns(a).every or (self.has_symbols(a) and not self.has_symbols(b)):
            a, b = b, a
        return super().intersection(*self._compared(a, b))

    def difference(self, a: Matrix, b: Matrix) -> Matrix:
        return super().difference(*self._compared(a, b))

    def override(self, a: Matrix, b: Matrix) -> Matrix:
        if not (self._columns(a).symbolic | self._columns(b).symbolic) & 1:
            return super().override(a, b)
        kept = self.difference(self.projection(a, 0), self.projection(b, 0))
        return self.union(b, self.restrict_first(a, kept))

    def _restrict(self, a: Matrix, allowed: Matrix, column: int) -> Matrix:
        a = self.listed(a, self._columns(allowed).integer << column)
        keys = Matrix(1, dict.fromkeys(sorted(self._column(a.cells, a.arity, column)), TRUE))
        return super()._restrict(a, self._aligned(allowed, keys), column)

    def identity(self, a: Matrix) -> Matrix:
        return super().identity(self.listed(a))

    def _warshall(self, a: Matrix) -> Matrix:
        a = self.listed(a)
        if self.has_symbols(a):  # a pair also leads to each atom that equals its target
            sources, targets = (self._column(a.cells, 2, column) for column in (0, 1))
            a = super()._join(a, self._links(targets, sources | targets))
        return super()._warshall(a)

    def summands(self, a: Matrix) -> list[int]:
        return super().summands(self.distinct(a))

    def lone(self, a: Matrix) -> int:
        return super().lone(self.listed(a))

    def overlap(self, a: Matrix, b: Matrix) -> int:
        if self.has_symbols(a) or self.has_symbols(b):
            return self.some(self.intersection(a, b))
        return super().overlap(a, b)

    def subset(self, a: Matrix, b: Matrix) -> int:
        return super().subset(*self._compared(a, b))

    def within(self, a: Matrix, *factors: Matrix) -> int:
        a = self.listed(a)
        aligned, remaining = [], a.arity
        for factor in factors:
            remaining -= factor.arity
            stride, span = self.size**remaining, self.size**factor.arity
            parts = Matrix(factor.arity, {index // stride % span: TRUE for index in a.cells})
            aligned.append(self._aligned(factor, parts))
        return super().within(a, *aligned)

    def equal(self, a: Matrix, b: Matrix) -> int:
        if a is not b and (self.has_symbols(a) or self.has_symbols(b)):
            return self.circuit.both(self.subset(a, b), self.subset(b, a))
        return super().equal(a, b)

    def storable(self, arity: int, upper: Collection[int], unique: int) -> tuple[list[int], int]:
        """A stored relation's upper bound and `unique` mask, with `every` expanded.

        `every` stays only in a last column that holds one number, which becomes a bit vector.
        """
        symbols, last = self.symbols, 1 << (arity - 1)
        rows = ([min(atom, symbols.every) for atom in self.atoms(i, arity)] for i in upper)
        bound = Matrix(arity, dict.fromkeys(map(self.index, rows), TRUE))
        bound = self.listed(bound, ~(unique & last))
        if not self._columns(bound).every:
            return sorted(bound.cells), unique
        kept = [
            index
            for index in sorted(bound.cells)
            if (atom := index % self.size) not in symbols.listed
            or index - atom + symbols.every not in bound.cells
        ]
        return kept, last

    def with_unknown_numbers(self, a: Matrix, axioms: list[int]) -> Matrix:
        """With a new symbol for each `every`. An absent number is 0, so that it has one form."""
        symbols, circuit = self.symbols, self.circuit
        cells = {}
        for index, x in a.cells.items():
            if index % self.size == symbols.every:
                symbol = symbols.unknown()
                axioms.append(circuit.either(x, -circuit.any(symbols.inputs[symbol])))
                index += symbol - symbols.every
            cells[index] = x
        return Matrix(a.arity, cells, a.unique)

    def inputs_of(self, a: Matrix) -> Matrix:
        if not self.has_symbols(a):
            return a
        symbols, cells = self.symbols, {}
        for index, x in a.cells.items():
            atom = index % self.size
            if atom > symbols.every:
                literals = zip(symbols.tags, (x, *symbols.inputs[atom]), strict=False)
                cells.update({index - atom + tag: literal for tag, literal in literals})
            else:
                cells[index] = x
        return Matrix(a.arity, cells)
