"""Holds a log against a model: is there a path from an initial state that has its events?

Read `log_check.py` first. `log_lines.py` and `events.py` read the log, and `path_rules.py` the
model. `following.py` searches, a few events at a time, and `path_evaluator.py` confirms.
"""
