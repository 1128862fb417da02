"""Calibrating right-or-wrong items. `api` is the way in, and loads numba; `values` does not."""
