"""TLA+ values as Alloy relations, and the operators on them. Read value_types.py first."""
