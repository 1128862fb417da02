from assessment.models.appeals import Appeal
from assessment.models.assignments import Assignment
from assessment.models.exams import Exam
from assessment.models.grades import Grade, Grading, Release, SetGrade
from assessment.models.markings import Marking, Revision
from assessment.models.people import Examinee, Rater
from assessment.models.rubrics import Criterion, Level, Rubric
from assessment.models.scripts import Script
from assessment.models.tasks import PromptFile, Task
from assessment.models.uploads import Upload, UploadFile

__all__ = [
    "Appeal",
    "Assignment",
    "Criterion",
    "Exam",
    "Examinee",
    "Grade",
    "Grading",
    "Level",
    "Marking",
    "PromptFile",
    "Rater",
    "Release",
    "Revision",
    "Rubric",
    "Script",
    "SetGrade",
    "Task",
    "Upload",
    "UploadFile",
]
