"""Anchoring an exam to an earlier sitting, and what an anchored run shows of it."""

from dataclasses import replace

from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from assessment.admin.stages import render_stage
from assessment.models import Exam
from evenmark.admin.pages import download, faults_as_messages, faults_shown_on, find, posted
from evenmark.admin.site import site
from scoring.admin.anchor_forms import AnchorForm, FreeingForm
from scoring.admin.run_tabs import find_result, register_run_tab, render_run
from scoring.admin.superseded import leads_to_newer
from scoring.engine.anchoring.files import CALIBRATION_FILE, calibration_bytes
from scoring.reports.page import report_context
from scoring.services.anchors import run_anchor
from scoring.services.options import chosen_run
from scoring.services.runs import anchor_exam

register_run_tab(45, gettext_lazy("Anchoring"), "run_anchoring")


@site.page("exams/<int:exam_id>/anchor/", "anchor", "GET POST")
def choose_anchor(request: HttpRequest, exam_id: int) -> HttpResponse:
    exam = find(request, Exam, exam_id)
    form = AnchorForm(request.user, exam, posted(request), request.FILES or None)
    if form.is_valid():
        with faults_shown_on(form):
            return redirect(anchor_exam(exam, form.anchor(), request.user))
    template, title = "scoring/admin/anchor.html", _("Anchor to an earlier sitting")
    return render_stage(request, exam, "runs", template, title, form=form, chosen=chosen_run(exam))


@site.page("exams/<int:exam_id>/anchor/remove/", "remove_anchor", "POST")
def remove_anchor(request: HttpRequest, exam_id: int) -> HttpResponse:
    exam = find(request, Exam, exam_id)
    with faults_as_messages(request):
        return redirect(anchor_exam(exam, None, request.user))
    return redirect("evenmark:anchor", exam.pk)


@site.page("runs/<int:run_id>/anchoring/", "run_anchoring", "GET POST")
@leads_to_newer("run_anchoring")
def displacements(request: HttpRequest, run_id: int) -> HttpResponse:
    run, result = find_result(request, run_id)
    form = FreeingForm(result.anchoring, posted(request)) if result.anchoring else None
    if form and form.is_valid() and (anchor := run_anchor(run)):
        with faults_shown_on(form):
            freed = replace(anchor, freed=form.freed(anchor))
            return redirect(anchor_exam(run.exam, freed, request.user))
    template, context = "scoring/admin/anchoring.html", report_context(result)
    return render_run(request, run, "run_anchoring", template, _("Anchoring"), form=form, **context)


@site.page("runs/<int:run_id>/calibration/", "run_calibration")
@leads_to_newer("run_anchoring")
def calibration_file(request: HttpRequest, run_id: int) -> FileResponse:
    run, result = find_result(request, run_id)
    if not result.calibration:
        raise Http404
    name = f"{run.exam.name} - {run} - {CALIBRATION_FILE}"
    return download(name, calibration_bytes(result.calibration))
