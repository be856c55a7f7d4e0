"""Runs SAT solvers in child processes. `solver.py` asks, and `worker.py` answers."""
