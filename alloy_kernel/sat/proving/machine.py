"""A Boolean transition system, as the kernel and the solver process both know it."""

from typing import NamedTuple

from alloy_kernel.sat.gates import Gate

# A set of states. It has i + 2 if latch i is true in them all, and the negation if it is false.
Cube = tuple[int, ...]
FIRST_LATCH = 2


class BitMachine(NamedTuple):
    """All are literals of one circuit. An input that is no latch is chosen anew in each query."""

    gates: list[Gate]
    latches: list[tuple[int, int]]  # each one's input now and next: the same, if it never changes
    state: list[int]  # hold in every state
    init: list[int]
    step: list[int]
    bad: int  # of a state, which need not have a successor
    symmetries: list[list[int]]  # permutations of the latches that change none of the above
