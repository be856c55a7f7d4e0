"""Checks a PlusCal algorithm by translating it to Alloy and listing its reachable states.

`parse/` turns the text into an `Algorithm`, and `translate/` turns that into Alloy text with a
source map. check.py searches the states for violations. Read translate/to_alloy.py first.
"""
