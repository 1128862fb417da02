"""The instructor's practice scripts, and how the raters did on them."""

from collections import defaultdict
from statistics import fmean
from typing import Any

from django.contrib import messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from assessment.admin.practice_form import PracticeForm
from assessment.admin.stages import render_stage
from assessment.admin.viewer import viewer_html
from assessment.models import AgreedMarks, Exam, PracticeAttempt, Task
from assessment.services.comparisons import Compared, compare, in_words, total_gap
from assessment.services.practice import delete_practice, practice_scripts, save_practice
from assessment.services.scales import highest_total, total
from evenmark.admin.pages import faults_shown_on, find, page_of, posted, search_text
from evenmark.admin.site import site


@site.page("exams/<int:exam_id>/practice/", "practice")
def practice(request: HttpRequest, exam_id: int) -> HttpResponse:
    exam = find(request, Exam, exam_id)
    tasks = {task.pk: task for task in exam.tasks.prefetch_related("criteria")}
    criteria = {pk: list(task.criteria.all()) for pk, task in tasks.items()}
    scripts = {agreed.script_id: agreed for agreed in practice_scripts(exam)}
    wanted = search_text(request)
    raters = exam.raters.filter(Q(code__icontains=wanted) | Q(name__icontains=wanted))
    page = page_of(request, raters.order_by("code"))
    attempts = PracticeAttempt.objects.filter(assignment__rater__in=[each.pk for each in page])
    compared = defaultdict(list)
    for rater, script, marks in attempts.values_list(
        "assignment__rater", "assignment__script", "marks"
    ):
        if agreed := scripts.get(script):
            compared[rater].append(compare(criteria[agreed.script.task_id], marks, agreed))
    return render_stage(
        request,
        exam,
        "progress",
        "assessment/admin/practice.html",
        _("Practice scripts"),
        tasks=tasks.values(),
        scripts=[
            (each, tasks[pk], total(criteria[pk], each.marks), highest_total(criteria[pk]))
            for each in scripts.values()
            for pk in [each.script.task_id]
        ],
        page=page,
        raters=[(rater, _summary(compared[rater.pk])) for rater in page],
    )


@site.page("tasks/<int:task_id>/practice/add/", "practice_add", "GET POST")
def practice_add(request: HttpRequest, task_id: int) -> HttpResponse:
    return _edit(request, find(request, Task, task_id), None)


@site.page("practice/<int:agreedmarks_id>/", "practice_script", "GET POST")
def practice_script(request: HttpRequest, agreedmarks_id: int) -> HttpResponse:
    agreed = find(request, AgreedMarks, agreedmarks_id)
    return _edit(request, agreed.script.task, agreed)


@site.page("practice/<int:agreedmarks_id>/delete/", "practice_delete", "POST")
def practice_delete(request: HttpRequest, agreedmarks_id: int) -> HttpResponse:
    agreed = find(request, AgreedMarks, agreedmarks_id)
    exam_id = agreed.script.task.exam_id
    delete_practice(agreed, request.user)
    messages.success(request, _("The practice script has been deleted."))
    return redirect("evenmark:practice", exam_id)


def _edit(request: HttpRequest, task: Task, agreed: AgreedMarks | None) -> HttpResponse:
    form = PracticeForm(posted(request), task, agreed)
    context = _attempts(request, form, agreed) if agreed else {}
    if form.is_valid():
        with faults_shown_on(form):
            save_practice(
                task,
                form.by_criterion("mark"),
                form.by_criterion("reason") | {"": form.cleaned_data["reason"]},
                request.user,
                script=agreed.script if agreed else None,
                text=form.cleaned_data["text"],
                files=request.FILES.getlist("files"),
                remove=form.cleaned_data["remove"],
            )
            messages.success(request, _("The practice script has been saved."))
            return redirect("evenmark:practice", task.exam_id)
    title = _("Practice script %(label)s") % {"label": agreed} if agreed else None
    return render_stage(
        request,
        task.exam,
        "progress",
        "assessment/admin/practice_script.html",
        title or _("Add a practice script"),
        form=form,
        task=task,
        agreed=agreed,
        **context,
    )


def _attempts(request: HttpRequest, form: PracticeForm, agreed: AgreedMarks) -> dict[str, Any]:
    attempts = PracticeAttempt.objects.filter(assignment__script=agreed.script)
    page = page_of(
        request, attempts.select_related("assignment__rater").order_by("assignment__rater__code")
    )
    rows = [(each.assignment.rater, compare(form.criteria, each.marks, agreed)) for each in page]
    return {
        "page": page,
        "attempts": [(rater, marks, in_words(total_gap(marks))) for rater, marks in rows],
        "agreed_row": compare(form.criteria, {}, agreed),
        "viewer": viewer_html(request, agreed.script, blind=False),
    }


def _summary(scripts: list[list[Compared]]) -> dict[str, Any] | None:
    if not scripts:
        return None
    gaps = [row.gap for rows in scripts for row in rows if row.gap is not None]
    lean = fmean(map(total_gap, scripts))
    return {
        "done": len(scripts),
        "same": gaps.count(0),
        "marks": len(gaps),
        "lean": in_words(lean) if round(lean, 2) else _("Neither harder nor more generous"),
    }
