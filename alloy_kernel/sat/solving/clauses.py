"""Gates to clauses: the Tseitin encoding with polarities (Plaisted-Greenbaum), done lazily.

A gate is encoded only in the direction in which it is needed. A private gate, one with a single
user, gets no variable: its clauses are merged into that user's.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from itertools import chain
from operator import neg

from alloy_kernel.sat.gates import ALL, FALSE, INPUT, PAIRS, TRUE, Gate

# ruff: noqa: RUF005 (joining tuples is quicker than unpacking one into a new one)

_LONGEST_GUARD = 3

Clause = tuple[int, ...]


class Encoder(dict[int, int]):
    """Maps a circuit's literal to one of the solver's that implies it, once `finish` has run."""

    def __init__(self, add_clause: Callable[[Clause], object]) -> None:
        super().__init__({TRUE: 1, FALSE: -1})
        self._add = add_clause
        self._gates: list[Gate] = []
        self._users: Counter[int] = Counter()
        self._pending: list[tuple[int, Clause]] = []
        self._pairs: dict[tuple[int, int], int] = {}
        self.variables = 1
        self.inputs: list[tuple[int, int]] = []  # each input in use, and its variable
        add_clause((1,))

    def extend(self, gates: list[Gate]) -> None:
        self._gates += gates
        self._users.update(map(abs, chain.from_iterable(gates)))

    def __missing__(self, literal: int) -> int:
        opposite = self.get(-literal)
        if opposite is None:
            self.variables = own = self.variables + 1
            if literal < 0:
                own = -own
            if self._gates[abs(literal)][0] == INPUT:
                self[literal], self[-literal] = own, -own
                self.inputs.append((abs(literal), self.variables))
                return own
        else:
            own = -opposite
        self[literal] = own
        self._pending.append((literal, (-own,)))
        return own

    def require(self, literals: Iterable[int]) -> None:
        self._each((), literals)
        self.finish()

    def switch(self, literals: Iterable[int]) -> int:
        """A new variable that, if it is true, requires the literals."""
        self.variables = variable = self.variables + 1
        self._each((-variable,), literals)
        self.finish()
        return variable

    def finish(self) -> None:
        """Emits the clauses of "guard or literal" for each pending pair. A guard is a clause."""
        pending, gates = self._pending, self._gates
        while pending:
            literal, guard = pending.pop()
            if literal > 0:
                gate = gates[literal]
                kind = gate[0]
                if kind == ALL:
                    self._each(guard, gate[1:])
                elif kind == PAIRS:
                    self._some_pair(guard, gate)
                else:
                    self._selected(guard, gate)
            else:
                gate = gates[-literal]
                if gate[0] == ALL:
                    self._clause(guard, map(neg, gate[1:]))
                else:
                    self._no_pair(guard, gate)

    def _each(self, guard: Clause, literals: Iterable[int]) -> None:
        known, add = self.get, self._add
        for literal in literals:
            own = known(literal)
            if own is None:
                index = abs(literal)
                if (guard and self._users.get(index, 0) > 1) or self._gates[index][0] == INPUT:
                    own = self[literal]
                else:
                    self._pending.append((literal, guard))
                    if guard:
                        continue
                    own = self[literal] = -known(-literal, -1)
            if own != 1:
                add(guard + (own,))

    def _clause(self, guard: Clause, disjuncts: Iterable[int]) -> None:
        """One clause. A private disjunction joins it; one private conjunction is distributed."""
        known = self.get
        clause, literals, distributed = [*guard], [*disjuncts], 0
        for literal in literals:  # grows on the way
            own = known(literal)
            if own is None:
                index = abs(literal)
                if self._users.get(index, 0) < 2 and (gate := self._gates[index])[0] != INPUT:
                    if literal < 0 and gate[0] == ALL:
                        literals += map(neg, gate[1:])
                        continue
                    if not distributed:
                        distributed = literal
                        continue
                own = self[literal]
            clause.append(own)
        if not distributed:
            self._add(tuple(clause))
        elif len(clause) <= _LONGEST_GUARD:
            self._pending.append((distributed, tuple(clause)))
        else:
            self._add((*clause, self[distributed]))

    def _no_pair(self, guard: Clause, gate: Gate) -> None:
        known, users, add = self.get, self._users.get, self._add
        wires = iter(gate)
        next(wires)
        for x in wires:
            y = next(wires)
            a = known(-x) or (users(abs(x)) != 1 and self[-x])
            b = known(-y) or (users(abs(y)) != 1 and self[-y])
            if x == TRUE or y == TRUE:
                self._each(guard, (-x * y,))
            elif a and b:
                add(guard + (a, b))
            else:
                self._clause(guard, (-x, -y))

    def _some_pair(self, guard: Clause, gate: Gate) -> None:
        pairs = list(zip(gate[1::2], gate[2::2], strict=True))
        add, singles = self._add, []
        if TRUE in gate:
            singles = [x * y for x, y in pairs if x == TRUE or y == TRUE]
            pairs = [(x, y) for x, y in pairs if x != TRUE and y != TRUE]
            if len(pairs) == len(singles) == 1:
                self._each((*guard, self[singles[0]]), pairs[0])
                return
        clause, shared, known = [*guard], self._pairs, self.get
        for pair in pairs:
            both = shared.get(pair)
            if both is None:
                both = shared[pair] = self.variables = self.variables + 1
                if (a := known(pair[0])) and (b := known(pair[1])):
                    add((-both, a))
                    add((-both, b))
                else:
                    self._each((-both,), pair)
            clause.append(both)
        if singles:
            self._clause(tuple(clause), singles)
        else:
            add(tuple(clause))

    def _selected(self, guard: Clause, gate: Gate) -> None:
        add = self._add
        if gate[1] != -gate[-2]:
            add((*guard, *map(self.__getitem__, gate[1::2])))
        wires = iter(gate)
        next(wires)
        for x in wires:
            if (y := next(wires)) != TRUE:
                add(guard + (self[-x], self[y]))
