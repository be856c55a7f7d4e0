"""Examples: whether the model allows these atoms and tuples, and if not, all that they break.

Read `example_check.py` first. `example_reading.py` gives it an `Example`, whose tuples become
bounds in `example_bounds.py`. Of a refusal, `blame.py` asks the solver which rules must give way,
and `faults.py` asks the evaluator how they are broken. `lazy_encoding.py` and `stand_ins.py` keep
a large relation that is left out from being costly.
"""
