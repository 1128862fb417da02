"""Putting a later sitting on the scale of a saved calibration.

`values`, `files` and `design` do not load numba, so web processes may import them.
"""
