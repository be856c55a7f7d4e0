"""Translates TLA+ expressions: their names, binders and sets, and temporal formulas."""
