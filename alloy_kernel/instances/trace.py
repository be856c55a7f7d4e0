"""An instance as a value: a lasso of states. A static model's has one state."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from alloy_kernel.semantics.typed import Field, Module, Sig, Var

Ints = Literal["exact", "wrap"]
# "Map$0", named after its most specific signature; an integer; or a string with its quotes.
Atom = str | int
Row = tuple[Atom, ...]
Tuples = frozenset[Row]
# Every signature and field of the module, defined ones too, and no built-in.
State = Mapping[Sig | Field, Tuples]

_NUMBERED = re.compile(r"(.*)\$(\d+)")


def atom_order(atom: Atom) -> tuple[str, int]:
    """A sort key under which `A$2` comes before `A$10`."""
    if isinstance(atom, int):
        return "", atom
    numbered = _NUMBERED.fullmatch(atom)
    return (numbered[1], int(numbered[2])) if numbered else (atom, 0)


def sorted_tuples(tuples: Iterable[Row]) -> list[Row]:
    return sorted(tuples, key=lambda row: [atom_order(atom) for atom in row])


def own_atoms(state: State, sig: Sig) -> Tuples:
    """The atoms of a signature that are in none of its children."""
    return state[sig].difference(*[state[child] for child in sig.children])


class Unrolling(NamedTuple):
    """How far recursive calls are written out. No verdict depends on it."""

    depth: int  # where the scope gives no bound
    trusts_parameters: bool = True  # their declarations count towards a bound


@dataclass(frozen=True, eq=False)
class Scopes:
    """The scopes really used."""

    limits: Mapping[Sig, int]  # atoms over the whole trace, for each signature that is no subset
    exact: frozenset[Sig]
    ints: Ints
    bitwidth: int
    max_seq: int
    strings: tuple[str, ...]  # the atoms of `String`
    steps: tuple[int, int] | None  # least and greatest trace length; None if nothing varies
    widened: bool = False  # no width was stated, and a literal or a stored count needs over 4 bits
    unrolling: Unrolling | None = None  # None is the default, which nearly always does

    @property
    def integers(self) -> range:
        half = (1 << self.bitwidth) >> 1
        return range(-half, half)

    @property
    def wrap_width(self) -> int:
        """The bits in which numbers wrap. With `0 Int`, just enough to count all the atoms."""
        atoms = sum(limit for sig, limit in self.limits.items() if sig.parent is None)
        return self.bitwidth or (atoms + len(self.strings)).bit_length() + 1


@dataclass(frozen=True)
class Witness:
    """A skolem: the value of an outermost existential, which breaks a check or satisfies a run."""

    name: str  # unique in its trace: "$put_m", as the evaluator and the XML know it
    variable: Var
    value: Tuples


@dataclass(frozen=True, eq=False)
class Recording:
    """Of a trace that follows a log. It just ends, though its `loop` is its last state."""

    lines: Sequence[int]  # of the log, one for each step
    calls: Callable[[int], list[Any]]  # the `ActionCall`s of the step out of a state
    opening: int = 0  # the state to show first
    failure: str = ""  # what goes wrong there


@dataclass(frozen=True, eq=False)
class Given:
    """What an example states of a trace. The solver fills in the rest."""

    values: Mapping[tuple[Sig | Field, int | None], Tuples]  # by state; None if it never varies
    atoms: frozenset[str]  # that it names, but for those of `one` signatures
    length: int  # its states

    def value(self, relation: Sig | Field, state: int) -> Tuples | None:
        return self.values.get((relation, state), self.values.get((relation, None)))


@dataclass(frozen=True, eq=False)
class Trace:
    """The last state is followed by `states[loop]`."""

    module: Module
    scopes: Scopes
    states: tuple[State, ...]
    loop: int = 0
    witnesses: tuple[Witness, ...] = ()
    # The values that the solver chose for each variable that ranges over sets or relations, one
    # for each binding of the quantifiers around it. The evaluator tries them first.
    choices: Mapping[Var, tuple[Tuples, ...]] = field(default_factory=dict)
    recording: Recording | None = None
    given: Given | None = None


def declared_relations(trace: Trace) -> Iterator[Sig | Field]:
    """Each signature, followed by its fields."""
    for sig in trace.module.sigs:
        yield sig
        yield from sig.fields


def is_internal(relation: Sig | Field) -> bool:
    """Whether it is an opened module's own machinery, such as an ordering's, or meta."""
    sig = relation if isinstance(relation, Sig) else relation.sig
    return sig.is_meta or ("/" in sig.name and (sig.is_private or relation.is_private))
