"""Turns a laid-out scene into marks (drawing.py), and those into SVG or a pyvis network."""
