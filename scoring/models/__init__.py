from scoring.models.feedback import RaterFeedback
from scoring.models.labels import RubricLabels
from scoring.models.regrades import Regrade
from scoring.models.review import AcceptedCase
from scoring.models.runs import Rescoring, Run, SupersededRun

__all__ = [
    "AcceptedCase",
    "RaterFeedback",
    "Regrade",
    "Rescoring",
    "RubricLabels",
    "Run",
    "SupersededRun",
]
