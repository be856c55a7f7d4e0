"""Code for comparisons, connectives and temporal operators, in Kleene's three-valued logic."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from alloy_kernel.instances.evaluation.arithmetic import Undefined
from alloy_kernel.instances.evaluation.bounds import fits
from alloy_kernel.instances.evaluation.code import Bindings, Code, Run
from alloy_kernel.instances.evaluation.expression_code import Builder, looked_up_in, on_sets
from alloy_kernel.instances.evaluation.relations import ALLOWS, are_disjoint, is_total_order
from alloy_kernel.instances.evaluation.vast import size_of
from alloy_kernel.instances.evaluation.world import World
from alloy_kernel.instances.trace import Tuples
from alloy_kernel.semantics.typed import Binary, Conditional, Nary, Unary

Truth = bool | None


def _compared(left: Run, right: Run, test: Callable[[Any, Any], bool]) -> Run:
    def compare(world: World, bindings: Bindings, position: int) -> Truth:
        try:
            return test(left(world, bindings, position), right(world, bindings, position))
        except Undefined as doubt:
            world.doubt = doubt
            return None

    return compare


def unknown_if_undefined(test: Run) -> Run:
    def attempt(world: World, bindings: Bindings, position: int) -> Any:
        try:
            return test(world, bindings, position)
        except Undefined as doubt:
            world.doubt = doubt
            return None

    return attempt


def _subset(node: Binary, parts: Sequence[Code]) -> Run:
    left, right = parts
    if right.bound:
        return _compared(looked_up_in(left, right), right.bound, fits)
    return _compared(looked_up_in(left, right), right.as_set(), operator.le)


def _equality(node: Binary, parts: Sequence[Code]) -> Run:
    left, right = (part.run for part in parts)
    if not any(part.may_be_number for part in parts):
        return _compared(left, right, operator.eq)

    def equal(world: World, bindings: Bindings, position: int) -> bool:
        one, other = left(world, bindings, position), right(world, bindings, position)
        if world.gaps is not None and type(one) is int and type(other) is int:
            world.gaps.append(abs(one - other))
        if (type(one) is int) == (type(other) is int):
            return bool(one == other)
        number, tuples = (one, other) if type(one) is int else (other, one)
        numbers = world.numbers
        if world.gaps is not None and size_of(tuples) == 1:
            world.gaps += (abs(number - atom) for (atom,) in tuples if type(atom) is int)
        if number not in numbers.atoms and not numbers.wraps:
            return False
        return bool(numbers.as_set(number, node.span) == tuples)

    return unknown_if_undefined(equal)


def _order(test: Callable[[int, int], bool]) -> Builder:
    def build(node: Binary, parts: Sequence[Code]) -> Run:
        left, right = (part.as_number() for part in parts)

        def compare(world: World, bindings: Bindings, position: int) -> Truth:
            try:
                one, other = left(world, bindings, position), right(world, bindings, position)
            except Undefined as doubt:
                world.doubt = doubt
                return None
            if world.gaps is not None:
                world.gaps.append(abs(one - other))
            return test(one, other)

        return compare

    return build


def _multiplicity(node: Unary, parts: Sequence[Code]) -> Run:
    tuples, allows = parts[0].as_set(), ALLOWS[node.op]
    return unknown_if_undefined(
        lambda world, bindings, position: allows(size_of(tuples(world, bindings, position)))
    )


def _predicate(test: Callable[..., bool]) -> Builder:
    return lambda node, parts: unknown_if_undefined(on_sets(test)(node, parts))


def _total_order(node: Nary, parts: Sequence[Code]) -> Run:
    def test(*sets: Tuples) -> bool:
        return is_total_order(*sets) if any(sets) else node.orders_nothing_too

    return _predicate(test)(node, parts)


def _not(formula: Run) -> Run:
    def negate(world: World, bindings: Bindings, position: int) -> Truth:
        truth = formula(world, bindings, position)
        return None if truth is None else not truth

    return negate


def _chain(formulas: Sequence[Run], decisive: bool) -> Run:
    """A disjunction if one True decides it, a conjunction if one False does."""
    if len(formulas) == 1:
        return formulas[0]

    def combine(world: World, bindings: Bindings, position: int) -> Truth:
        result: Truth = not decisive
        for formula in formulas:
            truth: Truth = formula(world, bindings, position)
            if truth is decisive:
                return decisive
            if truth is None:
                result = None
        return result

    return combine


def _iff(node: Binary, parts: Sequence[Code]) -> Run:
    left, right = (part.run for part in parts)

    def agree(world: World, bindings: Bindings, position: int) -> Truth:
        one, other = left(world, bindings, position), right(world, bindings, position)
        return None if one is None or other is None else one is other

    return agree


def conditional(node: Conditional, parts: Sequence[Code]) -> Run:
    condition, then, otherwise = (part.run for part in parts)

    def choose(world: World, bindings: Bindings, position: int) -> Any:
        taken = condition(world, bindings, position)
        if taken is None:
            both = then(world, bindings, position) and otherwise(world, bindings, position)
            return both or None
        return (then if taken else otherwise)(world, bindings, position)

    return choose


def _next(node: Unary, parts: Sequence[Code]) -> Run:
    operand = parts[0].run
    return lambda world, bindings, position: operand(world, bindings, world.following(position))


def _before(node: Unary, parts: Sequence[Code]) -> Run:
    operand = parts[0].run
    return lambda world, bindings, position: position > 0 and operand(world, bindings, position - 1)


def _joined(one: Truth, other: Truth, decisive: bool) -> Truth:
    if decisive in (one, other):
        return decisive
    return None if None in (one, other) else not decisive


def _scan(direction: Callable[[World, int], Iterable[int]], decisive: bool) -> Builder:
    """`a until b` along a direction of time; its dual `a releases b` if False is decisive.

    With one operand it is `eventually b`, or its dual `always b`.
    """

    def build(node: Any, parts: Sequence[Code]) -> Run:
        goal = parts[-1].run
        guard = parts[0].run if len(parts) == 2 else None

        variables = tuple(frozenset().union(*(part.free for part in parts)))

        def recalled(world: World, bindings: Bindings, position: int) -> Truth:
            """Scans only as far as a position whose value is known, and then works back."""
            assert world.scans is not None
            known = world.scans.setdefault((goal, guard, *map(bindings.get, variables)), {})
            result: Truth = not decisive
            passed = []
            for moment in direction(world, position):
                if moment in known:
                    result = known[moment]
                    break
                truth = goal(world, bindings, moment)
                goes_on = guard(world, bindings, moment) if guard else decisive
                passed.append((moment, truth, goes_on))
                if truth is decisive or goes_on is (not decisive):
                    break
            for moment, truth, goes_on in reversed(passed):
                result = _joined(truth, _joined(goes_on, result, not decisive), decisive)
                if moment >= position:  # the past is asked about in the order of time
                    known[moment] = result
            return result

        def scan(world: World, bindings: Bindings, position: int) -> Truth:
            if world.scans is not None:
                return recalled(world, bindings, position)
            result: Truth = not decisive
            surely_reached = True
            for moment in direction(world, position):
                truth = goal(world, bindings, moment)
                if truth is decisive:
                    return decisive if surely_reached else None
                if truth is None:
                    result = None
                if guard:
                    truth = guard(world, bindings, moment)
                    if truth is None:
                        surely_reached = False
                    elif truth is not decisive:
                        break
            return result

        return scan

    return build


FUTURE = ("'", "after", "always", "eventually", "until", "releases")
PAST = ("before", "historically", "once", "since", "triggered")

OPERATORS: dict[str, Builder] = {
    "in": _subset,
    "=": _equality,
    "<": _order(operator.lt),
    "<=": _order(operator.le),
    ">": _order(operator.gt),
    ">=": _order(operator.ge),
    **dict.fromkeys(("no", "some", "lone", "one"), _multiplicity),
    "disj": _predicate(are_disjoint),
    "total_order": _total_order,
    "not": lambda node, parts: _not(parts[0].run),
    "surely": lambda node, parts: lambda *place: parts[0].run(*place) is True,
    "and": lambda node, parts: _chain([part.run for part in parts], decisive=False),
    "or": lambda node, parts: _chain([part.run for part in parts], decisive=True),
    "implies": lambda node, parts: _chain([_not(parts[0].run), parts[1].run], decisive=True),
    "iff": _iff,
    **dict.fromkeys(("'", "after"), _next),
    "before": _before,
    **dict.fromkeys(("eventually", "until"), _scan(World.future, decisive=True)),
    **dict.fromkeys(("always", "releases"), _scan(World.future, decisive=False)),
    **dict.fromkeys(("once", "since"), _scan(World.past, decisive=True)),
    **dict.fromkeys(("historically", "triggered"), _scan(World.past, decisive=False)),
}
