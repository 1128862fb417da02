"""The instructors' pages for scoring. Importing a module registers its pages with the site."""

from scoring.admin import appeals, downloads, grades, release, runs, start

__all__ = ["appeals", "downloads", "grades", "release", "runs", "start"]
