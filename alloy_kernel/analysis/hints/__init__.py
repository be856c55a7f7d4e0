"""Hints: where a wrong answer to an exercise is at fault, and what kind of change mends it.

Read `hint.py` first. `repair.py` searches for small edits after which the answer is marked correct.
`edit_sites.py` says where one can be made, `edits.py` which, and `ingredients.py` out of what.
`trials.py` tests them. Of an edit, only its place in the answer and its kind leave this folder.
"""
