"""What an answer cost. It is only reported: nothing is decided by it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from alloy_kernel.sat.encoding import Encoding


@dataclass(frozen=True)
class Cost:
    """The size is of the formula that gave the verdict. The rest is over all that were tried."""

    atoms: int = 0  # of signatures and strings
    variables: int = 0  # the primary ones, which the solver chooses: the circuit's inputs
    gates: int = 0
    conflicts: int | None = None  # None where the solver did not tell them all
    seconds: Mapping[str, float] = field(default_factory=dict)  # for each phase, in order

    @classmethod
    def of(
        cls, encoding: Encoding, seconds: Mapping[str, float], conflicts: int | None = None
    ) -> Cost:
        problem, circuit = encoding.problem, encoding.circuit
        atoms = problem.atom_count + len(problem.scopes.strings)
        return cls(atoms, circuit.input_count, circuit.gate_count, conflicts, seconds)
