"""The roster sync's section of the course's page and of each exam's People page."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext_lazy

from assessment.lti.roster.outcomes import Outcome
from assessment.lti.roster.syncing import latest_sync, request_sync
from assessment.models import LtiContext
from evenmark.admin.pages import faults_as_messages, find, next_page
from evenmark.admin.progress import progress_of
from evenmark.admin.site import site
from evenmark.models import Course
from evenmark.rendering import render_to_string
from evenmark.services.jobs import recover_jobs

STAGES = {"reading": gettext_lazy("Reading the members")}


@site.panel(Course)
def course_roster_panel(request: HttpRequest, course: Course) -> str:
    context = LtiContext.objects.filter(course=course).select_related("platform").first()
    return roster_panel(request, context) if context else ""


@site.panel(LtiContext)
def roster_panel(request: HttpRequest, context: LtiContext) -> str:
    sync = latest_sync(context)
    shown = {"context": context, "lms": context.platform, "job": sync and sync.job}
    if sync and sync.job.is_active:
        shown |= progress_of(sync.job, STAGES)
    outcome = Outcome(**sync.outcome) if sync and sync.outcome else None
    return render_to_string("assessment/lms/roster.html", shown | {"outcome": outcome}, request)


@site.page("courses/<int:course_id>/lms/sync/", "sync_roster", "POST")
def sync_roster(request: HttpRequest, course_id: int) -> HttpResponse:
    course = find(request, Course, course_id)
    with faults_as_messages(request):
        request_sync(get_object_or_404(LtiContext, course=course), request.user)
    return redirect(next_page(request.POST) or course)


@site.page("courses/<int:course_id>/lms/sync/progress/", "sync_progress")
def sync_progress(request: HttpRequest, course_id: int) -> HttpResponse:
    """Once it has ended the whole page is reloaded, since its lists have changed."""
    course = find(request, Course, course_id)
    context = LtiContext.objects.filter(course=course).first()
    sync = latest_sync(context) if context else None
    if not (sync and sync.job.is_active):
        return HttpResponse(headers={"HX-Refresh": "true"})
    recover_jobs()
    return site.render(
        request, "evenmark/admin/progress_bar.html", "", **progress_of(sync.job, STAGES)
    )
