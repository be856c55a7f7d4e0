"""An output as `text/latex`, for nbconvert's LaTeX and PDF. Start with `page.py`."""
