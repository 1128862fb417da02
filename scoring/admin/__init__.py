"""The instructors' pages for scoring. Importing a module registers its pages with the site."""

from scoring.admin import downloads, grades, release, runs, start

__all__ = ["downloads", "grades", "release", "runs", "start"]
