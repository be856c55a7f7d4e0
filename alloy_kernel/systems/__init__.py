"""Reads a model as initial states and steps, and answers questions about traces of any length.

A command or a `Machine` goes in, and an `Answer` comes out. Read `strategy.py` first: every command
is solved through it. `transitions.py` sorts constraints into initial condition, invariant and step,
`reachable.py` lists the states, and `invariants_check.py` is what `%states` runs.
`induction/` is `%induct`, `replay/` is `%replay`, and `testgen/` plans the tests of `%testgen`.
"""
