from assessment.models.appeals import Appeal
from assessment.models.assignments import Assignment
from assessment.models.drafts import Draft, SavedComment
from assessment.models.exams import Exam
from assessment.models.grades import Grade, Grading, Release, SetGrade
from assessment.models.markings import Marking, Revision
from assessment.models.people import Examinee, Person, Rater, Roster
from assessment.models.practice import AgreedMarks, PracticeAttempt
from assessment.models.rubrics import Criterion, Level, Rubric
from assessment.models.scripts import Script
from assessment.models.tasks import PromptFile, Task
from assessment.models.uploads import Upload, UploadFile

__all__ = [
    "AgreedMarks",
    "Appeal",
    "Assignment",
    "Criterion",
    "Draft",
    "Exam",
    "Examinee",
    "Grade",
    "Grading",
    "Level",
    "Marking",
    "PracticeAttempt",
    "PromptFile",
    "Person",
    "Rater",
    "Release",
    "Revision",
    "Roster",
    "Rubric",
    "SavedComment",
    "Script",
    "SetGrade",
    "Task",
    "Upload",
    "UploadFile",
]
