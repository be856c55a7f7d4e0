"""Translates terms over a finite path, in which some states are known and others are sought."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from typing import Any

from alloy_kernel.logic.terms import FIRST_VARIABLE, STATE, Relation, Term
from alloy_kernel.sat.circuit import Circuit
from alloy_kernel.sat.gates import FALSE, TRUE
from alloy_kernel.sat.matrix import Matrix
from alloy_kernel.sat.translate import Translator, Value
from alloy_kernel.systems.replay.path_terms import PathTerms

# For a `since` and the values of its variables, its truth in each state of the path found so far.
History = dict[Hashable, list[int]]


class PathTranslator(Translator):
    """It serves one stretch of the path after another. Each has clock times of its own, so that
    only what never varies is remembered between them.
    """

    def __init__(self, terms: PathTerms, circuit: Circuit) -> None:
        super().__init__(terms.problem, circuit)
        self._terms = terms
        self.matrices: dict[tuple[Relation, int], Matrix] = {}
        self.static: dict[Relation, Matrix] = {}
        self._zero = self.last = 0
        self.begin(0, None, None, 0)

    def begin(
        self,
        start: int,
        known: Callable[[Relation, int], Matrix] | None,
        history: History | None,
        skip: int,
    ) -> None:
        """`known` gives the states up to `start`. Without it, those before could be any at all."""
        self._zero += skip
        self._start = self.last = start
        self._known, self._history = known, history
        self._lines: dict[Hashable, dict[int, int]] = {}
        self.matrices.clear()

    def at(self, term: Term, time: int) -> Any:
        return self.value(term, self._zero + time)

    def bind(self, slots: Sequence[tuple[int, Matrix]]) -> None:
        for slot, matrix in slots:
            self._slots += [None] * (slot + 1 - len(self._slots))
            self._slots[slot] = matrix

    def choose(self, choice: Term, time: int) -> None:
        """Binds the variable of a "choose" term to new unknowns."""
        self.bind([(choice.data[0], self._chosen(choice, self.at(choice.args[0], time)))])

    def _matrix(self, relation: Relation) -> Matrix:
        if not relation.varies:
            return self.static.get(relation) or self.unknowns.matrix(relation, 0)
        time = self._slots[STATE] - self._zero
        if self._known and time <= self._start:
            return self._known(relation, time)
        if (relation, time) not in self.matrices:
            self.matrices[relation, time] = self.unknowns.matrix(relation, self._slots[STATE])
        return self.matrices[relation, time]

    def _fresh(self, term: Term) -> Value:
        if term.op == "relation":
            return lambda: self._matrix(term.data)
        if term.op not in ("next", "before", "since", "always", "until"):
            return super()._fresh(term)
        slots, at = self._slots, self.lasso.at
        operands = [self._compile(arg, -1) for arg in term.args]
        if term.op == "next":
            return lambda: at(slots[STATE] + 1, 0, operands[0])
        if term.op == "before":
            return lambda: at(slots[STATE] - 1, 0, *operands) if self._now else FALSE
        return lambda: (self._since if term.op == "since" else self._onward)(term, operands)

    @property
    def _now(self) -> int:
        return int(self._slots[STATE]) - self._zero

    def _bound(self, term: Term) -> list[Matrix]:
        slots = self._slots
        return [slots[at] for at in range(FIRST_VARIABLE, len(slots)) if term.free >> at & 1]

    def _unfolded(self, operands: list[Value], time: int, rest: int) -> int:
        """`a until b` or `a since b` in a state, given its truth in the neighbouring one."""
        circuit, at = self._circuit, self.lasso.at
        kept = FALSE if rest == FALSE else circuit.both(at(self._zero + time, 0, operands[0]), rest)
        if len(operands) == 1 or kept == TRUE:
            return kept
        return circuit.either(at(self._zero + time, 0, operands[1]), kept)

    def _since(self, term: Term, operands: list[Value]) -> int:
        bound, now = self._bound(term), self._now
        line = self._lines.setdefault((term, *bound), {})
        past: list[int] = []
        settled = 0  # the states in which it reads only known ones
        if self._history is not None and all(map(self.universe.is_constant, bound)):
            past = self._history.setdefault((term, *(tuple(each.cells) for each in bound)), [])
            settled = self._start + 1 - self._terms.margin
        recorded = max(0, min(len(past), settled))
        first, time = recorded if self._known else self._start, now
        while time >= first and time not in line:
            time -= 1
        if time not in line:
            is_unknown = time >= recorded
            line[time] = self._circuit.input() if is_unknown else past[time] if time >= 0 else FALSE
        for later in range(time + 1, now + 1):
            line[later] = self._unfolded(operands, later, line[later - 1])
            if later == len(past) < settled:
                past.append(line[later])
        return line[now]

    def _onward(self, term: Term, operands: list[Value]) -> int:
        """Two states past the last it may have either value, so fairness asks nothing of a log."""
        line = self._lines.setdefault((term, *self._bound(term)), {})
        time = now = self._now
        while time <= self.last + 1 and time not in line:
            time += 1
        if time not in line:
            line[time] = self._circuit.input()
        for earlier in range(time - 1, now - 1, -1):
            line[earlier] = self._unfolded(operands, earlier, line[earlier + 1])
        return line[now]
