"""Questions about a model: why, vacuity, coverage, exercises."""
