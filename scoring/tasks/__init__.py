"""Scoring's background jobs. Importing a module registers its kinds of job."""

from scoring.tasks import regrading, runs

__all__ = ["regrading", "runs"]
