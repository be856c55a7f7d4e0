"""Turns the place where the parser stopped into a plain message. Start at `mistakes.py`."""
