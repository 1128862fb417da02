"""The instructors' pages for exams. Importing a module registers its pages with the site."""

from assessment.admin import (
    batches,
    exams,
    exclusions,
    grade_history,
    grading,
    marks,
    people,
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
    "exclusions",
    "grade_history",
    "grading",
    "marks",
    "people",
    "practice",
    "preview",
    "reading",
    "script",
    "scripts",
    "set_grades",
    "uploads",
]
