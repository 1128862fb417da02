"""The students' pages for practice. Importing a module registers its pages with the site."""

from itembank.desk import topics, turns

__all__ = ["topics", "turns"]
