"""A course's audit trail."""

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from evenmark.admin.pages import find, page_of
from evenmark.admin.site import site
from evenmark.models import AuditEntry, Course
from evenmark.services.audit import describe


@site.page("courses/<int:course_id>/history/", "history")
def history(request: HttpRequest, course_id: int) -> HttpResponse:
    course = find(request, Course, course_id)
    page = page_of(request, AuditEntry.objects.filter(course=course))
    return site.render(
        request,
        "evenmark/admin/history.html",
        _("History"),
        trail=[course],
        page=page,
        entries=[(entry, describe(entry)) for entry in page],
    )
