"""The Marking tab: how far the raters are, and what to do next."""

import hashlib
from typing import NamedTuple

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from assessment.admin.stages import Standing, render_stage, stage
from assessment.formats.faults import listing
from assessment.models import Exam, Examinee
from assessment.services.assignments import dealt_at_random
from assessment.services.grading import is_released
from assessment.services.links import links_of
from assessment.services.progress import Progress, progress_of, progress_of_raters
from evenmark.admin.pages import find, page_of, search_text
from evenmark.admin.site import site

MOST_GROUPS_NAMED = 6


class Advice(NamedTuple):
    sentence: str
    page: str = ""
    button: str = ""
    done: bool = False


def advise(now: Progress) -> Advice:
    if not now.tasks:
        return Advice(_("There is nothing to mark yet. Add a task."), "tasks", _("Go to Tasks"))
    if not now.spread.raters:
        return Advice(_("Add the raters who will mark."), "people", _("Go to People"))
    if not now.scripts:
        why = _("No script is ready yet. Once they are in, deal them out to the raters.")
        return Advice(why, "scripts", _("Go to Scripts"))
    if count := len(now.waiting):
        why = ngettext(
            "%(count)s script is waiting to be dealt.",
            "%(count)s scripts are waiting to be dealt.",
            count,
        )
        if now.choice:
            return Advice(why % {"count": f"{count:,}"}, "deal_waiting", _("Deal them in"))
        return Advice(why % {"count": f"{count:,}"}, "deal", _("Deal the scripts"))
    counts = {"done": f"{now.done:,}", "total": f"{now.total:,}"}
    if now.left:
        return Advice(_("Raters have finished %(done)s of %(total)s markings.") % counts)
    why = _("Every script that is in has been marked. Review the doubtful ones next.")
    return Advice(why, "review", _("Go to Review"), done=True)


@stage(50, gettext_lazy("Marking"), "progress")
def standing(exam: Exam) -> Standing:
    advice = advise(progress_of(exam))
    return Standing(advice.done, advice.sentence)


@site.page("exams/<int:exam_id>/marking/", "progress")
def progress_page(request: HttpRequest, exam_id: int) -> HttpResponse:
    exam = find(request, Exam, exam_id)
    now = progress_of(exam)
    raters = progress_of_raters(now.spread)
    # The page asks every few seconds, and is left alone while it has nothing new to show.
    shown = (now.tasks, now.choice, now.passed_on, exam.marks_version, raters)
    stamp = hashlib.sha256(repr(shown).encode()).hexdigest()
    if request.headers.get("Progress-Seen") == stamp:
        return HttpResponse(status=204)
    links, wanted = links_of(now.spread), search_text(request).casefold()
    outside = [row.rater for row in raters if row.needs_account]
    named = links.groups if 1 < len(links.groups) <= MOST_GROUPS_NAMED else []
    return render_stage(
        request,
        exam,
        "progress",
        "assessment/admin/dealing/progress.html",
        _("Marking"),
        now=now,
        stamp=stamp,
        advice=advise(now),
        links=links,
        released=is_released(exam),
        groups=[listing(group, str) for group in named],
        at_random=dealt_at_random(exam),
        outside=listing(outside, str),
        has_raters=bool(raters),
        page=page_of(request, [row for row in raters if wanted in str(row.rater).casefold()]),
    )


@site.page("exams/<int:exam_id>/marking/waiting/", "waiting_scripts")
def waiting_page(request: HttpRequest, exam_id: int) -> HttpResponse:
    exam = find(request, Exam, exam_id)
    now, wanted = progress_of(exam), search_text(request).casefold()
    tasks = {row.task.pk: row.task for row in now.tasks}
    examinees = {each.pk: each for each in Examinee.objects.filter(exam=exam).only("code", "name")}
    spread = now.spread
    rows = [
        (examinees[who], tasks[task], len(spread.pool.papers[spread.paper_at[task, who]].holders))
        for task, who in now.waiting
        if wanted in str(examinees[who]).casefold()
    ]
    template = "assessment/admin/dealing/waiting.html"
    title, page = _("Scripts waiting to be dealt"), page_of(request, rows)
    return render_stage(
        request, exam, "progress", template, title, now=now, advice=advise(now), page=page
    )
