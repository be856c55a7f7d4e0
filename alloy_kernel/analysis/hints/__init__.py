"""Hints: where a wrong answer to an exercise is at fault, and what kind of change mends it.

Read `hint.py` first. `repair.py` searches for small edits after which the answer is marked correct.
`places.py` says where one can be made, `edits.py` which, and `terms.py` out of what. `trials.py`
tests them. Only a place in the student's text and a kind of change ever leave this folder.
"""
