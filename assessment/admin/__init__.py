"""The instructors' pages for exams. Importing a module registers its pages with the site."""

from assessment.admin import exams, marks, preview, reading, set_grades, uploads

__all__ = ["exams", "marks", "preview", "reading", "set_grades", "uploads"]
