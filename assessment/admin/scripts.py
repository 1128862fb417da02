"""The Scripts tab: who has handed in what."""

from django.contrib import messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from assessment.admin.stages import Standing, render_stage, stage
from assessment.models import Batch, Exam, Task
from assessment.services.collecting import mark_no_shows_absent
from assessment.services.receiving import Status, answers_of, no_shows, sitting_by_status
from evenmark.admin.pages import find, page_of, search_text
from evenmark.admin.site import site


def _takes_scripts(exam: Exam) -> bool:
    return exam.tasks.exclude(hand_in=Task.HandIn.LIVE).exists()


@stage(40, gettext_lazy("Scripts"), "scripts")
def scripts_standing(exam: Exam) -> Standing:
    if not exam.tasks.exists():
        return Standing(False, _("Add a task first."))
    if not _takes_scripts(exam):
        return Standing(True, _("There are no scripts to collect: the work is live, or on paper."))
    counts = {status: rows.count() for status, rows in sitting_by_status(exam).items()}
    done, total = counts[Status.HANDED_IN], sum(counts.values())
    if not total:
        return Standing(False, _("Add examinees first."))
    summary = _("%(done)s of %(total)s examinees have handed in.") % {"done": done, "total": total}
    if done and no_shows(exam).exists():
        summary += " " + _("Upload the others’ scripts, or mark them absent.")
    return Standing(done == total, summary)


@site.page("exams/<int:exam_id>/scripts/", "scripts")
def scripts_page(request: HttpRequest, exam_id: int) -> HttpResponse:
    exam = find(request, Exam, exam_id)
    groups = {str(status): rows for status, rows in sitting_by_status(exam).items()}
    show = request.GET.get("show", "")
    examinees = groups.get(show, exam.examinees.all())
    if words := search_text(request):
        labelled = exam.examinees.filter(scripts__label=words.upper())
        examinees = examinees.filter(
            Q(code__icontains=words) | Q(name__icontains=words) | Q(pk__in=labelled)
        )
    page = page_of(request, examinees.order_by("code"))
    answers = answers_of(exam, list(page))
    return render_stage(
        request,
        exam,
        "scripts",
        "assessment/admin/scripts/list.html",
        _("Scripts"),
        page=page,
        rows=[(examinee, answers[examinee.pk]) for examinee in page],
        tasks=exam.tasks.all(),
        has_examinees=exam.examinees.exists(),
        takes_scripts=_takes_scripts(exam),
        groups=[(Status(status), rows.count()) for status, rows in groups.items()],
        show=show if show in groups else "",
        no_shows=groups[Status.HANDED_IN].exists() and no_shows(exam).exists(),
        batches=Batch.objects.filter(task__exam=exam),
    )


@site.page("exams/<int:exam_id>/scripts/absent/", "no_shows", "GET POST")
def no_shows_page(request: HttpRequest, exam_id: int) -> HttpResponse:
    exam = find(request, Exam, exam_id)
    if request.method == "POST":
        count = mark_no_shows_absent(exam, request.user)
        done = ngettext(
            "%(count)s examinee is now absent.", "%(count)s examinees are now absent.", count
        )
        messages.success(request, done % {"count": count})
        return redirect("evenmark:scripts", exam.pk)
    page = page_of(request, no_shows(exam).order_by("code"))
    template, title = "assessment/admin/scripts/no_shows.html", _("Mark as absent")
    return render_stage(request, exam, "scripts", template, title, page=page)
