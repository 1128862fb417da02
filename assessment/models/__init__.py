from assessment.models.exams import Exam, Examinee, Rater, Task
from assessment.models.markings import Marking, Revision
from assessment.models.rubrics import Criterion, Level, Rubric
from assessment.models.uploads import Upload, UploadFile

__all__ = [
    "Criterion",
    "Exam",
    "Examinee",
    "Level",
    "Marking",
    "Rater",
    "Revision",
    "Rubric",
    "Task",
    "Upload",
    "UploadFile",
]
