"""Finds a shortest solution."""

from collections.abc import Callable

from alloy_kernel.logic.switches import SWITCHES
from alloy_kernel.sat.encoding import Encoding
from alloy_kernel.sat.solving.watch import OutOfEffort
from alloy_kernel.search.decode import Solution


def lengths(encoding: Encoding) -> range:
    least, greatest = encoding.problem.scopes.steps or (1, 1)
    return range(least, greatest + 1)


def find_shortest(
    encoding: Encoding, effort: int | None, on_length: Callable[[int], None] = lambda _: None
) -> Solution | None:
    """Each length is tried in turn, in one solver: what it learns at one speeds up the next."""
    # Most questions are settled in less time than breaking their symmetry would take.
    is_easy = SWITCHES.easy_conflicts > 0
    for length in lengths(encoding):
        on_length(length)
        goal = encoding.goal(length)
        if is_easy:
            answer = encoding.solve([goal], SWITCHES.easy_conflicts)
            is_easy = answer.outcome is not None
        if not is_easy:
            answer = encoding.solve([goal, encoding.canonical(length)], effort)
        if answer.outcome is None:
            raise OutOfEffort
        if answer.outcome:
            return Solution(length, frozenset(answer.literals))
    return None
