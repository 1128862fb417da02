"""The REST routes of item banks. Importing a module registers its routes."""

from itembank.api import (
    student_practice,
    study,
)

__all__ = [
    "student_practice",
    "study",
]
