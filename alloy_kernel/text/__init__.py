"""Puts a finished answer into words. Nothing here calls the solver or decides a verdict.

An `Answer`, an `Explanation` or a trace goes in, and plain text comes out.
Read `verdicts.py` first.
"""
