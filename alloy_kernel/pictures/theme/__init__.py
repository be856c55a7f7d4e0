"""Themes: reading `%theme` and `.thm` files, and the style that each declaration ends up with."""
