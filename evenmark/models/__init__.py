from evenmark.models.audit import AuditEntry, Record
from evenmark.models.courses import Course, CourseRow, Membership, Role, User
from evenmark.models.jobs import Job
from evenmark.models.names import AccountName, shown_name
from evenmark.models.tokens import ApiToken

__all__ = [
    "AccountName",
    "ApiToken",
    "AuditEntry",
    "Course",
    "CourseRow",
    "Job",
    "Membership",
    "Record",
    "Role",
    "User",
    "shown_name",
]
