"""Keeps the colours of saved notebooks whose metadata names the Pygments lexer `alloy-kernel`."""

from pygments.lexers import dsls


class AlloyLexer(dsls.AlloyLexer):
    name = "Alloy (Jupyter)"
    aliases = ["alloy-kernel"]  # noqa: RUF012 - Pygments declares it so
