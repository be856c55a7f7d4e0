"""Widens the integers where a command states no bit width, so that our default hides nothing."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace

from alloy_kernel.logic.problem import Constraint, Problem
from alloy_kernel.logic.room import needed_room
from alloy_kernel.logic.scopes import WIDEST
from alloy_kernel.logic.terms import FIRST_VARIABLE, NUMBER
from alloy_kernel.sat.encoding import Encoding
from alloy_kernel.sat.recursive_calls import TooDeep
from alloy_kernel.sat.solving.watch import Exhausted, OutOfEffort, OutOfTime, TooLarge, Watch
from alloy_kernel.search.decode import Solution
from alloy_kernel.search.shortest import find_shortest

Found = tuple[Encoding, Solution | None]
# Solves a command at a width, with so many conflicts for each length, or with any number.
Attempt = Callable[[int, int | None], Found]

# The conflicts and the work for a "glance": a cheap try at a width, which may give up.
GLANCE, GLANCE_WORK = 1_000, 150_000
JAVA_INT = 32


class NoRoom(Exhausted):
    """The width that the model may need is past a limit of the engine."""


def search_wider(cleared: Problem, attempt: Attempt, watch: Watch) -> Found | None:
    """Searches wider after `cleared` had no solution. None if its width was already enough."""
    least, room = cleared.scopes.bitwidth, needed_room(cleared)
    found = None
    if room.width > least:
        found = _search_room(least, room.width, attempt, watch)
    if room.is_estimate and not (found and found[1]):
        searched = max(least, room.width)
        if further := glance_further(searched, attempt, watch):
            return _narrowest(further, searched, attempt)
    return found


def _search_room(least: int, needed: int, attempt: Attempt, watch: Watch) -> Found:
    widest = min(needed, WIDEST)
    try:
        found = None
        for width in _glances(least, widest):
            if found := _glance(attempt, width):
                break
        found = found or attempt(widest, None)
        if found[1]:
            return _narrowest(found, least, attempt)
        if needed > WIDEST and _can_grow_huge(found[0].problem, watch):
            raise Exhausted("They can outgrow the widest that there are.")
    except (Exhausted, TooLarge) as error:
        kind = OutOfTime if isinstance(error, OutOfTime) else NoRoom
        raise kind(lack_of_room(least, needed, error)) from None
    return found


def glance_further(searched: int, attempt: Attempt, watch: Watch) -> Found | None:
    """The estimate may be too low. Glances at 32 bits, or else at as many as the effort allows."""

    def glance(width: int) -> Found | None:
        with suppress(OutOfEffort, TooLarge, TooDeep), watch.limited(GLANCE_WORK):
            return attempt(min(width, WIDEST), GLANCE)
        return None

    if searched >= WIDEST:
        return None
    widest = max(JAVA_INT, searched + 8)
    if not (found := glance(widest)):
        for width in (searched + more for more in (2, 4, 8, 16) if searched + more < widest):
            found = glance(width)
            # The work on recursion grows with the square of the numbers that it counts through.
            if not found or found[1] or found[0].problem.recurs_freely:
                break
    return found if found and found[1] else None


def lack_of_room(cleared: int, needed: int, error: Exception | str) -> str:
    bits = f"{needed} bits" if needed <= WIDEST else f"over {WIDEST} bits"
    return (
        f"Nothing was found with `{cleared} Int`, but the model's numbers may need {bits}. {error} "
        f"For a verdict within a width, state it in the scope, such as `{cleared} Int`."
    )


def _glances(least: int, widest: int) -> Iterator[int]:
    more = 2
    while least + more < widest - 2:
        yield least + more
        more *= 3


def _glance(attempt: Attempt, width: int) -> Found | None:
    with suppress(OutOfEffort, TooDeep):
        found = attempt(width, GLANCE)
        return found if found[1] else None
    return None


def _narrowest(found: Found, cleared: int, attempt: Attempt) -> Found:
    with suppress(Exhausted):  # what was found is as true, if its numbers are larger
        while (width := found[0].problem.scopes.bitwidth) > cleared + 1:
            middle = (cleared + width) // 2
            narrower = _glance(attempt, middle)
            found, cleared = (narrower, cleared) if narrower else (found, middle)
    return found


def _can_grow_huge(problem: Problem, watch: Watch) -> bool:
    """Whether the facts let a stored number take half of the bits: its square might not fit."""
    build, limit = problem.build, 1 << WIDEST // 2 - 1
    number = build.make("total", NUMBER, build.variable(FIRST_VARIABLE, 1))
    is_huge = build.or_(
        build.less(build.number(limit), number), build.less(number, build.number(-limit))
    )
    columns = [
        build.column(term, index)
        for term in problem.meanings.values()
        for index in range(term.sort)
    ]
    goal = build.eventually(build.any_of(build.exists(FIRST_VARIABLE, c, is_huge) for c in columns))
    command = problem.command
    rules = [rule for rule in problem.constraints if rule.owner is not command]
    rules.append(Constraint("command", command, command.span, goal))
    return find_shortest(Encoding(replace(problem, constraints=rules), watch), None) is not None
