"""Setting one examinee's grade."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from assessment.admin.stages import render_stage
from assessment.grade_words import describe_boundaries, describe_grade
from assessment.models import Examinee, SetGrade
from assessment.services.grading import LONGEST_REASON, grading_rule
from assessment.services.set_grades import set_grade, undo_set_grade
from evenmark.admin.pages import faults_shown_on, find, posted
from evenmark.admin.site import site


def reason_field(*, required: bool = True) -> forms.CharField:
    return forms.CharField(
        label=gettext_lazy("Reason"),
        help_text=gettext_lazy("It is kept in the course’s history. Students do not see it."),
        max_length=LONGEST_REASON,
        required=required,
        widget=forms.Textarea({"rows": 2}),
    )


class ReasonForm(forms.Form):
    reason = reason_field()


class SetGradeForm(ReasonForm):
    value = forms.DecimalField(max_digits=12, decimal_places=2)
    field_order = ["value", "reason"]


@site.page("examinees/<int:examinee_id>/grade/set/", "set_grade", "GET POST")
def set_grade_page(request: HttpRequest, examinee_id: int) -> HttpResponse:
    examinee = find(request, Examinee, examinee_id)
    rule, undoing = grading_rule(examinee.exam), "undo" in request.POST
    form = SetGradeForm(None if undoing else posted(request))
    form.fields["value"].label = _("Grade, in percent") if rule.percent else _("Grade, in points")
    form.fields["value"].help_text = _("It is not rounded, and later marks do not change it.")
    undo_form = ReasonForm(request.POST if undoing else None, prefix="undo")
    sent = undo_form if undoing else form
    if sent.is_valid():
        with faults_shown_on(sent):
            reason = sent.cleaned_data["reason"]
            if undoing:
                undo_set_grade(examinee, reason, request.user)
                messages.success(request, _("The grade follows the marks again."))
            else:
                set_grade(examinee, form.cleaned_data["value"], reason, request.user)
                messages.success(request, _("The grade is set."))
            return redirect("evenmark:grade_history", examinee.pk)
    released = examinee.grades.filter(current=True).first()
    already = SetGrade.objects.filter(examinee=examinee).first()
    return render_stage(
        request,
        examinee.exam,
        "grades",
        "assessment/admin/set_grade.html",
        _("Set the grade of %(examinee)s") % {"examinee": examinee},
        examinee=examinee,
        form=form,
        undo_form=undo_form,
        already=already,
        already_written=already and rule.written(already.value),
        boundaries=describe_boundaries(rule),
        released=released and describe_grade(released, released.release.rule),
    )
