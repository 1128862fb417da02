"""The instructors' pages for item banks. Importing a module registers its pages with the site."""

from itembank.admin import (
    answer_imports,
    assembly,
    banks,
    categories,
    drills,
    editor,
    exports,
    files,
    imports,
    items,
    listing,
    maps,
    proposals,
    review,
    statistics,
)

__all__ = [
    "answer_imports",
    "assembly",
    "banks",
    "categories",
    "drills",
    "editor",
    "exports",
    "files",
    "imports",
    "items",
    "listing",
    "maps",
    "proposals",
    "review",
    "statistics",
]
