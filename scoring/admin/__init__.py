"""The instructors' pages for scoring. Importing a module registers its pages with the site."""

from scoring.admin import downloads, runs, start

__all__ = ["downloads", "runs", "start"]
