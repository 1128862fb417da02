"""The rater-aware item response model, usable without Django.

`scoring.engine.api` is the way in, and loads numba. `options` and `results` do not, so web
processes may import them.
"""
