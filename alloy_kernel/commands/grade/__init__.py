"""`alloy-kernel grade`: a class's notebooks to a table of marks. Read `marking.py` first."""
