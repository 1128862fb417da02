"""The instructors' pages for exams. Importing a module registers its pages with the site."""

from assessment.admin import (
    exams,
    grade_history,
    grading,
    marks,
    practice,
    preview,
    reading,
    set_grades,
    uploads,
)

__all__ = [
    "exams",
    "grade_history",
    "grading",
    "marks",
    "practice",
    "preview",
    "reading",
    "set_grades",
    "uploads",
]
