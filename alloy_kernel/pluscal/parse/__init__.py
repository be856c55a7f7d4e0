"""From PlusCal text to an `Algorithm`: processes cut into atomic steps. See algorithm.py."""
