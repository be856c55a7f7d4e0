"""Questions about an answer: is a pass vacuous, why is there no instance, is an exercise solved.

An `Answer` goes in, and plain data comes out, for `text/` to put into words. Read `explanation.py`
first. Most questions go back to the solver, with a fixed effort, through `inquiry.py`.
"""
