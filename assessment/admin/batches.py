"""Uploading many examinees' scripts at once, and the preview of whose each is."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Page, Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from assessment.admin.stages import render_stage
from assessment.admin.uploads import SeveralFilesField
from assessment.models import Batch, Exam, Task
from assessment.services import batches
from assessment.services.batches import Earlier
from assessment.services.receiving import without_work
from evenmark.admin.pages import ROWS_IN_A_PAGE, faults_shown_on, find, posted
from evenmark.admin.site import site
from evenmark.errors import InputError

SUGGESTIONS = 300


class BatchForm(forms.Form):
    task = forms.ModelChoiceField(Task.objects.none(), label=gettext_lazy("Task"))
    uploads = SeveralFilesField(
        label=gettext_lazy("A zip, or several files"),
        allow_empty_file=True,
        error_messages={"required": gettext_lazy("Choose a file.")},
    )


class ImportForm(forms.Form):
    earlier = forms.ChoiceField(
        label=gettext_lazy("Where an examinee already has other work"),
        required=False,
        choices=[
            ("", gettext_lazy("Choose…")),
            (Earlier.REPLACE.value, gettext_lazy("Replace it, and keep the old for instructors")),
            (Earlier.ADD.value, gettext_lazy("Add the new files to it")),
            (Earlier.LEAVE.value, gettext_lazy("Leave it as it is")),
        ],
    )
    reason = forms.CharField(
        label=gettext_lazy("Reason for changing work that has been marked"),
        help_text=gettext_lazy("Its marks stay as they are."),
        max_length=1000,
        required=False,
    )


@site.page("exams/<int:exam_id>/scripts/upload/", "upload_scripts", "GET POST")
def upload_scripts(request: HttpRequest, exam_id: int) -> HttpResponse:
    exam = find(request, Exam, exam_id)
    form = BatchForm(posted(request), request.FILES or None)
    field: Any = form.fields["task"]
    field.queryset = tasks = exam.tasks.all()
    if len(tasks) == 1:
        field.initial, field.widget = tasks[0], forms.HiddenInput()
    if form.is_valid():
        with faults_shown_on(form):
            task, files = form.cleaned_data["task"], form.cleaned_data["uploads"]
            return redirect(batches.create_batch(task, files))
    template = "assessment/admin/scripts/upload.html"
    return render_stage(request, exam, "scripts", template, _("Upload scripts"), form=form)


@site.page("batches/<int:batch_id>/", "batch", "GET POST")
def batch_page(request: HttpRequest, batch_id: int) -> HttpResponse:
    batch = find(request, Batch, batch_id)
    if "discard" in request.POST:
        batches.discard_batch(batch)
        return redirect("evenmark:scripts", batch.task.exam_id)
    form = ImportForm(request.POST if "import" in request.POST else None)
    if request.method == "POST":
        all_given = _correct(request, batch)
        if all_given and form.is_valid():
            with faults_shown_on(form):
                return _import(request, batch, **form.cleaned_data)
        elif all_given and not form.is_bound:
            return redirect(request.get_full_path())
    return _preview(request, batch, form)


def _correct(request: HttpRequest, batch: Batch) -> bool:
    """Give files to the examinees typed beside them. False if a name was not understood."""
    understood = True
    if (wrong := request.POST.get("unmatch", "")).isdecimal():
        batches.unmatch(batch, int(wrong[:18]))
    for file in batch.files.filter(examinee=None):
        if typed := request.POST.get(f"owner-{file.pk}", "").replace("\0", "").strip():
            try:
                batches.give_file(batch, file.pk, batches.find_examinee(batch.task.exam, typed))
            except InputError as error:
                messages.error(request, str(error))
                understood = False
    return understood


def _import(request: HttpRequest, batch: Batch, earlier: str, reason: str) -> HttpResponse:
    count = batches.import_batch(batch, request.user, Earlier(earlier) if earlier else None, reason)
    done = ngettext("%(count)s script was imported.", "%(count)s scripts were imported.", count)
    messages.success(request, done % {"count": count})
    if Batch.objects.filter(pk=batch.pk).exists():
        messages.warning(
            request, _("These files are left. Give them to examinees, or discard them.")
        )
        return redirect(batch)
    return redirect("evenmark:scripts", batch.task.exam_id)


def _page(request: HttpRequest, name: str, rows: Any) -> Page[Any]:
    return Paginator(rows, ROWS_IN_A_PAGE).get_page(request.GET.get(name))


def _preview(request: HttpRequest, batch: Batch, form: ImportForm) -> HttpResponse:
    exam, planned = batch.task.exam, batches.plan_batch(batch)
    changing = [each for each in planned if not (each.adds_nothing or batches.obstacle(each))]
    if not any(each.has_work for each in changing):
        del form.fields["earlier"]
    if not any(each.needs_reason for each in changing):
        del form.fields["reason"]
    # Those that need a look come first.
    planned.sort(
        key=lambda each: (each.adds_nothing, not (each.has_work or batches.obstacle(each)))
    )
    matched = _page(request, "page", planned)
    unmatched = _page(request, "unmatched", batch.files.filter(examinee=None))
    people = exam.examinees.in_bulk([pk for file in unmatched for pk in file.candidates])
    nothing = without_work(batch.task).exclude(pk__in=batches.matched_in(batch))
    return render_stage(
        request,
        exam,
        "scripts",
        "assessment/admin/scripts/batch.html",
        _("Check the scripts"),
        batch=batch,
        form=form,
        changing=len(changing),
        page=matched,
        matched=[(each, batches.obstacle(each)) for each in matched],
        unmatched_page=unmatched,
        unmatched=[
            (
                file,
                [people[pk] for pk in file.candidates if pk in people],
                request.POST.get(f"owner-{file.pk}", ""),
            )
            for file in unmatched
        ],
        nothing=nothing.order_by("code")[:SUGGESTIONS],
        nothing_count=nothing.count(),
    )
