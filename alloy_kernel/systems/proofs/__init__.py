"""Commands for traces of any length. `unbounded.py` shares the effort among three engines."""
