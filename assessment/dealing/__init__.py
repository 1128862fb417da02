"""Dealing scripts out to raters: plain arithmetic, with no Django and an explicit seed."""
