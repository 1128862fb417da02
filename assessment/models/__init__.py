from assessment.models.appeals import Appeal
from assessment.models.assignments import Assignment, DealingChoice
from assessment.models.drafts import Draft, SavedComment
from assessment.models.exams import Exam
from assessment.models.grades import Grade, Grading, Release, SetGrade
from assessment.models.lti import (
    LtiContext,
    LtiIdentity,
    LtiKey,
    LtiLink,
    LtiMember,
    LtiNonce,
    LtiPlatform,
    LtiRegistrationLink,
)
from assessment.models.markings import Marking, Revision
from assessment.models.people import Examinee, Person, Rater, Roster
from assessment.models.practice import AgreedMarks, PracticeAttempt
from assessment.models.rubrics import Criterion, Level, Rubric
from assessment.models.scripts import Batch, FileChunk, FormerScript, Script, ScriptFile
from assessment.models.syncing import Delivery, Passback, RosterSync
from assessment.models.tasks import PromptFile, Task
from assessment.models.uploads import Upload, UploadFile

__all__ = [
    "AgreedMarks",
    "Appeal",
    "Assignment",
    "Batch",
    "Criterion",
    "DealingChoice",
    "Delivery",
    "Draft",
    "Exam",
    "Examinee",
    "FileChunk",
    "FormerScript",
    "Grade",
    "Grading",
    "Level",
    "LtiContext",
    "LtiIdentity",
    "LtiKey",
    "LtiLink",
    "LtiMember",
    "LtiNonce",
    "LtiPlatform",
    "LtiRegistrationLink",
    "Marking",
    "Passback",
    "Person",
    "PracticeAttempt",
    "PromptFile",
    "Rater",
    "Release",
    "Revision",
    "Roster",
    "RosterSync",
    "Rubric",
    "SavedComment",
    "Script",
    "ScriptFile",
    "SetGrade",
    "Task",
    "Upload",
    "UploadFile",
]
