"""Types one expression and resolves its overloading. `drafts.py` explains the two passes."""
