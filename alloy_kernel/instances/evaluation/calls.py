"""Evaluates recursive calls. A call has the value that finitely many steps give it, or none."""

from collections import defaultdict
from collections.abc import Callable
from itertools import pairwise
from typing import Any

from alloy_kernel.instances.evaluation.arithmetic import Fault, Undefined
from alloy_kernel.instances.evaluation.world import World
from alloy_kernel.semantics.typed import Function

_DEEPEST, _MOST_OPEN, _WIDEST = 1_000, 100_000, 1 << 16
Key = tuple[Any, ...]  # the function, the position, and the arguments


class Calls:
    """A call that meets itself is taken to have no value there, and may get one in another way:
    `p[x] or q`. What was given up on is then tried again, until no more calls get a value.
    """

    def __init__(self, world: World) -> None:
        self._world = world
        self._known: dict[Key, Any] = {}
        self._open: dict[Key, Undefined] = {}  # the calls of this pass that have no value yet
        self._stack: list[Key] = []
        self._gaps: list[list[int]] = []  # for each call on the stack, as in `World`
        self._is_endless = False

    def value(self, key: Key, compute: Callable[[], Any]) -> Any:
        """Raises `Undefined` if it has none, even for a predicate."""
        if key in self._known:
            return self._known[key]
        return self._nested(key, compute) if self._stack else self._outermost(key, compute)

    def _outermost(self, key: Key, compute: Callable[[], Any]) -> Any:
        world, memo = self._world, self._world.memo
        try:
            while True:
                # What is remembered during a pass may be unknown only for the time being.
                world.memo, self._open, self._is_endless = {}, {}, False
                known = len(self._known)
                try:
                    return self._nested(key, compute)
                except Undefined:
                    if len(self._known) == known or len(self._open) > _MOST_OPEN:
                        world.numbers.has_faulted |= self._is_endless
                        raise
        finally:
            world.memo = memo

    def _nested(self, key: Key, compute: Callable[[], Any]) -> Any:
        world, function = self._world, key[0]
        if world.tick:
            world.tick()
        if doubt := self._open.get(key):
            self._is_endless |= key in self._stack
            raise doubt.with_traceback(None)
        is_huge = any(type(value) is int and value.bit_length() > _WIDEST for value in key)
        if len(self._stack) >= _DEEPEST or len(self._open) > _MOST_OPEN or is_huge:
            raise self._too_deep(function, is_huge or len(self._stack) >= _DEEPEST)
        reason = f"`{function.name}` calls itself with the same arguments, and never ends"
        self._open[key] = Fault(function.span, reason)
        self._stack.append(key)
        outer, world.gaps = world.gaps, []
        self._gaps.append(world.gaps)
        try:
            value = compute()
            if value is None:
                raise world.doubt or self._open[key]
        except Undefined as doubt:
            self._open[key] = doubt
            raise
        finally:
            self._stack.pop()
            self._gaps.pop()
            world.gaps = outer
        del self._open[key]
        self._known[key] = value
        return value

    def _too_deep(self, function: Function, is_one_chain: bool) -> Undefined:
        calls = [key[2:] for key in self._stack[len(self._stack) // 2 :] if key[0] is function]
        runs_away = is_one_chain and any(map(self._runs_away, zip(*calls, strict=True)))
        if runs_away and not self._nears_an_end():
            self._is_endless = True
            reason = f"`{function.name}` calls itself with ever larger numbers, and never ends"
            return Fault(function.span, reason)
        reason = f"the calls of `{function.name}` are too many, or too deep, to follow"
        return self._world.refuse(Undefined(function.span, reason))

    def _nears_an_end(self) -> bool:
        """Whether the sides of some comparison are still closing in on each other."""
        series: defaultdict[tuple[Function, int], list[int]] = defaultdict(list)
        for depth in range(len(self._stack) // 2, len(self._stack)):
            for place, gap in enumerate(self._gaps[depth]):
                series[self._stack[depth][0], place].append(gap)
        halves = ((gaps[: len(gaps) // 2], gaps[len(gaps) // 2 :]) for gaps in series.values())
        return any(min(late) < min(early) for early, late in halves if early)

    def _runs_away(self, values: tuple[Any, ...]) -> bool:
        """Whether an argument has left the bit width, and moves further from it at each call."""
        if len(values) < 2 or any(type(value) is not int for value in values):
            return False
        is_outside = values[0] not in self._world.numbers.atoms
        return is_outside and all(abs(a) < abs(b) for a, b in pairwise(values))
