"""Rubrics in files: a list of criteria, a grid of levels, or Canvas's CSV."""
