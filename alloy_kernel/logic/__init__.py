"""A small relational language, and lowering a command into it."""
