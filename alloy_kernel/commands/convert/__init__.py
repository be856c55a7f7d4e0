"""`alloy-kernel convert`: between .ipynb, .md and .als. Read `conversion.py` first."""
