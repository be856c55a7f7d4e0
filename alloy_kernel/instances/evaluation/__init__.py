"""The inside of the evaluator: typed expressions compiled to closures. Start at `code.py`."""
