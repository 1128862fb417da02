"""Specification files of Linacre's Facets program, and their data."""
