"""The instructors' pages for exams. Importing a module registers its pages with the site."""

from assessment.admin import (
    batches,
    exams,
    grade_history,
    grading,
    marks,
    practice,
    preview,
    reading,
    script,
    scripts,
    set_grades,
    uploads,
)

__all__ = [
    "batches",
    "exams",
    "grade_history",
    "grading",
    "marks",
    "practice",
    "preview",
    "reading",
    "script",
    "scripts",
    "set_grades",
    "uploads",
]
