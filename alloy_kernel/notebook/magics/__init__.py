"""Each magic is a function from a `Workspace` and a call to outputs. Read `magic.py` first."""
