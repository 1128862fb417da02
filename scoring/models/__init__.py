from scoring.models.runs import Run

__all__ = [
    "Run",
]
