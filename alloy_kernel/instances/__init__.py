"""Instances as values, the evaluator, sameness up to renaming, XML."""
