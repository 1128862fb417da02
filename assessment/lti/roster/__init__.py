"""Syncing a course with its roster in an LMS."""
