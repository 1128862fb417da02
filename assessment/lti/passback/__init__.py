"""Passing released grades back to the gradebook of an LMS."""
