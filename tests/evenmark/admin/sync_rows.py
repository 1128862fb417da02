"""A roster sync, and a pass-back of the world's released exam."""

from assessment.lti.roster.syncing import JOB_KIND
from assessment.models import Delivery, LtiContext, RosterSync
from evenmark.models import Job


def sync_rows(course, word, teacher):
    context = LtiContext.objects.get(course=course)
    job = Job.objects.create(course=course, kind=JOB_KIND, state="done")
    RosterSync.objects.create(context=context, job=job, author=teacher)
    released = course.exams.get(releases__current=True)
    context.links.create(link_id=f"{word}-resit", exam=released)
    Delivery.objects.filter(passback__exam=released).update(state="failed", error=f"{word}-refusal")
    return {"lms": "canvas"}
