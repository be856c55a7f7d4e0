"""Finds ever better solutions of one encoding, by bisection on its incremental solver."""

from collections.abc import Callable

from alloy_kernel.sat.encoding import Encoding
from alloy_kernel.sat.numeric.numbers import CircuitInt
from alloy_kernel.search.decode import Solution
from alloy_kernel.search.shortest import find_of_length

_CONFLICTS = 2_000  # for a probe. Only the question "is any better at all?" has no limit.
_STRIDE = 4  # after probes that gave up, the next ones reach so many times the last gain


def improve(encoding: Encoding, length: int, value: int, keep: Callable[[Solution], int]) -> None:
    """Returns when no solution of this length is better than `value`, or than the last one kept.

    Where recursion was cut it returns at once, and proves nothing.
    `keep` gives a solution's value. Below, a *score* is the value with its sign turned so that
    more is better.
    """
    problem, circuit = encoding.problem, encoding.circuit
    assert problem.command.objective and problem.measure
    sign, goal = problem.command.objective.sign, encoding.goal(length)
    number: CircuitInt = encoding.translator.value(problem.measure, 0, length)
    if encoding.translator.cuts:  # the number's circuit is wrong for the calls that were cut
        return

    def reaches(score: int) -> int:
        return number.at_least(score) if sign > 0 else -number.at_least(1 - score)

    best = sign * value
    reach = limit = number.greatest if sign > 0 else -number.least
    symmetry: list[int] = []
    while best < limit:
        encoding.require(circuit.either(-goal, reaches(best + 1)))
        target = (best + reach + 1) // 2
        if target <= best + 1:
            if (found := find_of_length(encoding, length)) is None:
                return
        else:
            answer = encoding.solve([goal, reaches(target), *symmetry], _CONFLICTS)
            if not answer.outcome:
                reach = target - 1
                if answer.outcome is False:
                    limit = reach
                else:
                    symmetry = [encoding.lasting_canonical(length, is_thorough=False)]
                continue
            found = Solution(length, frozenset(answer.literals))
        before, best = best, sign * keep(found)
        if best >= reach:
            reach = min(limit, best + _STRIDE * (best - before))
