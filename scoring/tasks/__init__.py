"""Scoring's background jobs. Importing a module registers its kinds of job."""

from scoring.tasks import calibrating, regrading, runs

__all__ = ["calibrating", "regrading", "runs"]
