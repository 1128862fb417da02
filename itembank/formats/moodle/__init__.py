"""Moodle XML, and the conventions that it shares with GIFT."""
