from assessment.models.assignments import Assignment
from assessment.models.exams import Exam
from assessment.models.markings import Marking, Revision
from assessment.models.people import Examinee, Rater
from assessment.models.rubrics import Criterion, Level, Rubric
from assessment.models.scripts import Script
from assessment.models.tasks import Task
from assessment.models.uploads import Upload, UploadFile

__all__ = [
    "Assignment",
    "Criterion",
    "Exam",
    "Examinee",
    "Level",
    "Marking",
    "Rater",
    "Revision",
    "Rubric",
    "Script",
    "Task",
    "Upload",
    "UploadFile",
]
