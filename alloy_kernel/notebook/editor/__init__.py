"""Tab (`completion.py`) and Shift-Tab (`inspection.py`): text and a cursor in, a reply out."""
