"""From an `Algorithm` to Alloy predicates, one for each step. The entry is to_alloy.py."""
