"""Relations as sparse Boolean matrices, with a literal for each tuple, and their operators."""

from collections.abc import Iterable, Sequence

from alloy_kernel.sat.circuit import Circuit
from alloy_kernel.sat.gates import FALSE, TRUE

Cells = dict[int, int]

_MANY_CELLS = 1_000


class Matrix:
    """`cells` maps a tuple to its literal, never FALSE. Of 10 atoms, (3, 7) has the index 37.

    `unique` has a bit for each column that the others determine, as in `f: A -> lone B`. The solver
    is told that separately; here it turns joins into multiplexers and keeps counts small.
    """

    __slots__ = ("arity", "cells", "members", "rows", "unique", "upturned")

    def __init__(self, arity: int, cells: Cells, unique: int = 0) -> None:
        self.arity = arity
        self.cells = cells
        self.unique = unique
        # Views, made on first use.
        self.rows: dict[int, Matrix] | None = None
        self.upturned: dict[int, Matrix] | None = None
        self.members: list[tuple[Matrix, int]] | None = None


class Algebra:
    """The operators over one universe. A matrix is never changed once made."""

    def __init__(self, circuit: Circuit, size: int) -> None:
        self.circuit = circuit
        self.size = size
        self._singletons: dict[tuple[int, int], Matrix] = {}
        self._empties: dict[int, Matrix] = {}
        self._joins: dict[tuple[Matrix, Matrix], Matrix] = {}
        self._closures: dict[Matrix, Matrix] = {}

    def index(self, atoms: Iterable[int]) -> int:
        index = 0
        for atom in atoms:
            index = index * self.size + atom
        return index

    def atoms(self, index: int, arity: int) -> list[int]:
        atoms = [0] * arity
        for column in range(arity - 1, -1, -1):
            index, atoms[column] = divmod(index, self.size)
        return atoms

    def empty(self, arity: int) -> Matrix:
        return self._empties.get(arity) or self._empties.setdefault(arity, Matrix(arity, {}, -1))

    def singleton(self, index: int, arity: int = 1) -> Matrix:
        key = (index, arity)
        known = self._singletons.get(key)
        return known or self._singletons.setdefault(key, Matrix(arity, {index: TRUE}, -1))

    def matrix(self, arity: int, cells: Cells, unique: int = 0) -> Matrix:
        """Drops FALSE cells. Empty and singleton matrices are interned, so that caches hit."""
        if FALSE in cells.values():
            cells = {index: literal for index, literal in cells.items() if literal != FALSE}
        if len(cells) > 1:
            return Matrix(arity, cells, unique)
        for index, literal in cells.items():
            return self.singleton(index, arity) if literal == TRUE else Matrix(arity, cells, -1)
        return self.empty(arity)

    def constant(self, indices: Iterable[int], arity: int = 1) -> Matrix:
        matrix = self.matrix(arity, dict.fromkeys(indices, TRUE))
        if arity > 1 and len(matrix.cells) > 1:
            for column in range(arity):
                if len(self.fibres(matrix, column)) == len(matrix.cells):
                    matrix.unique |= 1 << column
        return matrix

    def listed(self, a: Matrix, columns: int = -1) -> Matrix:
        """The same set, with a cell for each tuple. Only `SymbolicAlgebra` has other forms."""
        return a

    def distinct(self, a: Matrix) -> Matrix:
        """The same set, with no two cells that hold for one tuple."""
        return a

    def inputs_of(self, a: Matrix) -> Matrix:
        """A stored relation's matrix, with a cell for each solver input that decides it."""
        return a

    def members(self, a: Matrix) -> list[tuple[Matrix, int]]:
        """Each tuple as a matrix of its own, with its literal."""
        if a.members is None:
            a.members = [(self.singleton(i, a.arity), literal) for i, literal in a.cells.items()]
        return a.members

    def fibres(self, a: Matrix, column: int) -> list[list[int]]:
        """The literals, grouped by the tuple's other columns."""
        if a.arity == 1:
            return [list(a.cells.values())]
        stride, size = self.size ** (a.arity - 1 - column), self.size
        groups: dict[int, list[int]] = {}
        for index, literal in a.cells.items():
            groups.setdefault(index - index // stride % size * stride, []).append(literal)
        return list(groups.values())

    def rows(self, a: Matrix) -> dict[int, Matrix]:
        """`atom.a` for each atom."""
        if a.rows is None:
            stride = self.size ** (a.arity - 1)
            groups: dict[int, Cells] = {}
            for index, literal in a.cells.items():
                groups.setdefault(index // stride, {})[index % stride] = literal
            arity, unique = a.arity - 1, a.unique >> 1
            a.rows = {atom: self.matrix(arity, row, unique) for atom, row in groups.items()}
        return a.rows

    def upturned(self, a: Matrix) -> dict[int, Matrix]:
        """`a.atom` for each atom."""
        if a.upturned is None:
            size = self.size
            groups: dict[int, Cells] = {}
            for index, literal in a.cells.items():
                groups.setdefault(index % size, {})[index // size] = literal
            arity = a.arity - 1
            unique = a.unique & (1 << arity) - 1
            a.upturned = {atom: self.matrix(arity, row, unique) for atom, row in groups.items()}
        return a.upturned

    def join(self, a: Matrix, b: Matrix) -> Matrix:
        key = (a, b)
        result = self._joins.get(key)
        if result is None:
            result = self._joins[key] = self._join(a, b)
        return result

    def _join(self, a: Matrix, b: Matrix) -> Matrix:
        arity = a.arity + b.arity - 2
        if not a.cells or not b.cells:
            return self.empty(arity)
        if a.arity == 1:
            return self._image(a, self.rows(b), b.unique & 1, b.unique >> 1, arity)
        a_selects = a.unique >> (a.arity - 1) & 1
        a_unique = a.unique & (1 << (a.arity - 1)) - 1
        if b.arity == 1:
            return self._image(b, self.upturned(a), a_selects, a_unique, arity)
        size, stride, rows = self.size, self.size ** (b.arity - 1), self.rows(b)
        swap = b.unique & 1 and not a_selects
        terms: dict[int, list[int]] = {}
        for index, x in a.cells.items():
            row = rows.get(index % size)
            if row is not None:
                base = index // size * stride
                for rest, y in row.cells.items():
                    pair = [y, x] if swap else [x, y]
                    known = terms.get(base + rest)
                    if known is None:
                        terms[base + rest] = pair
                    else:
                        known += pair
            if not index & 0xFF:
                self.circuit.watch.check()
        unique = a_unique if b.unique & 1 else 0
        if a_selects:
            unique |= b.unique >> 1 << (a.arity - 1)
        return self._sums(arity, terms, a_selects or swap, unique)

    def _image(
        self, keys: Matrix, rows: dict[int, Matrix], rows_select: int, unique: int, arity: int
    ) -> Matrix:
        """The union of the rows whose key is present."""
        if len(keys.cells) == 1:
            for atom, x in keys.cells.items():
                if x == TRUE:
                    return rows.get(atom) or self.empty(arity)
        keys_select = keys.unique & 1
        swap = rows_select and not keys_select
        terms: dict[int, list[int]] = {}
        for atom, x in keys.cells.items():
            row = rows.get(atom)
            if row is not None:
                for index, y in row.cells.items():
                    pair = [y, x] if swap else [x, y]
                    known = terms.get(index)
                    if known is None:
                        terms[index] = pair
                    else:
                        known += pair
        return self._sums(arity, terms, keys_select or swap, unique if keys_select else 0)

    def _sums(self, arity: int, terms: dict[int, list[int]], select: int, unique: int) -> Matrix:
        pairs = self.circuit.pairs
        return self.matrix(arity, {i: pairs(flat, select) for i, flat in terms.items()}, unique)

    def suffixes(self, a: Matrix, prefix: Matrix) -> Matrix:
        """The rest of each tuple of `a` that starts with the one tuple of `prefix`."""
        for atom in self.atoms(next(iter(prefix.cells)), prefix.arity):
            a = self.rows(a).get(atom) or self.empty(a.arity - 1)
        return a

    def prefixes(self, a: Matrix, suffix: Matrix) -> Matrix:
        for atom in reversed(self.atoms(next(iter(suffix.cells)), suffix.arity)):
            a = self.upturned(a).get(atom) or self.empty(a.arity - 1)
        return a

    def projection(self, a: Matrix, column: int) -> Matrix:
        stride, size = self.size ** (a.arity - 1 - column), self.size
        groups: dict[int, list[int]] = {}
        for index, literal in a.cells.items():
            groups.setdefault(index // stride % size, []).append(literal)
        some = self.circuit.any
        return self.matrix(1, {index: some(group) for index, group in groups.items()})

    def product(self, a: Matrix, b: Matrix) -> Matrix:
        stride, both = self.size**b.arity, self.circuit.both
        self.circuit.make_room(len(a.cells) * len(b.cells))
        cells = {i * stride + j: both(x, y) for i, x in a.cells.items() for j, y in b.cells.items()}
        unique = a.unique & (1 << a.arity) - 1 | b.unique << a.arity
        return self.matrix(a.arity + b.arity, cells, unique)

    def union(self, *parts: Matrix) -> Matrix:
        filled = [part for part in parts if part.cells]
        if len(filled) < 2:
            return filled[0] if filled else parts[0]
        cells = filled[0].cells.copy()
        shared: dict[int, list[int]] = {}
        for part in filled[1:]:
            for index in cells.keys() & part.cells.keys():
                shared.setdefault(index, []).append(cells[index])
            cells.update(part.cells)
        circuit = self.circuit
        for index, others in shared.items():
            if len(others) == 1:
                cells[index] = -circuit.both(-others[0], -cells[index])
            else:
                cells[index] = circuit.any([*others, cells[index]])
        return self.matrix(parts[0].arity, cells)

    def intersection(self, a: Matrix, b: Matrix) -> Matrix:
        if len(a.cells) > len(b.cells):
            a, b = b, a
        both, other = self.circuit.both, b.cells
        cells = {i: both(x, other[i]) for i, x in a.cells.items() if i in other}
        return self.matrix(a.arity, cells, a.unique | b.unique)

    def difference(self, a: Matrix, b: Matrix) -> Matrix:
        shared = a.cells.keys() & b.cells.keys()
        if not shared:
            return a
        both, cells = self.circuit.both, a.cells.copy()
        for index in shared:
            cells[index] = both(cells[index], -b.cells[index])
        return self.matrix(a.arity, cells, a.unique)

    def override(self, a: Matrix, b: Matrix) -> Matrix:
        stride, circuit = self.size ** (a.arity - 1), self.circuit
        replaced, cells = self.projection(b, 0).cells, b.cells.copy()
        for index, x in a.cells.items():
            hidden = replaced.get(index // stride)
            cells[index] = (
                x if hidden is None else circuit.choose(hidden, cells.get(index, FALSE), x)
            )
        unique = a.unique & b.unique & ~1
        return self.matrix(a.arity, cells, unique)

    def restrict_first(self, a: Matrix, allowed: Matrix) -> Matrix:
        return self._restrict(a, allowed, 0)

    def restrict_last(self, a: Matrix, allowed: Matrix) -> Matrix:
        return self._restrict(a, allowed, a.arity - 1)

    def _restrict(self, a: Matrix, allowed: Matrix, column: int) -> Matrix:
        stride, size = self.size ** (a.arity - 1 - column), self.size
        both, keep = self.circuit.both, allowed.cells.get
        cells = {i: both(x, y) for i, x in a.cells.items() if (y := keep(i // stride % size))}
        if cells == a.cells:
            return a
        return self.matrix(a.arity, cells, a.unique | (allowed.unique & 1) << column)

    def transpose(self, a: Matrix) -> Matrix:
        size = self.size
        cells = {i % size * size + i // size: x for i, x in a.cells.items()}
        return self.matrix(2, cells, a.unique >> 1 & 1 | (a.unique & 1) << 1)

    def identity(self, a: Matrix) -> Matrix:
        return self.matrix(2, {atom * (self.size + 1): x for atom, x in a.cells.items()}, 3)

    def closure(self, a: Matrix) -> Matrix:
        if a not in self._closures:
            is_constant = all(x == TRUE for x in a.cells.values())
            self._closures[a] = self._constant_closure(a) if is_constant else self._warshall(a)
        return self._closures[a]

    def _constant_closure(self, a: Matrix) -> Matrix:
        """Warshall's algorithm too, but a whole row at a time."""
        rows = {atom: set(row.cells) for atom, row in self.rows(a).items()}
        for middle, onward in rows.items():
            self.circuit.watch.check()
            for row in rows.values():
                if middle in row:
                    row |= onward
        size = self.size
        return self.matrix(2, {i * size + j: TRUE for i, row in rows.items() for j in sorted(row)})

    def _warshall(self, a: Matrix) -> Matrix:
        circuit = self.circuit
        rows = {atom: row.cells.copy() for atom, row in self.rows(a).items()}
        for middle, onward in rows.items():
            circuit.watch.check()
            for source, row in rows.items():
                x = row.get(middle)
                if x is None or source == middle:
                    continue
                for target, y in onward.items():
                    if target != middle:
                        known = row.get(target)
                        path = circuit.pairs((x, y, known, TRUE)) if known else circuit.both(x, y)
                        if path != FALSE:
                            row[target] = path
        size = self.size
        return self.matrix(2, {i * size + j: x for i, row in rows.items() for j, x in row.items()})

    def select(self, options: Sequence[tuple[int, Matrix]]) -> Matrix:
        """A multiplexer over (selector, matrix) pairs. At most one selector may hold."""
        terms: dict[int, list[int]] = {}
        unique = -1
        for chosen, option in options:
            unique &= option.unique
            for index, x in option.cells.items():
                terms.setdefault(index, []).extend((chosen, x))
        return self._sums(options[0][1].arity, terms, True, unique)

    def choose(self, condition: int, a: Matrix, b: Matrix) -> Matrix:
        choose, then, otherwise = self.circuit.choose, a.cells.get, b.cells.get
        cells = {
            i: choose(condition, then(i, FALSE), otherwise(i, FALSE)) for i in a.cells | b.cells
        }
        return self.matrix(a.arity, cells, a.unique & b.unique)

    def some(self, a: Matrix) -> int:
        return self.circuit.any(a.cells.values())

    def summands(self, a: Matrix) -> list[int]:
        """Literals of which `#a` hold: one for each tuple, or fewer if a column is `unique`."""
        columns = [column for column in range(a.arity) if a.unique >> column & 1]
        if not columns or len(a.cells) < 2:
            return list(a.cells.values())
        fibres = min((self.fibres(a, column) for column in columns), key=len)
        return [self.circuit.any(fibre) for fibre in fibres]

    def lone(self, a: Matrix) -> int:
        if a.arity == 1 and a.unique & 1:
            return TRUE
        return self.circuit.at_most_one(self.summands(a))

    def overlap(self, a: Matrix, b: Matrix) -> int:
        if b.arity == 1 and b.unique & 1 and not a.unique & 1:
            a, b = b, a
        flat: list[int] = []
        for index in a.cells.keys() & b.cells.keys():
            flat += (a.cells[index], b.cells[index])
        return self.circuit.pairs(flat, a.arity == 1 and a.unique & 1)

    def _excess(self, a: Matrix, b: Matrix) -> list[int]:
        """The pairs of which one holds when `a` has a tuple that `b` lacks."""
        if len(a.cells) > _MANY_CELLS:  # a gate that the circuit already has counts as no work
            self.circuit.watch.check()
        flat: list[int] = []
        other = b.cells.get
        for index, x in a.cells.items():
            y = other(index, FALSE)
            if y != TRUE and y != x:
                flat += (x, -y)
        return flat

    def subset(self, a: Matrix, b: Matrix) -> int:
        return -self.circuit.pairs(self._excess(a, b), a.arity == 1 and a.unique & 1)

    def within(self, a: Matrix, *factors: Matrix) -> int:
        """`a` is a subset of the product, which is not built."""
        flat: list[int] = []
        remaining = a.arity
        for factor in factors:
            remaining -= factor.arity
            stride, span, allowed = self.size**remaining, self.size**factor.arity, factor.cells.get
            for index, x in a.cells.items():
                y = allowed(index // stride % span, FALSE)
                if y != TRUE:
                    flat += (x, -y)
        return -self.circuit.pairs(flat)

    def equal(self, a: Matrix, b: Matrix) -> int:
        if a is b:
            return TRUE
        if a.arity == 1 and (a.unique | b.unique) & 1:
            return self.circuit.both(self.subset(a, b), self.subset(b, a))
        return -self.circuit.pairs(self._excess(a, b) + self._excess(b, a))
