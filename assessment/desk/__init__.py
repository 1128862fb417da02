"""Raters' and students' own pages. Importing a module registers its pages with the site."""

from assessment.desk import files, results

__all__ = ["files", "results"]
