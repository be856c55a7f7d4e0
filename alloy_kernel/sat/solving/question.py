"""What all-solutions SAT is asked."""

from collections.abc import Sequence
from typing import NamedTuple

from alloy_kernel.sat.circuit import Circuit


class Question(NamedTuple):
    """With the `pinned` inputs given, which values can the `shown` ones have?"""

    circuit: Circuit
    required: Sequence[int]
    pinned: Sequence[int]
    shown: Sequence[int]
