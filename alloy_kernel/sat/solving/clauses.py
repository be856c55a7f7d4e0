"""Gates to clauses: the Tseitin encoding with polarities (Plaisted-Greenbaum), done lazily.

A gate is encoded only in the direction in which it is needed. A private gate, one with a single
user, gets no variable: its clauses are merged into that user's.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from itertools import chain
from operator import neg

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
        self._each([], literals)
        self.finish()

    def finish(self) -> None:
        """Emits the clauses of "guard or literal" for each pending pair. A guard is a clause."""
        pending, gates = self._pending, self._gates
        while pending:
            literal, guard = pending.pop()
            if literal > 0:
                gate = gates[literal]
                if gate[0] == ALL:
                    self._each(guard, gate[1:])
                elif gate[0] == PAIRS:
                    self._some_pair(guard, gate)
                else:
                    self._selected(guard, gate)
            else:
                gate = gates[-literal]
                if gate[0] == ALL:
                    self._clause(guard, map(neg, gate[1:]))
                else:
                    self._no_pair(guard, gate)

    def _each(self, guard: list[int], literals: Iterable[int]) -> None:
        known, gates, users, add = self.get, self._gates, self._users.get, self._add
        for literal in literals:
            own = known(literal)
            if own is None:
                index = abs(literal)
                if gates[index][0] == INPUT or (guard and users(index, 0) > 1):
                    own = self[literal]
                else:
                    self._pending.append((literal, guard))
                    if guard:
                        continue
                    own = self[literal] = -known(-literal, -1)
            if own != 1:
                add([*guard, own])

    def _clause(self, guard: list[int], disjuncts: Iterable[int]) -> None:
        """One clause. A private disjunction joins it; one private conjunction is distributed."""
        known, gates, users = self.get, self._gates, self._users.get
        clause, literals, distributed = guard.copy(), list(disjuncts), 0
        for literal in literals:  # grows on the way
            own = known(literal)
            if own is None:
                index = abs(literal)
                gate = gates[index]
                if gate[0] != INPUT and users(index, 0) < 2:
                    if literal < 0 and gate[0] == ALL:
                        literals += map(neg, gate[1:])
                        continue
                    if not distributed:
                        distributed = literal
                        continue
                own = self[literal]
            clause.append(own)
        if not distributed:
            self._add(clause)
        elif len(clause) <= _LONGEST_GUARD:
            self._pending.append((distributed, clause))
        else:
            self._add([*clause, self[distributed]])

    def _no_pair(self, guard: list[int], gate: Gate) -> None:
        known, add = self.get, self._add
        wires = map(neg, gate[1:])
        for x, y in zip(wires, wires, strict=False):
            if x == FALSE or y == FALSE:
                self._each(guard, (-x * y,))
            elif (a := known(x)) and (b := known(y)):
                add([*guard, a, b])
            else:
                self._clause(guard, (x, y))

    def _some_pair(self, guard: list[int], gate: Gate) -> None:
        pairs = list(zip(gate[1::2], gate[2::2], strict=True))
        add, singles = self._add, []
        if TRUE in gate:
            singles = [x * y for x, y in pairs if x == TRUE or y == TRUE]
            pairs = [(x, y) for x, y in pairs if x != TRUE and y != TRUE]
            if len(pairs) == len(singles) == 1:
                self._each([*guard, self[singles[0]]], pairs[0])
                return
        clause, shared, known = guard.copy(), self._pairs, self.get
        for pair in pairs:
            both = shared.get(pair)
            if both is None:
                both = shared[pair] = self.variables = self.variables + 1
                if (a := known(pair[0])) and (b := known(pair[1])):
                    add([-both, a])
                    add([-both, b])
                else:
                    self._each([-both], pair)
            clause.append(both)
        self._clause(clause, singles)

    def _selected(self, guard: list[int], gate: Gate) -> None:
        selectors, add = gate[1::2], self._add
        if selectors[0] != -selectors[-1]:
            add([*guard, *map(self.__getitem__, selectors)])
        for x, y in zip(selectors, gate[2::2], strict=True):
            if y != TRUE:
                add([*guard, self[-x], self[y]])
