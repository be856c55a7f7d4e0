"""Isomorphism of traces: equality up to a renaming of atoms."""

from collections.abc import Hashable

from alloy_kernel.instances.canonical import Fact, canonical_form
from alloy_kernel.instances.trace import Atom, Row, State, Trace
from alloy_kernel.semantics.typed import Field, Sig


def shape_of(trace: Trace) -> Hashable:
    """Equal for two traces of a module just when a renaming makes their unrollings equal."""
    states, loop = _shortest_lasso(trace.states, trace.loop)
    numbers: dict[Atom, int] = {}
    facts: list[Fact] = []
    relations: list[Sig | Field] = [*trace.module.sigs, *trace.module.fields]
    for index, relation in enumerate(relations):
        times: dict[Row, int] = {}  # bit n is set if state n holds the tuple
        for position, state in enumerate(states):
            for row in state[relation]:
                times[row] = times.get(row, 0) | 1 << position
        for row, held in times.items():
            label: list[object] = [index, held]
            atoms = []
            for column, atom in enumerate(row):
                if isinstance(atom, int) or atom[0] == '"':
                    label += column, repr(atom)
                else:
                    atoms.append(numbers.setdefault(atom, len(numbers)))
            facts.append((tuple(label), tuple(atoms)))
    return len(states), loop, canonical_form(facts)


def _shortest_lasso(states: tuple[State, ...], loop: int) -> tuple[tuple[State, ...], int]:
    """The one lasso with the fewest states that unrolls to the same sequence."""
    cycle = states[loop:]
    period = next(n for n in range(1, len(cycle) + 1) if cycle[n:] + cycle[:n] == cycle)
    while loop and states[loop - 1] == states[loop - 1 + period]:
        loop -= 1
    return states[: loop + period], loop
