"""Driving the solver: first instance, shrinking, Next, conflicts, reachable states."""
