from assessment.formats.roster import read_roster
from assessment.services.invitations import accept_invitation, invite_again
from assessment.services.rosters import import_roster
from evenmark.models import AuditEntry
from evenmark.services.audit import describe
from evenmark.tables import Source
from tests import factories

ROSTER = """ID,Name,Email,Role,Section,Capacity,Conflicts
007,Ann Lee,ann@example.edu,student,Mon,,
008,Bo Chan,bo@example.edu,student,Tue,,
T1,Kim Hart,kim@example.edu,rater,Mon,40,008
"""


def enrol(exam, text, author=None, **options):
    entries = read_roster(Source("roster.csv", text.encode())).entries
    return import_roster(exam, entries, "roster.csv", author, **options)


def exam_with(course, text=ROSTER, name="Essay", **options):
    exam = course.exams.create(name=name)
    enrol(exam, text, **options)
    return exam


def row(exam, code):
    return exam.examinees.filter(code=code).first() or exam.raters.get(code=code)


def token_for(exam, code):
    return invite_again(row(exam, code), None).token


def joined(exam, code, username):
    account = factories.user(username)
    accept_invitation(token_for(exam, code), account)
    return account


def accounts(exam):
    rows = [*exam.examinees.exclude(user=None), *exam.raters.exclude(user=None)]
    return {each.code: each.user.username for each in rows}


def roles(course):
    return dict(course.memberships.values_list("user__username", "role"))


def trail(count):
    return [describe(entry) for entry in AuditEntry.objects.all()[:count]]
