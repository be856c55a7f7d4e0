"""Gates to clauses, in the solver process.

A gate is encoded only in the direction in which it is needed, and only once it is. One that has a
single user gets no variable: its clauses are merged into that user's.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable
from itertools import chain

from alloy_kernel.sat.gates import ALL, FALSE, INPUT, PAIRS, TRUE, Gate

_LONGEST_GUARD = 3


class Encoder(dict[int, int]):
    """Maps a circuit's literal to one of the solver's that implies it, once `finish` has run."""

    def __init__(self, add_clause: Callable[[list[int]], object]) -> None:
        super().__init__({TRUE: 1, FALSE: -1})
        self._add = add_clause
        self._gates: list[Gate] = []
        self._users: Counter[int] = Counter()
        self._pending: list[tuple[int, list[int]]] = []
        self._pairs: dict[tuple[int, int], int] = {}
        self.variables = 1
        self.inputs: list[tuple[int, int]] = []  # each input in use, and its variable
        add_clause([1])

    def extend(self, gates: list[Gate]) -> None:
        self._gates += gates
        self._users.update(map(abs, chain.from_iterable(gates)))

    def __missing__(self, literal: int) -> int:
        opposite = self.get(-literal)
        if opposite is None:
            self.variables += 1
            own = self.variables if literal > 0 else -self.variables
        else:
            own = -opposite
        self[literal] = own
        if self._gates[abs(literal)][0] == INPUT:
            self[-literal] = -own
            self.inputs.append((abs(literal), abs(own)))
        else:
            self._pending.append((literal, [-own]))
        return own

    def require(self, literals: Iterable[int]) -> None:
        for literal in literals:
            self._implies([], literal)
            self.finish()

    def finish(self) -> None:
        """Emit what is pending: for each literal, clauses for "the guard or the literal"."""
        pending, gates, add, clause = self._pending, self._gates, self._add, self._clause
        users = self._users.get
        while pending:
            literal, guard = pending.pop()
            gate = gates[abs(literal)]
            kind = gate[0]
            if kind == ALL:
                if literal < 0:
                    clause(guard, [-x for x in gate[1:]])
                else:
                    for x in gate[1:]:
                        self._implies(guard, x)
            elif literal < 0:
                wires = iter(gate[1:])
                for x, y in zip(wires, wires, strict=False):
                    if x == TRUE or y == TRUE:
                        self._implies(guard, -x * y)
                    elif users(abs(x)) == 1 or users(abs(y)) == 1:
                        clause(guard, [-x, -y])
                    else:
                        add([*guard, self[-x], self[-y]])
            elif kind == PAIRS:
                self._some_pair(guard, gate)
            else:
                self._selected(guard, gate)

    def _is_private(self, literal: int) -> bool:
        index = abs(literal)
        return (
            self._users.get(index, 0) < 2 and self._gates[index][0] != INPUT and literal not in self
        )

    def _implies(self, guard: list[int], literal: int) -> None:
        if not guard and literal not in self and self._gates[abs(literal)][0] != INPUT:
            self._pending.append((literal, guard))
            self[literal] = 1 if -literal not in self else self._unit(literal)
        elif self._is_private(literal):
            self._pending.append((literal, guard))
        elif literal != TRUE:
            self._add([*guard, self[literal]])

    def _unit(self, literal: int) -> int:
        self._add([-self[-literal]])
        return -self[-literal]

    def _clause(self, guard: list[int], literals: list[int]) -> None:
        """One clause. A private disjunction joins it; one private conjunction is distributed."""
        gates, clause = self._gates, guard.copy()
        distributed = 0
        for literal in literals:  # grows on the way
            own = self.get(literal)
            if own is not None:
                clause.append(own)
            elif not self._is_private(literal):
                clause.append(self[literal])
            elif literal < 0 and gates[-literal][0] == ALL:
                literals += [-x for x in gates[-literal][1:]]
            elif not distributed:
                distributed = literal
            else:
                clause.append(self[literal])
        if distributed and len(clause) <= _LONGEST_GUARD:
            self._pending.append((distributed, clause))
        else:
            self._add([*clause, self[distributed]] if distributed else clause)

    def _some_pair(self, guard: list[int], gate: Gate) -> None:
        pairs = list(zip(gate[1::2], gate[2::2], strict=True))
        singles = [x * y for x, y in pairs if x == TRUE or y == TRUE]
        doubles = [(x, y) for x, y in pairs if x != TRUE and y != TRUE]
        if len(doubles) == 1 and len(singles) == 1:
            for x in doubles[0]:
                self._add([*guard, self[singles[0]], self[x]])
            return
        clause = guard.copy()
        for pair in doubles:
            both = self._pairs.get(pair)
            if both is None:
                both = self._pairs[pair] = self.variables = self.variables + 1
                self._implies([-both], pair[0])
                self._implies([-both], pair[1])
            clause.append(both)
        self._clause(clause, singles)

    def _selected(self, guard: list[int], gate: Gate) -> None:
        selectors = gate[1::2]
        if selectors[0] != -selectors[-1]:
            self._add(guard + [self[x] for x in selectors])
        for x, y in zip(selectors, gate[2::2], strict=True):
            if y != TRUE:
                self._add([*guard, self[-x], self[y]])
