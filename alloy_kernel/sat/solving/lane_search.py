"""All-solutions SAT for a batch of inputs at once, by simulating the circuit with a lane for each.

A round works out what is sure, and then, from the top of the circuit down, what that forces. When
nothing is forced, each lane is copied for each way to meet one of its disjunctions. A step made of
guards and of `x' = e` takes a few rounds, however many states there are. For a question that takes
too many, the search gives up, and leaves the inputs that it has not finished to the solver.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import reduce
from operator import and_
from typing import NamedTuple

from alloy_kernel.logic.switches import SWITCHES
from alloy_kernel.sat.gates import ALL, INPUT, TRUE
from alloy_kernel.sat.solving.lanes import (
    Lanes,
    Sure,
    Valuation,
    from_lanes,
    numbers,
    repeated,
    to_lanes,
)
from alloy_kernel.sat.solving.question import Question

_DEEPEST_RECURSION = 50  # gates
_MOST_BYTES = 64 << 20  # for one round, if no gate is false in every lane
_MOST_SOLUTIONS = 50_000  # besides those that one input may have
_LANES_THAT_DOUBLE_A_ROUND = 4_000

Way = tuple[int, int]  # to meet a disjunction: two literals that both hold


class _Branch(NamedTuple):
    """With n inputs in the batch, lane i is a copy of input i mod n."""

    width: int
    lanes: Lanes
    given: dict[int, Lanes]  # the inputs that have a value, and the ways that were chosen


class LaneSearch:
    def __init__(self, question: Question) -> None:
        self._question, self._gates = question, question.circuit.gates
        pinned = set(map(abs, question.pinned))
        cone = question.circuit.cone([TRUE, *question.required, *question.shown])
        # How often a gate reads an input that is not pinned, if it is written out as a tree.
        self._weights = weights = dict.fromkeys(cone, 0.0)
        depths = dict.fromkeys(cone, 0)
        for index in cone:
            if parts := list(map(abs, self._gates[index][1:])):
                weights[index] = sum(map(weights.__getitem__, parts))
                depths[index] = 1 + max(map(depths.__getitem__, parts))
            elif index != TRUE and index not in pinned:
                weights[index] = 1
        self._deep = [x for i in cone if depths[i] > _DEEPEST_RECURSION for x in (i, -i)]
        free = [index for index in reversed(cone) if weights[index]]
        shown = set(map(abs, question.shown))
        self._inputs = [index for index in free if self._gates[index][0] == INPUT]
        self._inputs.sort(key=lambda index: index not in shown)
        self._downward = [x for i in free if self._gates[i][0] != INPUT for x in (i, -i)]
        self._pinned = [
            (at, literal) for at, literal in enumerate(question.pinned) if abs(literal) in weights
        ]
        bytes_per_lane = len(cone) // 2 + len(question.shown) + len(self._pinned) + 1
        self.most_lanes = min(SWITCHES.most_lanes, _MOST_BYTES // bytes_per_lane + 1)

    def solutions(
        self, inputs: Sequence[Valuation], most: int, credit: float
    ) -> list[list[Valuation] | None]:
        """Up to `most` for each input, or None if that is left open.

        `credit` is what it may spend, in calls of the solver. Each solution earns one more.
        """
        count = len(inputs)
        found: list[set[Valuation]] = [set() for _ in inputs]
        wanted, size = (1 << count) - 1, 0
        pending = [self._root(inputs)]
        while pending and wanted and credit > 0 and size < most + _MOST_SOLUTIONS:
            width, lanes, given = pending.pop()
            lanes &= repeated(wanted, count, width // count)
            credit -= SWITCHES.calls_per_round * (1 + width / _LANES_THAT_DOUBLE_A_ROUND)
            solved, branches = self._round(_Branch(width, lanes, given))
            pending += branches
            for lane, solution in solved:
                own = found[lane % count]
                if len(own) < most and solution not in own:
                    own.add(solution)
                    credit, size = credit + 1, size + 1
                    if len(own) == most:
                        wanted ^= 1 << lane % count
        left = {lane % count for branch in pending for lane in numbers(branch.lanes)}
        return [
            None if at in left and len(own) < most else sorted(own) for at, own in enumerate(found)
        ]

    def _root(self, inputs: Sequence[Valuation]) -> _Branch:
        lanes, columns = (1 << len(inputs)) - 1, to_lanes(inputs)
        given = {}
        for place, literal in self._pinned:
            given[literal] = columns.get(place, 0)
            given[-literal] = lanes ^ given[literal]
        return _Branch(len(inputs), lanes, given)

    def _round(self, branch: _Branch) -> tuple[Iterator[tuple[int, Valuation]], list[_Branch]]:
        """The lanes that are solutions, each with what it shows, and what becomes of the others."""
        question, (width, lanes, given) = self._question, branch
        for index in self._inputs:
            if contradictory := given.get(index, 0) & given.get(-index, 0):
                lanes &= ~contradictory
        sure = self._sure(given, lanes)
        solved = self._solved(given, sure, lanes)
        solutions = from_lanes([sure[x] for x in question.shown if solved], solved)
        lanes ^= solved
        for literal in question.required:
            lanes = lanes and lanes & ~sure[-literal]
        if not lanes:
            return solutions, []
        needs = defaultdict(int, given | dict.fromkeys(question.required, lanes))
        lanes, undecided = self._propagate(needs, sure, lanes)
        forced = {
            literal: needs[literal] | sure[literal]
            for index in self._inputs
            for literal in (index, -index)
            if needs[literal] and needs[literal] & lanes & ~sure[literal]
        }
        if forced:
            return solutions, [_Branch(width, lanes, given | forced)]
        choices = self._choices(undecided, sure)
        return solutions, self._copies(branch, _ranked(choices, sure, lanes))

    def _sure(self, given: dict[int, Lanes], lanes: Lanes) -> Sure:
        sure = Sure(self._question.circuit, given, lanes)
        for literal in self._deep:  # in order, so that none recurses far
            sure[literal]
        return sure

    def _solved(self, given: dict[int, Lanes], sure: Sure, lanes: Lanes) -> Lanes:
        """Once all that is shown is sure, any other input may be guessed, and false often does."""
        for literal in self._question.shown:
            if not (lanes := lanes & (sure[literal] | sure[-literal])):
                return 0
        if unsure := [x for x in self._question.required if sure[x] & lanes != lanes]:
            guesses = {-index: ~given.get(index, 0) for index in self._inputs}
            lanes = reduce(and_, map(self._sure(given | guesses, lanes).__getitem__, unsure), lanes)
        return lanes

    def _propagate(
        self, needs: dict[int, Lanes], sure: Sure, lanes: Lanes
    ) -> tuple[Lanes, dict[int, Lanes]]:
        """Adds what the `needs` force. Gives the lanes left, and the disjunctions with a choice."""
        undecided, weights = {}, self._weights
        for literal in filter(needs.get, self._downward):
            self._question.circuit.watch.check()
            lanes ^= lanes & needs[literal] & sure[-literal]
            if not (own := needs[literal] & lanes & ~sure[literal]):
                continue
            gate = self._gates[abs(literal)]
            if (gate[0] == ALL) != (literal > 0):
                if several := _force_only_way(self._ways(literal), own, needs, sure):
                    undecided[literal] = several
            elif literal > 0:
                for part in gate[1:]:
                    needs[part] |= own
            else:
                for a, b in zip(gate[1::2], gate[2::2], strict=True):
                    if weights[abs(b)] and sure[a]:
                        needs[-b] |= own & sure[a]
                    if weights[abs(a)] and sure[b]:
                        needs[-a] |= own & sure[b]
        return lanes, undecided

    def _ways(self, disjunction: int) -> list[Way]:
        gate = self._gates[abs(disjunction)]
        if gate[0] == ALL:
            return [(-part, TRUE) for part in gate[1:]]
        return list(zip(gate[1::2], gate[2::2], strict=True))

    def _choices(
        self, undecided: dict[int, Lanes], sure: Sure
    ) -> Iterator[tuple[list[Way], Lanes]]:
        """The largest disjunction first, since it settles the most. Then single inputs."""
        for literal in sorted(undecided, key=lambda each: -self._weights[abs(each)]):
            yield self._ways(literal), undecided[literal]
        for index in self._inputs:
            yield [(-index, TRUE), (index, TRUE)], ~(sure[index] | sure[-index])

    def _copies(self, branch: _Branch, ranks: list[dict[int, Lanes]]) -> list[_Branch]:
        """A copy of the lanes for each rank, side by side in as few branches as they fit."""
        width, branches = branch.width, []
        together = max(1, min(len(ranks), self.most_lanes // width))
        wide = {literal: repeated(own, width, together) for literal, own in branch.given.items()}
        for start in range(0, len(ranks), together):
            group, chosen = ranks[start : start + together], defaultdict[int, Lanes](int)
            for at, rank in enumerate(group):
                for literal, own in rank.items():
                    chosen[literal] |= own << at * width
            lanes = chosen.pop(TRUE)
            given = wide | {x: own | wide.get(x, 0) for x, own in chosen.items()}
            branches.append(_Branch(width * len(group), lanes, given))
        return branches[::-1]


def _force_only_way(ways: list[Way], lanes: Lanes, needs: dict[int, Lanes], sure: Sure) -> Lanes:
    """Gives the lanes that have several ways, none of which is needed yet."""
    for a, b in ways:
        lanes ^= lanes & (needs[a] | sure[a]) & (needs[b] | sure[b])
    if not lanes:
        return 0
    possible = [_possible(way, sure, lanes) for way in ways]
    some = several = 0
    for own in filter(None, possible):
        some, several = some | own, several | some & own
    for (a, b), own in zip(ways, possible, strict=True):
        if only := own ^ own & several:
            needs[a] |= only
            needs[b] |= only
    return several


def _possible(way: Way, sure: Sure, lanes: Lanes) -> Lanes:
    return lanes ^ lanes & (sure[-way[0]] | sure[-way[1]])


def _ranked(
    choices: Iterator[tuple[list[Way], Lanes]], sure: Sure, lanes: Lanes
) -> list[dict[int, Lanes]]:
    """Each lane takes the first choice that asks it. Rank k has the k-th way of each lane.

    Under TRUE, a rank has all of its lanes.
    """
    ranks: list[dict[int, Lanes]] = []
    for ways, asking in choices:
        choosing, first = lanes & asking, 0
        for way in ways if choosing else ():
            left, at = _possible(way, sure, choosing), first
            while left:
                if at == len(ranks):
                    ranks.append(defaultdict(int))
                if fresh := left ^ left & ranks[at][TRUE]:
                    for literal in (*way, TRUE):
                        ranks[at][literal] |= fresh
                    left ^= fresh
                    first += at == first and ranks[at][TRUE] & choosing == choosing
                at += 1
        if not (lanes := lanes ^ choosing):
            break
    return ranks
