"""The instructors' pages for item banks. Importing a module registers its pages with the site."""

from itembank.admin import (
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
)

__all__ = [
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
]
