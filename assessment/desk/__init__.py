"""Raters' and students' own pages. Importing a module registers its pages with the site."""

from assessment.desk import answering, files, marking, marking_actions, results, sitting, worklist

__all__ = ["answering", "files", "marking", "marking_actions", "results", "sitting", "worklist"]
