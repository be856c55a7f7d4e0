"""A Boolean circuit with constant folding and hash-consing: equal gates are one gate."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import combinations
from operator import neg

from alloy_kernel.logic.switches import SWITCHES
from alloy_kernel.sat.gates import ALL, FALSE, INPUT, PAIRS, SELECT, TRUE, Gate
from alloy_kernel.sat.solving.memory import formula_share
from alloy_kernel.sat.solving.watch import Exhausted, Watch

_BYTES_PER_GATE, _BYTES_PER_WIRE = 200, 16
WEIGHED_AT_ONCE = 1024  # gates
_INPUT = (INPUT,)

Holds = Callable[[int], bool]  # whether a literal does, in one solution


class Circuit:
    def __init__(self, watch: Watch) -> None:
        self.watch = watch
        self.gates: list[Gate] = [_INPUT, (ALL,)]
        self._known: dict[Gate, int] = {}
        self._counted = self._weighed = self._bytes = 0
        self.most_megabytes = formula_share(watch.memory)
        self.input_count = 0

    @property
    def gate_count(self) -> int:
        return len(self.gates) - self.input_count - 2  # the first two are not the formula's

    def inputs(self, count: int) -> range:
        first = len(self.gates)
        self.gates += [_INPUT] * count
        self.input_count += count
        return range(first, first + count)

    def input(self) -> int:
        return self.inputs(1)[0]

    def _add(self, gate: Gate) -> int:
        literal = len(self.gates)
        self.gates.append(gate)
        self._known[gate] = literal
        if not literal % WEIGHED_AT_ONCE:
            self._check_limits()
        return literal

    def _check_limits(self) -> None:
        fresh, self._counted = len(self.gates) - self._counted, len(self.gates)
        self.weigh()
        self.make_room(0)
        self.watch.spend(fresh)

    def weigh(self) -> float:
        """The megabytes that it takes now."""
        fresh, self._weighed = self.gates[self._weighed :], len(self.gates)
        self._bytes += _BYTES_PER_GATE * len(fresh) + _BYTES_PER_WIRE * sum(map(len, fresh))
        return self._bytes / (1 << 20)

    @property
    def megabytes(self) -> int:
        return self._bytes >> 20

    def make_room(self, gates: int) -> None:
        """Give up now if so many more gates would not fit."""
        if self._bytes + _BYTES_PER_GATE * gates > self.most_megabytes << 20:
            raise Exhausted(
                f"The formula would outgrow its limit of {self.most_megabytes:,} MB, its share of "
                f"{self.watch.memory:,} MB. If there is more, set the option `memory`."
            )

    def both(self, a: int, b: int) -> int:
        if a == TRUE or a == b:  # noqa: SIM109 (a tuple would be built on each call)
            return b
        if b == TRUE:
            return a
        if a == FALSE or b == FALSE or a == -b:
            return FALSE
        gate = (ALL, a, b) if a < b else (ALL, b, a)
        return self._known.get(gate) or self._add(gate)

    def either(self, a: int, b: int) -> int:
        return -self.both(-a, -b)

    def all(self, literals: Iterable[int]) -> int:
        distinct = set(literals)
        distinct.discard(TRUE)
        if len(distinct) < 2:
            return distinct.pop() if distinct else TRUE
        if FALSE in distinct or not distinct.isdisjoint(map(neg, distinct)):
            return FALSE
        gate = (ALL, *sorted(distinct))
        return self._known.get(gate) or self._add(gate)

    def any(self, literals: Iterable[int]) -> int:
        return -self.all(map(neg, literals))

    def pairs(self, flat: Sequence[int], exclusive: bool | int = False) -> int:
        """`(a1 and b1) or (a2 and b2) or ...`, where `flat` is `a1, b1, a2, b2, ...`.

        `exclusive` promises that other constraints let at most one `a` hold, which saves variables.
        """
        if len(flat) == 2:
            return self.both(flat[0], flat[1])
        if TRUE in flat or FALSE in flat or not flat:
            kept: list[int] = []
            singles = []
            literals = iter(flat)
            for a, b in zip(literals, literals, strict=False):
                if a == FALSE or b == FALSE:
                    continue
                if a == TRUE or b == TRUE:
                    if a == b:
                        return TRUE
                    singles.append(a * b)
                kept += (a, b)
            if len(kept) == 2 * len(singles):
                return self.any(singles)
            if len(kept) == 2:
                return self.both(kept[0], kept[1])
            flat = kept
        gate = (SELECT if exclusive else PAIRS, *flat)
        return self._known.get(gate) or self._add(gate)

    def choose(self, condition: int, then: int, otherwise: int) -> int:
        if then == otherwise or condition == TRUE:
            return then
        if condition == FALSE:
            return otherwise
        if then == TRUE:
            return self.either(condition, otherwise)
        if otherwise == TRUE:
            return self.either(-condition, then)
        if condition < 0:
            condition, then, otherwise = -condition, otherwise, then
        return self.pairs((condition, then, -condition, otherwise), True)

    def select(self, options: Iterable[tuple[int, int]]) -> int:
        """A multiplexer over (selector, value) pairs. At most one selector may hold."""
        return self.pairs([literal for option in options for literal in option], True)

    def iff(self, a: int, b: int) -> int:
        if a == b:
            return TRUE
        if a == -b:
            return FALSE
        if abs(a) > abs(b):
            a, b = b, a
        return self.choose(a, b, -b) if b > 0 else -self.choose(a, -b, b)

    def at_most_one(self, literals: Sequence[int]) -> int:
        if len(literals) < 2:
            return TRUE
        if len(literals) <= SWITCHES.few_for_pairwise:
            return -self.pairs([literal for pair in combinations(literals, 2) for literal in pair])
        # Groups of a few, pairwise within each; then at most one of the groups.
        size = min(4, SWITCHES.few_for_pairwise)
        groups = [literals[start : start + size] for start in range(0, len(literals), size)]
        within = map(self.at_most_one, groups)
        return self.all([*within, self.at_most_one([self.any(group) for group in groups])])

    def thresholds(self, literals: Sequence[int], most: int) -> list[int]:
        """A totalizer: for each k from 0 to `most`, whether at least k of the literals hold."""
        if len(literals) < 2:
            return [TRUE, *literals][: most + 1]
        half = len(literals) // 2
        left, right = self.thresholds(literals[:half], most), self.thresholds(literals[half:], most)
        result = [TRUE]
        for k in range(1, min(most, len(literals)) + 1):
            flat: list[int] = []
            for i in range(max(0, k - len(right) + 1), min(k, len(left) - 1) + 1):
                flat += (left[i], right[k - i])
            result.append(self.pairs(flat))
        return result

    def at_least(self, literals: Sequence[int], k: int) -> int:
        if k <= 0 or k > len(literals):
            return TRUE if k <= 0 else FALSE
        if k == 1:
            return self.any(literals)
        if 2 * k > len(literals) + 1:
            return -self.at_least([-literal for literal in literals], len(literals) - k + 1)
        return -self.at_most_one(literals) if k == 2 else self.thresholds(literals, k)[k]

    def forced_inputs(self, literal: int) -> list[int]:
        """The input literals that asserting this one implies, found by descending its ANDs."""
        gates, forced, pending = self.gates, [], [literal]
        seen = set()
        while pending:
            literal = pending.pop()
            gate = gates[abs(literal)]
            if gate is _INPUT:
                forced.append(literal)
            elif literal > 0 and gate[0] == ALL and literal not in seen:
                seen.add(literal)
                pending += gate[1:]
            elif literal < 0 and gate[0] != ALL and TRUE in gate and literal not in seen:
                seen.add(literal)
                pairs = zip(gate[1::2], gate[2::2], strict=True)
                pending += [-a * b for a, b in pairs if TRUE in (a, b)]
        return forced

    def cone(self, literals: Iterable[int]) -> list[int]:
        """The gates and inputs that they read, each before those that read it."""
        seen, pending = set(), list(literals)
        while pending:
            if (index := abs(pending.pop())) not in seen:
                self.watch.check()
                seen.add(index)
                pending += self.gates[index][1:]
        return sorted(seen)

    def valuation(self, true_inputs: Iterable[int]) -> Holds:
        """The value of any literal when just these inputs hold."""
        return _Valuation(self.gates, true_inputs).holds


class _Valuation:
    def __init__(self, gates: list[Gate], true_inputs: Iterable[int]) -> None:
        self._gates, self._values = gates, dict.fromkeys(true_inputs, True)

    def holds(self, literal: int) -> bool:
        index = abs(literal)
        value = self._values.get(index)
        if value is None:
            gate = self._gates[index]
            if gate is _INPUT:
                value = False
            elif gate[0] == ALL:
                value = all(map(self.holds, gate[1:]))
            else:
                pairs = zip(gate[1::2], gate[2::2], strict=True)
                value = any(self.holds(a) and self.holds(b) for a, b in pairs)
            self._values[index] = value
        return value == (literal > 0)
