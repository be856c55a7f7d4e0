"""Answers one bounded command: a typed `Command` goes in, and an `Answer` comes out.

Read `answer.py` first: it is the result of every strategy, here and in the rooms above. Then
`bounded.py`, which tries trace lengths (`shortest.py`) and bit widths (`widths.py`), and `tour.py`,
which gives a small first instance and then the others. `counting.py` counts them.
"""
