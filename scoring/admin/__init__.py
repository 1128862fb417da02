"""The instructors' pages for scoring. Importing a module registers its pages with the site."""

from scoring.admin import (
    anchoring,
    appeals,
    cases,
    comparing,
    downloads,
    feedback,
    grades,
    measurement,
    raters,
    release,
    review,
    review_raters,
    runs,
    start,
)

__all__ = [
    "anchoring",
    "appeals",
    "cases",
    "comparing",
    "downloads",
    "feedback",
    "grades",
    "measurement",
    "raters",
    "release",
    "review",
    "review_raters",
    "runs",
    "start",
]
