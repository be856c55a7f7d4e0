"""Translates TLA+ expressions to Alloy expressions. The entry is tla_expressions.py."""
