"""Runs notebook cells, and knows nothing of IPython.

A cell's text goes into `Notebook.run`, and plain values (`outputs.py`) come out for a front door
to show. Read `notebook.py` first, and then `workspace.py`, the state that cells act on. `module/`
builds one Alloy module from the cells, `magics/` defines the magics, `screen.py` compares the
module with the cells on the screen, and `editor/` answers Tab and Shift-Tab.
"""
