"""Scoring's background jobs. Importing a module registers its kinds of job."""

from scoring.tasks import runs

__all__ = ["runs"]
