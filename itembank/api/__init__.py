"""The REST routes of item banks. Importing a module registers its routes."""

from itembank.api import (
    answers,
    assembly,
    bank_exports,
    bank_imports,
    banks,
    categories,
    items,
    similar_items,
    statistics,
    student_practice,
    study,
    trees,
    writing,
)

__all__ = [
    "answers",
    "assembly",
    "bank_exports",
    "bank_imports",
    "banks",
    "categories",
    "items",
    "similar_items",
    "statistics",
    "student_practice",
    "study",
    "trees",
    "writing",
]
