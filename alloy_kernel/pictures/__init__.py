"""Draws a trace, a module or a graph of states, as SVG or as a pyvis network. It never solves.

`theme/` gives each declaration a style, `scene/` makes a labelled graph, `layout/` places it and
`paint/` draws it. Read viewer.py first: it takes a trace through the first three.
"""
