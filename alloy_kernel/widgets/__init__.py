"""Shows a cell's outputs in Jupyter: each goes in, and comes out as a MIME bundle.

A bundle holds text, a static picture (still.py) and a live widget (live.py, with its JavaScript in
`static/`). `labextension/` is the JupyterLab extension. Read show.py first.
"""
