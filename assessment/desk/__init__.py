"""Raters' and students' own pages. Importing a module registers its pages with the site."""

from assessment.desk import files, marking, marking_actions, results, worklist

__all__ = ["files", "marking", "marking_actions", "results", "worklist"]
