"""One trace as the evaluator reads it: positions in time, built-in sets and what it remembers."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import chain, pairwise
from typing import Any, TypeVar, cast
from weakref import proxy

from alloy_kernel.instances.evaluation.arithmetic import Undefined, arithmetic_for
from alloy_kernel.instances.evaluation.relations import EMPTY, Joiner, unary
from alloy_kernel.instances.evaluation.vast import MOST_FILTERED, Steps, Vast
from alloy_kernel.instances.trace import Trace, Tuples
from alloy_kernel.semantics.typed import INT, SEQ_INT, STRING, UNIV, Sig, Var

_MOST_INTEGERS_LISTED = 256
Helper = TypeVar("Helper")


class World:
    """A position is an index into the infinite unrolling of the lasso.

    A formula with n nested past operators is periodic only from lap n + 1 of the loop on. So
    `states` holds that many laps, and the last lap loops back to its own start.
    """

    def __init__(self, trace: Trace) -> None:
        self.trace = trace
        self.states = list(trace.states)
        self._period = len(trace.states) - trace.loop
        self.numbers = arithmetic_for(trace.scopes)
        self.join = Joiner().join
        self.memo: dict[Any, Any] = {}
        # Where the loop is one state, a dictionary here makes temporal operators take linear time.
        self.scans: dict[Any, dict[int, bool | None]] | None = None
        self.hints: dict[Var, tuple[Tuples, ...]] = dict(trace.choices)
        for witness in trace.witnesses:
            self.hints[witness.variable] = (witness.value, *self.hints.get(witness.variable, ()))
        self.is_orderly = False  # atoms are tried in the order of their names
        self.is_thorough = False  # a quantifier goes on where its hints do not settle it
        self.allowance = 0  # how many more sets a quantifier over sets may try beyond its hints
        self.integers_left = 0.0  # the same for quantifiers over many integers
        self.tick: Callable[[], None] | None = None  # called often; raises to stop the work
        self.counts_ticks = False  # as work, so their number must not depend on the time
        self.gave_up = False  # some quantifier had more to try
        self.doubt: Undefined | None = None  # why a formula was last unknown
        self.refusal: Undefined | None = None  # why a value that may exist was not worked out
        self.gaps: list[int] | None = None  # between the numbers that a recursive call compares
        self._helpers: dict[Callable[..., Any], Any] = {}

    def helper(self, kind: Callable[..., Helper], *arguments: Any) -> Helper:
        """The one of its kind for this world, made when it is first needed."""
        if kind not in self._helpers:
            self._helpers[kind] = kind(proxy(self), *arguments)
        helper: Helper = self._helpers[kind]
        return helper

    def poll(self) -> None:
        """A tick that is no work: it only gives a time limit its chance."""
        if self.tick and not self.counts_ticks:
            self.tick()

    def refuse(self, doubt: Undefined) -> Undefined:
        self.refusal = doubt
        return doubt

    def unroll(self, past_depth: int) -> None:
        while len(self.states) < len(self.trace.states) + past_depth * self._period:
            self.states += self.trace.states[self.trace.loop :]

    def following(self, position: int) -> int:
        return position + 1 if position + 1 < len(self.states) else position + 1 - self._period

    def future(self, position: int) -> Iterable[int]:
        """Each position from this one on, once, in the order of time."""
        end = len(self.states)
        return chain(range(position, end), range(end - self._period, position))

    def past(self, position: int) -> Sequence[int]:
        return range(position, -1, -1)

    def state_number(self, position: int) -> int:
        """The index in the trace of the state at a position."""
        loop = self.trace.loop
        return position if position < loop else loop + (position - loop) % self._period

    def built_in(self, sig: Sig, position: int) -> Tuples:
        scopes = self.trace.scopes
        if sig is INT:
            return self._with_integers(EMPTY, 1)
        if sig is SEQ_INT:
            return _atoms(range(scopes.max_seq))
        if sig is STRING:
            return _atoms(scopes.strings)
        return self.diagonal(position, 1) if sig is UNIV else frozenset()

    def diagonal(self, position: int, arity: int) -> Tuples:
        """`univ` at a position if the arity is 1, and `iden` if it is 2."""
        key = ("diagonal", arity, position)
        if key not in self.memo:
            state = self.states[position]
            declared = [state[sig] for sig in self.trace.module.sigs if not sig.subset_of]
            atoms = self.built_in(STRING, position).union(*declared)
            listed = atoms if arity == 1 else frozenset([row + row for row in atoms])
            self.memo[key] = self._with_integers(listed, arity)
        tuples: Tuples = self.memo[key]
        return tuples

    def successor(self) -> Tuples:
        integers = self.trace.scopes.integers
        if integers.stop - integers.start > MOST_FILTERED:
            return cast(Tuples, Steps(integers, 1))
        return _successor(integers)

    def _with_integers(self, listed: Tuples, arity: int) -> Tuples:
        integers = self.trace.scopes.integers
        if integers.stop - integers.start > _MOST_INTEGERS_LISTED:
            return cast(Tuples, Vast(integers, arity, listed))
        return _diagonal(integers, arity) | listed if listed else _diagonal(integers, arity)


@lru_cache(maxsize=8)
def _atoms(atoms: range | tuple[str, ...]) -> Tuples:
    return unary(atoms)


@lru_cache(maxsize=8)
def _diagonal(integers: range, arity: int) -> Tuples:
    return frozenset([(number,) * arity for number in integers])


@lru_cache(maxsize=2)
def _successor(integers: range) -> Tuples:
    return frozenset(pairwise(integers))
