"""The routes of scoring and releasing. Importing a module registers them."""

from importlib import import_module

import_module("assessment.api")  # The schema lists routes in the order of their registration.
for _module in ("runs", "results", "grades"):
    import_module(f"{__name__}.{_module}")
