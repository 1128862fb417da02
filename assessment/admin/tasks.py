"""An exam's tasks: the list, writing one or taking one from a bank, moving and deleting."""

from django import forms
from django.contrib import messages
from django.db.models import Case, F, When
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from assessment.admin.rubrics import with_totals
from assessment.admin.stages import Standing, render_stage, stage
from assessment.admin.task_forms import TaskForm, add_reason
from assessment.models import Exam, Task
from assessment.services.grading import is_released
from assessment.services.library import free_name
from assessment.services.mark_sheets import blank_marks_sheet
from assessment.services.prompts import usable_items
from assessment.services.tasks import (
    Losses,
    delete_task,
    losses_of,
    move_task,
    prompt_html,
    save_task,
)
from evenmark.admin.pages import (
    download,
    faults_as_messages,
    faults_shown_on,
    find,
    page_of,
    posted,
    search_text,
)
from evenmark.admin.site import site
from evenmark.tables import xlsx_bytes
from itembank.items import ItemType
from itembank.models import ItemVersion

TYPED_OR_SENT = (Task.HandIn.TEXT, Task.HandIn.FILES, Task.HandIn.EITHER)


class LossesForm(forms.Form):
    scripts = forms.IntegerField(widget=forms.HiddenInput)
    markings = forms.IntegerField(widget=forms.HiddenInput)


@stage(10, gettext_lazy("Tasks"), "tasks")
def tasks_standing(exam: Exam) -> Standing:
    tasks = list(exam.tasks.all())
    if not tasks:
        return Standing(False, _("Add a task, with its question and its rubric."))
    is_shut = not exam.opens_at and any(task.hand_in in TYPED_OR_SENT for task in tasks)
    if is_shut and not any(losses_of(exam.tasks.all())):
        return Standing(False, _("Set an opening time, so that students can hand in."))
    count = ngettext("%(count)d task.", "%(count)d tasks.", len(tasks)) % {"count": len(tasks)}
    return Standing(True, count)


@site.page("exams/<int:exam_id>/tasks/", "tasks")
def tasks_page(request: HttpRequest, exam_id: int) -> HttpResponse:
    exam = find(request, Exam, exam_id)
    tasks = list(exam.tasks.select_related("rubric").prefetch_related("criteria", "raters"))
    return render_stage(
        request,
        exam,
        "tasks",
        "assessment/admin/tasks.html",
        _("Tasks"),
        tasks=[(task, prompt_html(task), _points(task)) for task in tasks],
        optional=sum(task.optional for task in tasks),
        standing=tasks_standing(exam),
        rubrics=with_totals(exam.rubrics.all()),
        released=is_released(exam),
        has_items=usable_items(exam.course).exists(),
    )


@site.page("exams/<int:exam_id>/tasks/new/", "new_task", "GET POST")
def new_task(request: HttpRequest, exam_id: int) -> HttpResponse:
    exam, item = find(request, Exam, exam_id), None
    if wanted := search_text(request, "version"):
        if not (wanted.isascii() and wanted.isdecimal()):
            raise Http404
        item = get_object_or_404(ItemVersion, pk=wanted, item__in=usable_items(exam.course))
    names, last = set(exam.tasks.values_list("name", flat=True)), exam.tasks.last()
    task = Task(name=free_name(_("Task %(n)d") % {"n": len(names) + 1}, names))
    task.hand_in = last.hand_in if last else Task.HandIn.TEXT
    if last:
        task.rubric = last.rubric
    return _edit(request, exam, task, item)


@site.page("tasks/<int:task_id>/", "task", "GET POST")
def task_page(request: HttpRequest, task_id: int) -> HttpResponse:
    task = find(request, Task, task_id)
    return _edit(request, task.exam, task, None)


@site.page("exams/<int:exam_id>/tasks/bank/", "task_items")
def task_items(request: HttpRequest, exam_id: int) -> HttpResponse:
    exam = find(request, Exam, exam_id)
    items = usable_items(exam.course, search_text(request))
    versions = ItemVersion.objects.filter(item__in=items, number=F("item__version"))
    essays_first = Case(When(item__type=ItemType.ESSAY, then=0), default=1)
    versions = versions.select_related("item__bank").order_by(essays_first, "item")
    page = page_of(request, versions.defer("content", "item__search_text"))
    title = _("Take a question from a bank")
    return render_stage(
        request, exam, "tasks", "assessment/admin/task_items.html", title, page=page
    )


@site.page("tasks/<int:task_id>/move/", "move_task", "POST")
def move(request: HttpRequest, task_id: int) -> HttpResponse:
    task = find(request, Task, task_id)
    with faults_as_messages(request):
        move_task(task, -1 if "up" in request.POST else 1, request.user)
    return redirect(reverse("evenmark:tasks", args=[task.exam_id], fragment=f"task-{task.pk}"))


@site.page("tasks/<int:task_id>/delete/", "delete_task", "GET POST")
def delete(request: HttpRequest, task_id: int) -> HttpResponse:
    task = find(request, Task, task_id)
    exam, losses = task.exam, losses_of(Task.objects.filter(pk=task.pk))
    form = LossesForm(posted(request), initial=losses._asdict())
    add_reason(form, exam)
    if form.is_valid():
        given = form.cleaned_data
        with faults_shown_on(form):
            agreed = Losses(given["scripts"], given["markings"])
            delete_task(task, agreed, request.user, given.get("reason", ""))
            messages.success(request, _("Deleted “%(name)s”.") % {"name": task.name})
            return redirect("evenmark:tasks", exam.pk)
        form.data = {**request.POST.dict(), **losses._asdict()}
    context = {"task": task, "form": form, "losses": losses}
    template = "assessment/admin/delete_task.html"
    return render_stage(request, exam, "tasks", template, _("Delete the task?"), **context)


@site.page("exams/<int:exam_id>/sheet/", "marks_sheet")
def marks_sheet(request: HttpRequest, exam_id: int) -> FileResponse:
    exam = find(request, Exam, exam_id)
    return download(f"{exam}.xlsx", xlsx_bytes([blank_marks_sheet(exam)]))


def _edit(request: HttpRequest, exam: Exam, task: Task, item: ItemVersion | None) -> HttpResponse:
    form = TaskForm(posted(request), request.FILES, exam, task, item)
    if form.is_valid():
        draft, reason = form.draft(), form.cleaned_data.get("reason", "")
        with faults_shown_on(form):
            saved = save_task(exam, task if task.pk else None, draft, request.user, reason)
            if draft.rubric:
                return redirect("evenmark:tasks", exam.pk)
            messages.success(request, _("Saved the task. Now write its rubric, or import one."))
            return redirect(saved.rubric)
    if form.is_bound and request.FILES and "picture" not in form.errors:
        form.add_error("picture", _("Choose the picture again."))
    title = _("Edit the task") if task.pk else _("Add a task")
    return render_stage(request, exam, "tasks", "assessment/admin/task.html", title, form=form)


def _points(task: Task) -> float:
    return task.weight * sum(each.weight * each.maximum for each in task.criteria.all())
