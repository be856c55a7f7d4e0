"""Homework that is a whole model. Read `assignment.py` first, and then `judging.py`."""
