"""Data as text, a table, a pyvis graph or SVG."""
