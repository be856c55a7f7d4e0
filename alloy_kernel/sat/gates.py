"""The gates of a circuit, as the kernel and the solver process both know them.

A literal is a gate's index, or the negation of one. A gate is a tuple: its kind, then literals.
"""

Gate = tuple[int, ...]

TRUE = 1
FALSE = -1

# No kind equals a literal or its negation, so `x in gate` needs no slicing.
INPUT = 0
ALL = 1 << 30  # all of the literals hold
PAIRS = ALL + 1  # both literals of some pair hold
SELECT = ALL + 2  # the same, where at most one pair's first literal can hold
