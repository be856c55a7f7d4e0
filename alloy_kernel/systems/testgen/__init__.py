"""`%testgen`: which calls a test of an implementation makes, and what the model allows after each.

Read `call_graph.py` first: it is the plan, as data. `planning.py` is the strategy that makes one.
"""
