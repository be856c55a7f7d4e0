"""From the cells that have run to one Alloy module. Read `growing.py`, then `from_cells.py`."""
