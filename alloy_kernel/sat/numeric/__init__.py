"""Integers in a circuit. Start at `numbers.py`; the symbolic files serve large bit widths."""
