"""Bringing a course's members up to date with the LMS, in the background."""

from collections.abc import Callable
from typing import Any

from django.db import transaction
from django.db.models.signals import post_save
from django.dispatch import receiver
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from assessment.lti.calls import Caller
from assessment.lti.members import enrol, present_subjects
from assessment.lti.passback.queueing import queue_grades
from assessment.lti.roles import course_role
from assessment.lti.roster.outcomes import Outcome
from assessment.lti.roster.reading import Listing, read_members
from assessment.lti.values import LmsMember
from assessment.models import LtiContext, LtiLink, RosterSync
from assessment.services.exams import lock_course
from evenmark.errors import InputError
from evenmark.models import Job, Role, User
from evenmark.services.audit import record, register_action
from evenmark.services.jobs import start_job
from evenmark.tasks import Report, register_job

JOB_KIND = "assessment.roster"
SYNCED = register_action(
    "lti.synced",
    gettext_lazy("Synced the members with %(subject)s: %(added)s added, %(left)s left"),
)


def latest_sync(context: LtiContext) -> RosterSync | None:
    return RosterSync.objects.filter(context=context).select_related("job").first()


@transaction.atomic
def request_sync(context: LtiContext, author: User | None) -> Job:
    """Start a sync, or return the one under way, which sees every link made before it ends."""
    lock_course(context.course)
    if not context.roster_url:
        raise InputError(
            _(
                "%(lms)s does not share this course’s members. People join when they first open "
                "the activity. An administrator can allow Evenmark to read the roster."
            )
            % {"lms": context.platform}
        )
    if (sync := latest_sync(context)) and sync.job.is_active:
        return sync.job
    job = start_job(JOB_KIND, context.course)
    RosterSync.objects.update_or_create(
        {"job": job, "author": author, "outcome": None}, context=context
    )
    return job


@receiver(post_save, sender=LtiLink)
def _on_link(instance: LtiLink, created: bool, raw: bool, **kwargs: Any) -> None:
    if created and not raw and instance.context.roster_url:
        request_sync(instance.context, None)


@register_job(JOB_KIND)
def sync_roster(job: Job, report: Report) -> Callable[[], None]:
    sync = RosterSync.objects.select_related("context__platform").filter(job=job).first()
    if sync is None:
        raise _disconnected()
    # Read first, so that whoever arrives by a launch meanwhile is not taken to have left.
    present = present_subjects(sync.context)
    caller = Caller(sync.context.platform, lambda: report("reading", 0))
    listing = read_members(caller, sync.context)
    absent = listing.lacks(present)
    if absent and listing.pages > 1:
        # When somebody leaves between two pages, another slips from one to the other unseen.
        listing = read_members(caller, sync.context)
        absent = listing.lacks(absent)
    return lambda: _apply(sync, listing, present, absent)


def _apply(sync: RosterSync, listing: Listing, present: set[str], absent: set[str]) -> None:
    context = sync.context
    lock_course(context.course)
    if latest_sync(context) != sync:
        raise _disconnected()
    # An entry that cannot be read may be anybody's.
    absent = set() if listing.unreadable else absent
    spared = absent & _unlisted_staff(sync)
    inactive = listing.inactive - listing.active.keys()
    taking_part = {key for key, each in listing.active.items() if course_role(each.roles)}
    onlookers = listing.active.keys() - taking_part
    leaving = (absent - spared) | ((inactive | onlookers) & present)
    people = [each for key, each in listing.active.items() if key in taking_part]
    done = enrol(context, [*people, *map(LmsMember, sorted(leaving))], sync.author)
    spared |= leaving & present_subjects(context)
    chosen_here = context.members.filter(overridden=True)
    kept = len(taking_part.intersection(chosen_here.values_list("identity__subject", flat=True)))
    sync.outcome = Outcome(
        added=done.added,
        left=done.removed,
        changed=done.changed,
        unchanged=len(people) - done.added - done.changed - kept,
        kept=kept,
        placed=done.placed,
        matched=done.matched,
        instructors_kept=len(spared),
        onlookers=len(onlookers - present),
        inactive=len(inactive - present),
        unreadable=listing.unreadable,
    )._asdict()
    sync.save(update_fields=["outcome"])
    if done.added or done.changed or done.removed:
        counts = {"added": done.added, "left": done.removed}
        record(context.course, sync.author, SYNCED, context.platform, **counts)
    for exam in context.course.exams.filter(releases__current=True).order_by("pk"):
        queue_grades(exam)


def _disconnected() -> InputError:
    return InputError(_("The course has been disconnected from the LMS."))


def _unlisted_staff(sync: RosterSync) -> set[str]:
    """An LMS's administrator launches as an instructor, and is on no roster.

    So a sync keeps whoever asked for it, and one that started by itself keeps every instructor.
    """
    staff = sync.context.members.filter(lms_role=Role.INSTRUCTOR)
    if sync.author:
        staff = staff.filter(identity__user=sync.author)
    return set(staff.values_list("identity__subject", flat=True))
