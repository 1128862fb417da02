"""One examinee's grade, with every version that it has had."""

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from assessment.admin.stages import render_stage
from assessment.grade_words import describe_grade
from assessment.models import Appeal, Examinee, SetGrade
from assessment.services.bases import changed_bases
from assessment.services.feedback import feedback_of, working_of
from assessment.services.grading import grading_rule
from assessment.services.set_grades import SET, UNDONE
from evenmark.admin.pages import find
from evenmark.admin.site import site
from evenmark.models import AuditEntry
from evenmark.services.audit import describe


@site.page("examinees/<int:examinee_id>/grade/", "grade_history")
def grade_history(request: HttpRequest, examinee_id: int) -> HttpResponse:
    examinee = find(request, Examinee, examinee_id)
    exam = examinee.exam
    grades = examinee.grades.select_related("release").defer("release__calibration")
    versions = list(grades.order_by("-number"))
    current = next((grade for grade in versions if grade.current), None)
    by_hand = SetGrade.objects.filter(examinee=examinee).first()
    entries = AuditEntry.objects.filter(
        course=exam.course_id, action__in=(SET, UNDONE), details__examinee=examinee.pk
    )
    return render_stage(
        request,
        exam,
        "grades",
        "assessment/admin/grade_history.html",
        _("Grade of %(examinee)s") % {"examinee": examinee},
        examinee=examinee,
        current=current and describe_grade(current, current.release.rule),
        behind=current and examinee.pk in changed_bases(exam),
        statement=current and working_of(current),
        tasks=current and feedback_of(current, marks=True, comments=False),
        versions=[(grade, describe_grade(grade, grade.release.rule)) for grade in versions],
        by_hand=by_hand and grading_rule(exam).written(by_hand.value),
        entries=[(entry, describe(entry)) for entry in entries],
        appeal=Appeal.objects.filter(examinee=examinee).first(),
    )
