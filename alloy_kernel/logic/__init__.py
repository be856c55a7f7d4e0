"""A typed module and a command in; a `Problem` out: bounded relations and constraints on them.

Read `terms.py` first, for the small relational language, and then `lower.py`, the entry point.
"""
