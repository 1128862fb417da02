"""The raters' pages about scoring. Importing a module registers its pages with the site."""

from scoring.desk import feedback

__all__ = ["feedback"]
