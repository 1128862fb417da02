"""Previewing a rater's feedback, and sharing, downloading or withdrawing it."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from assessment.models import Rater
from evenmark.admin.pages import download, faults_shown_on, find, posted, search_text
from evenmark.admin.site import site
from evenmark.errors import InputError
from scoring.admin.run_tabs import render_run
from scoring.models import RaterFeedback, Run
from scoring.reports.page import STYLESHEETS
from scoring.reports.raters.feedback import feedback_file
from scoring.reports.raters.sheet import Sheet
from scoring.services import feedback as service
from scoring.services.runs import latest_run


class NoteForm(forms.Form):
    note = forms.CharField(
        label=gettext_lazy("A note from you"),
        help_text=gettext_lazy(
            "Optional. It stands at the top of the feedback, just as you write it."
        ),
        required=False,
        max_length=service.LONGEST_NOTE,
        widget=forms.Textarea({"rows": 3}),
    )


@site.page("raters/<int:rater_id>/feedback/", "rater_feedback", "GET POST")
def feedback_page(request: HttpRequest, rater_id: int) -> HttpResponseBase:
    """The address is the rater's, so that a note survives the deletion of an automatic run."""
    rater = find(request, Rater, rater_id)
    previewed = _asked_run(request, rater)
    run = previewed or latest_run(rater.exam)
    if run is None:
        messages.info(request, _("Score the exam first, and then there will be feedback to share."))
        return redirect("evenmark:runs", rater.exam_id)
    try:
        portrait = service.portrait_for(run, rater)
    except InputError as error:
        messages.error(request, str(error))
        return redirect(run)
    shared = RaterFeedback.objects.filter(rater=rater).defer("portrait").first()
    form = NoteForm(posted(request), initial={"note": shared.note if shared else ""})
    note = form.cleaned_data["note"] if form.is_valid() else form.initial["note"]
    if form.is_bound and not previewed:
        form.add_error(None, _("The exam has been scored again. Check the new feedback first."))
    if form.is_valid() and "download" in request.POST:
        name = _("%(exam)s - feedback for %(rater)s") % {"exam": rater.exam.name, "rater": rater}
        page = feedback_file(portrait, rater.exam.name, str(rater), note)
        return download(f"{name}.html", page.encode())
    if form.is_valid() and "share" in request.POST:
        with faults_shown_on(form):
            service.share_feedback(run, rater, note, request.user)
            messages.success(
                request, _("The feedback is on the desk of %(rater)s.") % {"rater": rater}
            )
            return redirect(_rater_address(rater, run))
    return render_run(
        request,
        run,
        "run_raters",
        "scoring/admin/feedback.html",
        _("Feedback for %(rater)s") % {"rater": rater},
        trail=[run.exam.course, run.exam, run],
        rater=rater,
        shared=shared,
        form=form,
        note=note,
        sheet=Sheet(portrait, for_rater=True),
    )


@site.page("raterfeedback/<int:raterfeedback_id>/", "shared_feedback")
def shared_feedback(request: HttpRequest, raterfeedback_id: int) -> HttpResponse:
    feedback = find(request, RaterFeedback, raterfeedback_id)
    back = _rater_address(feedback.rater, latest_run(feedback.rater.exam))
    return render_feedback(request, feedback, back)


@site.page("raterfeedback/<int:raterfeedback_id>/withdraw/", "withdraw_feedback", "POST")
def withdraw(request: HttpRequest, raterfeedback_id: int) -> HttpResponse:
    feedback = find(request, RaterFeedback, raterfeedback_id)
    service.withdraw_feedback(feedback, request.user)
    messages.success(request, _("The feedback is withdrawn."))
    return redirect(_rater_address(feedback.rater, latest_run(feedback.rater.exam)))


def render_feedback(request: HttpRequest, feedback: RaterFeedback, back: str) -> HttpResponse:
    """The page as the rater sees it."""
    portrait = service.shared_portrait(feedback)
    return site.render(
        request,
        "scoring/desk/feedback.html",
        _("Feedback on your marking: %(exam)s") % {"exam": feedback.rater.exam},
        feedback=feedback,
        sheet=portrait and Sheet(portrait, for_rater=True),
        stylesheets=STYLESHEETS,
        back=back,
    )


def _asked_run(request: HttpRequest, rater: Rater) -> Run | None:
    asked = search_text(request, "run")
    return rater.exam.runs.filter(pk=asked).first() if asked.isdecimal() else None


def _rater_address(rater: Rater, run: Run | None) -> str:
    if run is None:
        return reverse("evenmark:runs", args=[rater.exam_id])
    return reverse("evenmark:run_rater", args=[run.pk], query={"id": rater.code})
