"""What the engines for `1.. steps` have in common."""

from collections.abc import Generator, Sequence
from typing import NamedTuple

from alloy_kernel.logic.problem import Problem
from alloy_kernel.sat.encoding import Encoding
from alloy_kernel.search.bounded import Settled
from alloy_kernel.search.decode import Solution

EVERY_STATE = "every reachable state was searched"


class GaveUp(NamedTuple):
    """An engine can go no further. If that is `final`, no other can either."""

    reason: str = ""
    is_final: bool = False


# After each slice of its work an engine yields the cost, worked out from counts and never from the
# clock. A unit is about a millisecond.
Engine = Generator[float, None, Settled | GaveUp]


def proved(
    problem: Problem, method: str, remark: str = "", longest_dead_end: int | None = None
) -> Settled:
    claim = "The assertion holds" if problem.command.kind == "check" else "There is none"
    reason = f"{claim} for traces of any length in this scope: {method}. {remark}".strip()
    return Settled("unsat", reason, None, problem.scopes.bitwidth, longest_dead_end)


def found_at(
    encoding: Encoding, length: int, assumed: Sequence[int], conflicts: int | None
) -> Settled | None:
    answer = encoding.solve([encoding.goal(length), *assumed], conflicts)
    solution = Solution(length, frozenset(answer.literals))
    return Settled("sat", found=(encoding, solution)) if answer.outcome else None


def outside_scope(problem: Problem) -> str:
    width = problem.scopes.bitwidth
    return f"Some steps need an integer that `{width} Int` lacks, and lie outside this scope."
