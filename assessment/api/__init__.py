"""The exams' routes. Importing a module registers them, in the order of the work."""

from importlib import import_module

for _module in (
    *("rubrics", "exams", "tasks", "examinees", "raters", "rosters", "submissions", "dealing"),
    *("markings", "uploads", "grading", "lms", "own_sittings", "own_marking", "own_results"),
):
    import_module(f"{__name__}.{_module}")
