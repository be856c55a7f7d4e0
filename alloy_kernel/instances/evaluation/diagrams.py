"""Sets and numbers that depend on quantified sets, with a binary decision diagram for each part."""

import operator
import os
from collections.abc import Callable, Iterable
from functools import reduce

from oxidd.bcdd import BCDDFunction, BCDDManager

from alloy_kernel.instances.trace import Atom, Row
from alloy_kernel.semantics.typed import Var

Bit = BCDDFunction
Rows = dict[Row, Bit]  # when each tuple is in the set

_MOST_NODES = 1 << 21


class Cases(dict[int, Bit]):
    """When a number has each value."""


class Diagrams:
    def __init__(self, check: Callable[[], None]) -> None:
        """`check` is called between operations, and raises to stop the work."""
        self._check = check
        os.environ.setdefault("OXIDD_STACK_SIZE", str(1 << 26))  # or it reserves a gigabyte
        self._manager = BCDDManager(4 * _MOST_NODES, _MOST_NODES // 2, 1)
        self.true, self.false = self._manager.true(), self._manager.false()
        self._numbers: dict[tuple[Var, Row], int] = {}

    def check_room(self) -> None:
        self._check()
        manager = self._manager
        if manager.approx_num_inner_nodes() > 2 * _MOST_NODES:
            manager.gc()
            if manager.num_inner_nodes() > _MOST_NODES:
                raise MemoryError

    def unknown(self, variable: Var, rows: Iterable[Row]) -> Rows:
        """Any subset of the rows. Tuples about one atom are neighbours, for small diagrams."""
        keys, numbers = [(variable, row) for row in rows], self._numbers
        if fresh := sorted((key for key in keys if key not in numbers), key=_rank):
            numbers.update(zip(fresh, self._manager.add_vars(len(fresh)), strict=True))
            self._manager.set_var_order([numbers[key] for key in sorted(numbers, key=_rank)])
        return {key[1]: self._manager.var(numbers[key]) for key in keys}

    def example(self, condition: Bit, rows: Rows) -> frozenset[Row]:
        """The tuples of an unknown in one way to meet the condition, always the same way."""
        cube = condition.pick_cube_dd()
        return frozenset(row for row, bit in rows.items() if cube.imp(bit).valid())

    def all(self, bits: Iterable[Bit]) -> Bit:
        result = self.true
        for bit in bits:
            result &= bit
            if result == self.false:
                break
            self.check_room()
        return result

    def any(self, bits: Iterable[Bit]) -> Bit:
        return ~self.all(~bit for bit in bits)

    def gathered(self, parts: Iterable[tuple[Row, Bit]]) -> Rows:
        rows: Rows = {}
        for row, bit in parts:
            self._check()
            if bit != self.false:
                rows[row] = rows[row] | bit if row in rows else bit
        self.check_room()
        return rows

    def cases(self, parts: Iterable[tuple[int, Bit]]) -> Cases:
        rows = self.gathered(((value,), bit) for value, bit in parts)
        return Cases({int(value): bit for (value,), bit in rows.items()})

    def combined(self, a: Cases, b: Cases, compute: Callable[[int, int], int]) -> Cases:
        pairs = ((v, w, x & y) for v, x in a.items() for w, y in b.items())
        return self.cases((compute(v, w), bit) for v, w, bit in pairs if bit != self.false)

    def sum(self, terms: Iterable[tuple[Bit, Cases]]) -> Cases:
        # From the last variable up, each summand only puts a node on top of what is there.
        terms = sorted(terms, key=lambda term: term[0].node_level() or 0, reverse=True)
        summands = (
            self.cases([(0, ~present), *((value, present & x) for value, x in number.items())])
            for present, number in terms
        )
        zero = Cases({0: self.true})
        return reduce(lambda a, b: self.combined(a, b, operator.add), summands, zero)

    def counted(self, multiplicity: str, bits: Iterable[Bit]) -> Bit:
        some = many = self.false
        for bit in bits if multiplicity != "set" else ():
            self._check()
            many |= some & bit if multiplicity in ("one", "lone") else self.false
            some |= bit
        options = {"no": ~some, "some": some, "lone": ~many, "one": some & ~many}
        return options.get(multiplicity, self.true)

    def subset(self, a: Rows, b: Rows) -> Bit:
        return self.all(bit.imp(b.get(row, self.false)) for row, bit in a.items())

    def equal(self, a: Rows, b: Rows) -> Bit:
        return self.subset(a, b) & self.subset(b, a)

    def union(self, *sets: Rows) -> Rows:
        return self.gathered(part for rows in sets for part in rows.items())

    def kept(self, a: Rows, test: Callable[[Row], Bit]) -> Rows:
        return self.gathered((row, bit & test(row)) for row, bit in a.items())

    def product(self, a: Rows, b: Rows) -> Rows:
        return self.gathered(
            (front + back, x & y) for front, x in a.items() for back, y in b.items()
        )

    def join(self, a: Rows, b: Rows) -> Rows:
        rests: dict[Atom, list[tuple[Row, Bit]]] = {}
        for row, bit in b.items():
            rests.setdefault(row[0], []).append((row[1:], bit))
        return self.gathered(
            (row[:-1] + rest, x & y) for row, x in a.items() for rest, y in rests.get(row[-1], ())
        )

    def closure(self, a: Rows) -> Rows:
        while (longer := self.union(a, self.join(a, a))) != a:
            a = longer
        return a

    def binary(self, op: str, a: Rows, b: Rows) -> Rows:
        false = self.false
        match op:
            case ".":
                return self.join(a, b)
            case "&":
                return self.kept(a, lambda row: b.get(row, false))
            case "-":
                return self.kept(a, lambda row: ~b.get(row, false))
            case "<:":
                return self.kept(b, lambda row: a.get(row[:1], false))
            case ":>":
                return self.kept(a, lambda row: b.get(row[-1:], false))
        replaced = self.gathered((row[:1], bit) for row, bit in b.items())
        return self.union(b, self.kept(a, lambda row: ~replaced.get(row[:1], false)))


def _rank(key: tuple[Var, Row]) -> list[tuple[int, str]]:
    return [(len(str(atom)), str(atom)) for atom in key[1]]
