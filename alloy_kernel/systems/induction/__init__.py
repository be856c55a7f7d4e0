"""`%induct`: which action keeps which conjunct of an invariant.

Read `induction_check.py` first. `grid.py` finds the rows and the columns, `pairs.py` searches one
cell, and `origin.py` asks whether the state that a failure starts from is reachable.
"""
