"""One examinee's script: reading it, and uploading or replacing it."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from assessment.admin.stages import render_stage
from assessment.admin.uploads import SeveralFilesField
from assessment.admin.viewer import viewer_html, work_html
from assessment.models import Examinee, FormerScript, Script, Task
from assessment.services.collecting import Delivery, plan_deliveries, upload_for
from assessment.services.receiving import answers_of
from assessment.services.sitting import receipt_of, set_choice
from evenmark.admin.pages import faults_shown_on, find, posted
from evenmark.admin.site import site
from evenmark.errors import InputError


class WorkForm(forms.Form):
    uploads = SeveralFilesField(label=gettext_lazy("Files"), required=False, allow_empty_file=True)
    way = forms.ChoiceField(
        label=gettext_lazy("What to do"),
        choices=[
            ("replace", gettext_lazy("Replace the work with these files")),
            ("add", gettext_lazy("Add these files to the work")),
            ("remove", gettext_lazy("Take the work out, with nothing in its place")),
        ],
        help_text=gettext_lazy("Work that is replaced or taken out is kept, for instructors only."),
    )
    reason = forms.CharField(
        label=gettext_lazy("Reason"),
        max_length=1000,
        required=False,
        help_text=gettext_lazy("This script has been marked. Its marks stay as they are."),
    )

    def fit(self, delivery: Delivery) -> None:
        self.fields["reason"].required = delivery.needs_reason
        if not delivery.needs_reason:
            del self.fields["reason"]
        if not delivery.has_work:
            del self.fields["way"]


@site.page("scripts/<int:script_id>/", "script")
def script_page(request: HttpRequest, script_id: int) -> HttpResponse:
    script = find(request, Script, script_id)
    if script.examinee:
        return _work_page(request, script.task, script.examinee)
    viewer = viewer_html(request, script, blind=False)
    return _reading(request, script.task, _("Practice script"), viewer=viewer)


@site.page("formerscripts/<int:formerscript_id>/", "former_script")
def former_script(request: HttpRequest, formerscript_id: int) -> HttpResponse:
    former = find(request, FormerScript, formerscript_id)
    title = _("Earlier work of %(examinee)s") % {"examinee": former.script.examinee}
    viewer = work_html(former.text, former.files.defer(None), named=True)
    return _reading(request, former.script.task, title, viewer=viewer, former=former)


def _reading(request: HttpRequest, task: Task, title: str, **context: object) -> HttpResponse:
    template = "assessment/admin/scripts/reading.html"
    return render_stage(request, task.exam, "scripts", template, title, **context)


def _find(request: HttpRequest, examinee_id: int, task_id: int) -> tuple[Task, Examinee]:
    examinee = find(request, Examinee, examinee_id)
    return get_object_or_404(examinee.exam.tasks, pk=task_id), examinee


@site.page("examinees/<int:examinee_id>/tasks/<int:task_id>/", "work", "GET POST")
def work_page(request: HttpRequest, examinee_id: int, task_id: int) -> HttpResponse:
    """The same page as a script's, for when there may be no script yet."""
    return _work_page(request, *_find(request, examinee_id, task_id))


@site.page("examinees/<int:examinee_id>/tasks/<int:task_id>/choice/", "task_choice", "POST")
def task_choice(request: HttpRequest, examinee_id: int, task_id: int) -> HttpResponse:
    task, examinee = _find(request, examinee_id, task_id)
    try:
        set_choice(task, examinee, "choose" in request.POST, request.user)
    except InputError as error:
        messages.error(request, str(error))
    return redirect("evenmark:work", examinee.pk, task.pk)


def _work_page(request: HttpRequest, task: Task, examinee: Examinee) -> HttpResponse:
    exam = examinee.exam
    [delivery] = plan_deliveries(task, exam.examinees.filter(pk=examinee.pk), [])
    form = WorkForm(posted(request), request.FILES or None)
    form.fit(delivery)
    if form.is_valid():
        with faults_shown_on(form):
            return _upload(request, task, examinee, form)
    script = delivery.script if delivery.script.pk else None
    answer = next(each for each in answers_of(exam, [examinee])[examinee.pk] if each.task == task)
    return render_stage(
        request,
        exam,
        "scripts",
        "assessment/admin/scripts/script.html",
        examinee,
        examinee=examinee,
        task=task,
        script=script,
        status=answer.status,
        has_work=delivery.has_work,
        form=form,
        viewer=script and viewer_html(request, script, blind=False),
        receipt=script and receipt_of(script),
        assignments=script and script.assignments.select_related("rater").order_by("pk"),
        panels=script and site.panels(request, script),
    )


def _upload(request: HttpRequest, task: Task, examinee: Examinee, form: WorkForm) -> HttpResponse:
    way, files = form.cleaned_data.get("way", "add"), form.cleaned_data["uploads"]
    if (way == "remove") == bool(files):
        raise InputError(
            _("To take the work out, choose no file.") if files else _("Choose a file.")
        )
    reason = form.cleaned_data.get("reason", "")
    script = upload_for(task, examinee, files, request.user, replace=way != "add", reason=reason)
    messages.success(request, _("The script is saved.") if files else _("The work is taken out."))
    return redirect("evenmark:script", script.pk)
