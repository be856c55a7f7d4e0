"""Positions for a scene's nodes and routes for its edges. The entry is layout.py."""
