"""The instructors' pages. Importing a module registers its pages with the site."""

from evenmark.admin import audit, courses

__all__ = ["audit", "courses"]
