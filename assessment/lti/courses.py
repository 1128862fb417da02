"""Connecting an LMS's course to one of Evenmark's, and its activities to exams."""

from datetime import timedelta

from django.core import signing
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from assessment.lti.claims import Launch
from assessment.lti.members import enrol
from assessment.models import Exam, LtiContext, LtiLink
from assessment.services.exams import lock_course
from evenmark.errors import InputError
from evenmark.models import AuditEntry, Course, User
from evenmark.services.access import scoped
from evenmark.services.audit import record, register_action
from evenmark.services.courses import create_course

CONNECTED = register_action(
    "lti.connected", gettext_lazy("Connected the course to “%(subject)s” in %(lms)s")
)
DISCONNECTED = register_action(
    "lti.disconnected", gettext_lazy("Disconnected the course from %(subject)s")
)
LINKED = register_action(
    "lti.linked", gettext_lazy("Linked “%(subject)s” to the LMS’s activity “%(activity)s”")
)
UNLINKED = register_action("lti.unlinked", gettext_lazy("Unlinked “%(subject)s” from an activity"))
CODE_LIFETIME = timedelta(hours=1)
SALT = "evenmark.lti.course"


def context_of(launch: Launch) -> LtiContext | None:
    """The launch's course, with the addresses of its services brought up to date."""
    contexts = LtiContext.objects.select_related("course", "platform")
    context = contexts.filter(**_ids(launch)).first()
    # A deep link, or an ungraded activity, may leave out services that are still on offer.
    offered = {name: value for name, value in _services(launch).items() if value}
    if context and any(getattr(context, name) != value for name, value in offered.items()):
        contexts.filter(pk=context.pk).update(**offered)
        vars(context).update(offered)
    return context


def _ids(launch: Launch) -> dict[str, object]:
    return {name: getattr(launch, name) for name in ("platform_id", "deployment_id", "context_id")}


def _services(launch: Launch) -> dict[str, object]:
    return {name: getattr(launch, name) for name in ("roster_url", "line_items_url", "scopes")}


def unconnected_courses(user: User) -> QuerySet[Course]:
    return scoped(Course, user).exclude(pk__in=LtiContext.objects.values("course"))


def connection_code(course: Course, author: User) -> str:
    """With this, an instructor in the LMS can connect the course. It works once."""
    return signing.dumps([course.pk, str(author.pk), _times_connected(course)], salt=SALT)


def _times_connected(course: Course) -> int:
    return AuditEntry.objects.filter(course=course, action=CONNECTED).count()


def course_of_code(code: str) -> Course:
    try:
        pk, author, times = signing.loads(code, salt=SALT, max_age=CODE_LIFETIME)
    except signing.BadSignature:
        pk = author = times = None
    taught = Course.objects.filter(memberships__user=author, memberships__role="instructor")
    course = taught.filter(pk=pk).first()
    if course is None or times != _times_connected(course):
        raise InputError(_("This code is incomplete, used or over an hour old. Copy a new one."))
    return course


@transaction.atomic
def connect_course(launch: Launch, course: Course | str, author: User) -> LtiContext:
    """Connect the course, or a new one of that name. The launch must be an instructor's."""
    course = create_course(course, author) if isinstance(course, str) else course
    lock_course(course)
    try:
        with transaction.atomic():
            context = LtiContext.objects.create(course=course, **_ids(launch), **_services(launch))
    except IntegrityError:
        raise InputError(_("One of the two courses has just been connected.")) from None
    record(course, author, CONNECTED, launch.course_title, lms=context.platform.name)
    enrol(context, [launch.member], author)
    return context


@transaction.atomic
def disconnect_course(context: LtiContext, author: User) -> None:
    """Exams, people and marks stay. Launches no longer lead here, and no grade is sent."""
    lock_course(context.course)
    record(context.course, author, DISCONNECTED, context.platform)
    context.delete()


def linked_exam(context: LtiContext, launch: Launch, author: User) -> Exam | None:
    """The exam that the activity leads to. Only this course's can be, whatever the launch says."""
    link = context.links.select_related("exam").filter(link_id=launch.link_id).first()
    exam = link.exam if link else None
    if launch.exam_hint.isascii() and launch.exam_hint.isdecimal():
        exam = context.course.exams.filter(pk=launch.exam_hint).first() or exam
    if exam and not (link and (link.exam, link.line_item_url) == (exam, launch.line_item_url)):
        link_exam(context, launch, exam, author)
    return exam


@transaction.atomic
def link_exam(context: LtiContext, launch: Launch, exam: Exam, author: User) -> LtiLink:
    lock_course(context.course)
    if not context.links.filter(link_id=launch.link_id, exam=exam).exists():
        context.links.filter(link_id=launch.link_id).delete()
        record(context.course, author, LINKED, exam, activity=launch.link_title)
    column = {"line_item_url": launch.line_item_url}
    return context.links.update_or_create(defaults=column, link_id=launch.link_id, exam=exam)[0]


@transaction.atomic
def unlink_exam(link: LtiLink, author: User) -> None:
    """The next instructor to open the activity chooses again, unless a deep link chose."""
    record(link.context.course, author, UNLINKED, link.exam)
    link.delete()
