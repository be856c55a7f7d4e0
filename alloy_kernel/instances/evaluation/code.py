"""An expression made ready to evaluate, and the values that its variables can be bound to.

`run(world, bindings, position)` gives a formula's True, False or None (unknown), a set's frozenset
or a number's int. A set or a number that has no value raises `Undefined`.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from alloy_kernel.instances.evaluation.arithmetic import Undefined
from alloy_kernel.instances.evaluation.bounds import Counted
from alloy_kernel.instances.evaluation.world import World
from alloy_kernel.instances.trace import Tuples
from alloy_kernel.semantics.typed import Expr, Type, Var

Bindings = dict[Var, Any]  # a value, an `OpenValue` or a `Deferred`
Run = Callable[[World, Bindings, int], Any]

VARIES = 1  # may differ between positions, even if its variables do not
TEMPORAL = 2  # reads its operands at other positions
OPEN = 4  # mentions a set that a wider `Int` would make larger
FALLIBLE = 8  # divides, shifts or recurs, which may give no value

_MOST_REMEMBERED = 1 << 18
_MISSING = object()


@dataclass(slots=True)
class Code:
    node: Expr
    free: frozenset[Var]
    traits: int
    past_depth: int
    cost: int  # a rough measure of the work of one run
    run: Run
    may_be_number: bool = False
    bound: Run | None = None  # gives a `Bound`, if the node is an arrow or has a multiplicity

    def as_set(self) -> Run:
        run, span = self.run, self.node.span
        if not self.may_be_number:
            return run

        def as_set(world: World, bindings: Bindings, position: int) -> Any:
            value = run(world, bindings, position)
            return world.numbers.as_set(value, span) if type(value) is int else value

        return as_set

    def as_number(self) -> Run:
        run = self.run

        def as_number(world: World, bindings: Bindings, position: int) -> int:
            value = run(world, bindings, position)
            if type(value) is int:
                return value
            return world.numbers.fit(sum([row[0] for row in value if type(row[0]) is int]))

        return as_number

    def as_bound(self) -> Run:
        if self.bound:
            return self.bound
        tuples = self.as_set()
        return lambda world, bindings, position: Counted("set", tuples(world, bindings, position))

    def is_open(self, bindings: Bindings) -> bool:
        if self.traits & OPEN:
            return True
        for variable in self.free:
            value = bindings[variable]
            if type(value) is OpenValue or (type(value) is Deferred and value.is_open):
                return True
        return False

    def remembered(self) -> Code:
        """The same code, run once for each position and value of its variables."""
        run = _remembering(self.run, tuple(self.free), bool(self.free or self.traits & VARIES))
        return Code(
            self.node, self.free, self.traits, self.past_depth, 1, run, self.may_be_number,
            self.bound,
        )  # fmt: skip


def _remembering(run: Run, variables: tuple[Var, ...], timed: bool) -> Run:
    def recall(world: World, bindings: Bindings, position: int) -> Any:
        key = (run, position, *map(bindings.__getitem__, variables)) if timed else run
        memo = world.memo
        value = memo.get(key, _MISSING)
        if value is _MISSING:
            if len(memo) > _MOST_REMEMBERED:
                memo.clear()
            value = memo[key] = run(world, bindings, position)
        return value

    return recall


def admits_numbers(declared: Type) -> bool:
    return declared.arity == 1 and any(row[0].is_builtin for row in declared.products)


class OpenValue(NamedTuple):
    """The value of an expression that has the trait `OPEN`."""

    value: Tuples | int | bool | None

    def at(self, world: World, position: int) -> Any:
        return self.value


class Deferred:
    """An argument or a `let` value, to be read at whichever position it is used."""

    __slots__ = ("_values", "bindings", "code", "is_open")

    def __init__(self, code: Code, bindings: Bindings) -> None:
        self.code = code
        self.bindings = bindings
        self.is_open = code.is_open(bindings)
        self._values: dict[int, Any] = {}

    def at(self, world: World, position: int) -> Any:
        value = self._values.get(position)
        if value is None:
            value = self._values[position] = self.code.run(world, self.bindings, position)
        return value


def binder(value: Code, body: Code) -> Run:
    """Code for what a parameter or `let` variable of `body` is bound to, to stand for `value`.

    That is a `Deferred` if the body may read it in another state, or if it is undefined. Otherwise
    it is the plain value, since calls are memoised by their arguments.
    """
    run, free = value.run, value.free
    moves = body.traits & TEMPORAL
    if moves and value.traits & VARIES:
        return lambda world, bindings, position: Deferred(value, bindings)

    def bind(world: World, bindings: Bindings, position: int) -> Any:
        if moves and any(type(bindings[variable]) is Deferred for variable in free):
            return Deferred(value, bindings)
        try:
            result = run(world, bindings, position)
        except Undefined:  # which does no harm unless it is used
            return Deferred(value, bindings)
        return OpenValue(result) if value.is_open(bindings) else result

    return bind
