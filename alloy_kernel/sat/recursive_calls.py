"""Recursive calls in a circuit: their arguments as cases, and the limits on following them."""

from collections.abc import Callable, Collection, Hashable, Sequence
from itertools import product
from typing import TypeVar

from alloy_kernel.instances.trace import Unrolling
from alloy_kernel.logic.lower import lower
from alloy_kernel.logic.problem import Problem
from alloy_kernel.logic.switches import SWITCHES
from alloy_kernel.logic.unrolling import DEEPEST, Cut
from alloy_kernel.sat.gates import TRUE
from alloy_kernel.sat.matrix import Matrix
from alloy_kernel.sat.numeric.numbers import CircuitInt, constant
from alloy_kernel.sat.solving.watch import Exhausted, TooLarge
from alloy_kernel.sat.universe import Universe
from alloy_kernel.semantics.typed import INT, Function

Argument = Matrix | CircuitInt
Outcome = TypeVar("Outcome")
_WIDEST = 4096  # bits; a number that is squared at each call would soon fill the memory


class CutShort(Exception):
    """The calls were not unrolled far enough."""

    def __init__(self, cuts: Collection[Cut], fix: str | None = None) -> None:
        self._cuts = cuts
        function, self._depth = max(cuts, key=lambda cut: (cut.depth or 0, cut.function.name))
        super().__init__(
            f"`{function.name}` {_overrun(self._depth)}. {fix or _fix(function, self._depth)}"
        )

    def remedy(self, tried: Unrolling | None) -> Unrolling | None:
        """What to try next, if anything is left."""
        depth, trusts = tried or Unrolling(SWITCHES.first_depth)
        if self._depth and depth < DEEPEST:
            return Unrolling(min(4 * depth, DEEPEST), trusts)
        is_misfit = any(cut.depth is None for cut in self._cuts)
        return Unrolling(SWITCHES.first_depth, False) if is_misfit and trusts else None


class TooDeep(CutShort, Exhausted):
    """There is no solution unless deeper calls turn out as it needs. `inputs` is such a one."""

    def __init__(self, cuts: Collection[Cut], inputs: list[int]) -> None:
        super().__init__(cuts)
        self.inputs = inputs


class Unfollowed(CutShort, TooLarge):
    """A circuit that has to say it all has a call that was cut, whether or not it matters."""

    def __init__(self, cut: Cut) -> None:
        fix = "Only a `run` or a `check` with a bound on steps can follow it there."
        super().__init__([cut], fix)
        self.span = cut.function.span


def deepened(problem: Problem, error: CutShort) -> Problem:
    """The same problem with its calls unrolled further. Raises the error if they cannot be."""
    scopes = problem.scopes
    if problem.given is not None or (unrolling := error.remedy(scopes.unrolling)) is None:
        raise error
    return lower(
        problem.module,
        problem.command,
        scopes.ints,
        scopes.bitwidth,
        scopes,
        as_system=problem.as_system,
        in_binary=problem.in_binary,
        unrolling=unrolling,
    )


def deep_enough(attempt: Callable[[Problem], Outcome], problem: Problem) -> Outcome:
    """Tries again with deeper calls, for as long as the outcome hangs on those."""
    while True:
        try:
            return attempt(problem)
        except CutShort as error:
            problem = deepened(problem, error)


def _fix(function: Function, depth: int | None) -> str:
    if depth is None:
        return "Declare the parameter so that it allows every argument."
    if all((INT,) not in each.type.products for each in function.variables):
        return "Use a smaller scope."
    return (
        "Keep its arguments smaller, and see that they reach a base case: "
        "`n <= 0` is safer than `n = 0`."
    )


def _overrun(depth: int | None) -> str:
    if depth is None:
        return "may be called with an argument that its parameter's declaration does not allow"
    return f"may call itself more than {depth} deep"


def within_reason(value: Argument | int) -> Argument | int:
    if isinstance(value, CircuitInt) and value.width > _WIDEST:
        raise TooLarge(f"A recursive call makes a number of over {_WIDEST:,} bits.")
    return value


class Arguments:
    """Splits arguments into constants, so that calls on equal values are translated once."""

    def __init__(self, universe: Universe) -> None:
        self._universe, self._circuit = universe, universe.algebra.circuit
        self._interned: dict[Hashable, Argument] = {}

    def cases(
        self, values: Sequence[Argument], changes: Sequence[bool]
    ) -> list[tuple[int, list[Argument]]]:
        """Each case with its condition. Just one of the conditions holds."""
        room, options = SWITCHES.most_cases, []
        for value, is_changing in zip(values, changes, strict=True):
            within_reason(value)
            split = self._split(value, room if is_changing else 1) or [(TRUE, value)]
            options.append([(x, self._intern(each)) for x, each in split])
            room //= len(split)
        return [
            (self._circuit.all(x for x, _ in case), [value for _, value in case])
            for case in product(*options)
        ]

    def _split(self, value: Argument, most: int) -> list[tuple[int, Argument]]:
        """The constants that it can be, unless they are too many."""
        if isinstance(value, CircuitInt):
            count = len(value.cases) if value.by_cases else value.greatest - value.least + 1
            cases = value.cases.items() if count <= most else ()
            return [(x, constant(self._circuit, number)) for number, x in cases]
        algebra, is_lone = self._universe.algebra, value.arity == 1 and value.unique & 1
        if not is_lone or len(value.cells) >= most or self._universe.has_symbols(value):
            return []
        atoms: list[tuple[int, Argument]] = [(x, atom) for atom, x in algebra.members(value)]
        if TRUE in value.cells.values() and len(atoms) == 1:
            return atoms
        return [*atoms, (-algebra.some(value), algebra.empty(1))]

    def _intern(self, value: Argument) -> Argument:
        key: Hashable
        if isinstance(value, Matrix):
            key = value.arity, frozenset(value.cells.items())
        else:
            key = value.least if value.least == value.greatest else value.offset or value
        return self._interned.setdefault(key, value)
