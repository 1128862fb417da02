"""The lists of an exam's examinees and raters."""

from typing import Any

from django.db.models import Count, Exists, OuterRef
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from assessment.admin.people.invitations import invitation_counts, whole_link
from assessment.admin.people.shell import (
    EXAMINEES,
    RATERS,
    Kind,
    filtered,
    render_people,
    sections_of,
)
from assessment.admin.stages import Standing, stage
from assessment.models import Exam, Examinee, LtiContext, Rater, Task
from assessment.services.conflicts import conflicted_markings
from evenmark.admin.pages import find, page_of
from evenmark.admin.site import site
from evenmark.models import Membership

TASKS_NEEDING_ACCOUNTS = (Task.HandIn.TEXT, Task.HandIn.FILES, Task.HandIn.EITHER)
MARKINGS_POINTED_OUT = 20


@stage(20, gettext_lazy("People"), "people")
def people_standing(exam: Exam) -> Standing:
    sitters, markers = exam.examinees.count(), exam.raters.count()
    if not sitters:
        return Standing(False, _("Add the examinees and raters from a roster."))
    summary = _("%(examinees)s and %(raters)s.") % {
        "examinees": ngettext("%(n)s examinee", "%(n)s examinees", sitters) % {"n": f"{sitters:,}"},
        "raters": ngettext("%(n)s rater", "%(n)s raters", markers) % {"n": f"{markers:,}"},
    }
    if not markers:
        return Standing(False, " ".join([summary, _("Add the raters.")]))
    # Those whose marks came in a file have no need of an account.
    waiting = exam.raters.filter(user=None, markings=None, peer=None, dropped_out=False).count()
    if exam.tasks.filter(hand_in__in=TASKS_NEEDING_ACCOUNTS).exists():
        waiting += exam.examinees.filter(user=None, state=Examinee.State.SITTING).count()
    if not waiting:
        return Standing(True, summary)
    advice = ngettext(
        "%(n)s has not joined yet, and needs an invitation link.",
        "%(n)s have not joined yet, and need their invitation links.",
        waiting,
    )
    return Standing(False, " ".join([summary, advice % {"n": f"{waiting:,}"}]))


@site.page("exams/<int:exam_id>/people/", "people")
def examinees(request: HttpRequest, exam_id: int) -> HttpResponse:
    exam = find(request, Exam, exam_id)
    shown = _listing(request, exam, EXAMINEES)
    extras = {"sections": sections_of(exam), "states": Examinee.State.choices}
    return render_people(request, exam, "examinees", _("People"), **shown, **extras)


@site.page("exams/<int:exam_id>/people/raters/", "people_raters")
def raters(request: HttpRequest, exam_id: int) -> HttpResponse:
    exam = find(request, Exam, exam_id)
    shown = _listing(request, exam, RATERS)
    links = Rater.conflicts.through.objects.filter(rater__in=[row.pk for row in shown["page"]])
    conflicts = dict(links.values_list("rater").annotate(Count("pk")))
    for rater in shown["page"]:
        rater.conflict_count = conflicts.get(rater.pk, 0)
    marked = conflicted_markings(exam).select_related("rater", "examinee").order_by("pk")
    extras = {"conflicted": marked[:MARKINGS_POINTED_OUT], "conflicted_count": marked.count()}
    return render_people(request, exam, "raters", _("People"), **shown, **extras)


def _listing(request: HttpRequest, exam: Exam, kind: Kind) -> dict[str, Any]:
    member = Membership.objects.filter(course=exam.course_id, user=OuterRef("user"))
    rows = filtered(request, exam, kind).annotate(is_member=Exists(member))
    page = page_of(
        request, rows.select_related("person__mailing", "user__evenmark_name").order_by("code")
    )
    for row in page:
        row.link = whole_link(request, row.person)
    totals = {"examinees": exam.examinees.count(), "raters": exam.raters.count()}
    lms = LtiContext.objects.filter(course=exam.course_id).first()
    return {
        "panels": site.panels(request, lms) if lms else [],
        "kind": kind,
        "page": page,
        "totals": totals,
        "total": totals[kind.name],
        "invitations": invitation_counts(request, exam, kind),
        "can_copy": exam.course.exams.exclude(pk=exam.pk).exists(),
    }
