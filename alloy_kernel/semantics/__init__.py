"""Syntax trees in; a `typed.Module` out, with modules opened, names resolved and types checked.

Read `typed.py` first, which all later rooms work on. The entry point is `resolve.py`.
"""
