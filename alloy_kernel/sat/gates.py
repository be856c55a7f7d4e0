"""The gates of a circuit, as the kernel and the solver process both know them.

A literal is a gate's index, or the negation of one. A gate is a tuple: its kind, then literals.
"""

Gate = tuple[int, ...]

TRUE = 1
FALSE = -1

# Kinds are no valid literal, and not each other's negation, so a gate can be searched whole.
INPUT = 0
ALL = 1 << 30  # all of the literals hold
PAIRS = ALL + 1  # both literals of some pair hold
SELECT = ALL + 2  # the same, where at most one pair's first literal can hold
