"""Finds a shortest solution."""

from __future__ import annotations

from collections.abc import Callable

from alloy_kernel.sat.encoding import Encoding
from alloy_kernel.sat.watch import Exhausted
from alloy_kernel.search.decode import Solution


def lengths(encoding: Encoding) -> range:
    least, greatest = encoding.problem.scopes.steps or (1, 1)
    return range(least, greatest + 1)


def find_shortest(
    encoding: Encoding, effort: int | None, on_length: Callable[[int], None]
) -> Solution | None:
    """A lasso can be unrolled to any greater length, so a length with none rules out all below."""

    def attempt(length: int) -> Solution | None:
        on_length(length)
        goal = encoding.goal(length)
        if encoding.solver.is_contradictory:
            return None
        answer = encoding.solve([goal, encoding.canonical(length, by_witnesses=True)], effort)
        if answer.outcome is None:
            raise Exhausted("The effort allowed ran out.")
        return Solution(length, frozenset(answer.literals)) if answer.outcome else None

    for length in lengths(encoding):
        found = attempt(length)
        if found is not None:
            return found
    return None
