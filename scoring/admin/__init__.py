"""The instructors' pages for scoring. Importing a module registers its pages with the site."""

from scoring.admin import (
    appeals,
    cases,
    downloads,
    feedback,
    grades,
    raters,
    release,
    review,
    review_raters,
    runs,
    start,
)

__all__ = [
    "appeals",
    "cases",
    "downloads",
    "feedback",
    "grades",
    "raters",
    "release",
    "review",
    "review_raters",
    "runs",
    "start",
]
