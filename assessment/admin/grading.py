"""The Grading tab: the rule, and what students see."""

from dataclasses import asdict

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from assessment.admin.grading_forms import DisclosureForm, RuleForm
from assessment.admin.stages import Standing, render_stage, stage
from assessment.grade_words import describe_rule
from assessment.grading import Rule, plain
from assessment.models import Exam
from assessment.services.disclosure import Disclosure, disclosure_of, set_disclosure
from assessment.services.grading import (
    LARGEST_GRADE,
    current_release,
    grade_range,
    grading_of,
    grading_rule,
    rule_needs_reason,
    set_rule,
)
from assessment.services.points import scale_fault
from evenmark.admin.pages import faults_shown_on, find, posted
from evenmark.admin.site import site


@stage(30, gettext_lazy("Grading"), "grading")
def standing(exam: Exam) -> Standing:
    if fault := scale_fault(exam):
        return Standing(False, fault)
    if not grading_of(exam).rule:
        return Standing(
            False, _("Choose which score counts, the rounding, and any pass mark, bands or places.")
        )
    return Standing(True, f"{describe_rule(grading_rule(exam))} {disclosure_of(exam)}")


@site.page("exams/<int:exam_id>/grading/", "grading", "GET POST")
def grading(request: HttpRequest, exam_id: int) -> HttpResponse:
    exam = find(request, Exam, exam_id)
    rule, disclosing = grading_rule(exam), "disclose" in request.POST
    form = RuleForm(None if disclosing else posted(request), rule, rule_needs_reason(exam))
    shown = DisclosureForm(
        request.POST if disclosing else None, initial=asdict(disclosure_of(exam))
    )
    if form.is_valid():
        with faults_shown_on(form):
            set_rule(exam, form.rule(), request.user, form.cleaned_data.get("reason", ""))
            messages.success(request, _("The rule is saved."))
            return redirect("evenmark:grading", exam.pk)
    if shown.is_valid():
        with faults_shown_on(shown):
            set_disclosure(exam, Disclosure(**shown.cleaned_data), request.user)
            messages.success(request, _("Saved. %(shown)s") % {"shown": disclosure_of(exam)})
            return redirect("evenmark:grading", exam.pk)
    release, highest = current_release(exam), grade_range(exam, Rule())[1]
    return render_stage(
        request,
        exam,
        "grading",
        "assessment/admin/grading.html",
        _("Grading"),
        form=form,
        shown=shown,
        scale_fault=scale_fault(exam),
        highest=plain(highest) if highest < LARGEST_GRADE else "",
        released=release is not None,
        released_rule=describe_rule(release.rule) if release and release.rule != rule else "",
    )
