"""Recursive calls in a circuit: their arguments as cases, and the limits on following them."""

from collections.abc import Collection, Hashable, Sequence
from itertools import product

from alloy_kernel.instances.trace import Unrolling
from alloy_kernel.logic.switches import SWITCHES
from alloy_kernel.logic.unrolling import DEEPEST, Cut
from alloy_kernel.sat.gates import TRUE
from alloy_kernel.sat.matrix import Matrix
from alloy_kernel.sat.numeric.numbers import CircuitInt, constant
from alloy_kernel.sat.solving.watch import Exhausted, TooLarge
from alloy_kernel.sat.universe import Universe

Argument = Matrix | CircuitInt
_WIDEST = 4096  # bits; a number that is squared at each call would soon fill the memory


class TooDeep(Exhausted):
    """There is no solution unless deeper calls turn out as it needs. `inputs` is such a one."""

    def __init__(self, cuts: Collection[Cut], inputs: list[int]) -> None:
        self._cuts, self.inputs = cuts, inputs
        function, self._depth = max(cuts, key=lambda cut: (cut.depth or 0, cut.function.name))
        fix = "See that each argument soon reaches a base case: `n <= 0` is safer than `n = 0`."
        fix = fix if self._depth else "Declare the parameter so that it allows every argument."
        super().__init__(f"`{function.name}` {overrun(self._depth)}. {fix}")

    def remedy(self, tried: Unrolling | None) -> Unrolling | None:
        """What to try next, if anything is left."""
        depth, trusts = tried or Unrolling(SWITCHES.first_depth)
        if self._depth and depth < DEEPEST:
            return Unrolling(min(4 * depth, DEEPEST), trusts)
        is_misfit = any(cut.depth is None for cut in self._cuts)
        return Unrolling(SWITCHES.first_depth, False) if is_misfit and trusts else None


def overrun(depth: int | None) -> str:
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
