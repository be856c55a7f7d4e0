"""Instances as values. A trace and a typed expression in; its value out, with no solver.

Read `trace.py` first, then `evaluator.py`. `confirm.py` rechecks all that the solver finds, so this
room shares no code with `logic/` or `sat/`.
"""
