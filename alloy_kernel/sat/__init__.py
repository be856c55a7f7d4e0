"""A `Problem` and a trace length in; the SAT solver's answer out.

As in Kodkod, each relation becomes a matrix of literals (`matrix.py`) in a Boolean circuit
(`circuit.py`), and the circuit becomes clauses (`solving/`). Read `encoding.py` first.
"""
