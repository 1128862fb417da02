"""Exams, rubrics, raters and their markings."""
