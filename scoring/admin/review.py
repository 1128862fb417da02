"""The review queue, and acting on the cases that are ticked in it."""

import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from django import forms
from django.contrib import messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from assessment.admin.set_grades import ReasonForm
from assessment.admin.stages import Standing, render_stage, stage
from assessment.grading import NOTHING
from assessment.models import Exam, Examinee, Marking
from assessment.services.bases import open_markings
from assessment.services.grading import is_released
from evenmark.admin.pages import faults_shown_on, find, page_of, posted, search_text
from evenmark.admin.site import site
from evenmark.errors import InputError
from scoring.admin.case_words import KIND_NAMES, explain
from scoring.services.next_rater import Adviser, Suggestion
from scoring.services.rescoring import failure_of
from scoring.services.review import BAND, KINDS, Case, Queue, passed_on
from scoring.services.reviewing import accept_cases, ask_for_markings, asked_by_file

TICK = re.compile(r"([0-9]{1,18})-([0-9a-f]+)-([0-9]{1,18})-([0-9]{1,18})")
Filter = tuple[Any, Callable[[Case], bool]]


def _of_kind(kind: str) -> Filter:
    def has(case: Case) -> bool:
        concerns = case.concerns if kind == BAND and not case.accepted else case.pressing
        return any(each.kind == kind for each in concerns)

    return KIND_NAMES[kind], has


FILTERS: dict[str, Filter] = {
    "": (gettext_lazy("All cases"), lambda case: bool(case.pressing)),
    **{kind: _of_kind(kind) for kind in KINDS},
    "waiting": (gettext_lazy("Waiting for a marking"), lambda case: case.awaits_marking),
    "accepted": (gettext_lazy("Accepted"), lambda case: case.accepted is not None),
}


class Row(NamedTuple):
    case: Case
    examinee: Examinee
    concerns: list[tuple[Any, str]]
    suggestion: Suggestion | None
    tick: str
    """What the page showed, so that just that is done: the examinee, stamp, task and rater."""


class TickedForm(ReasonForm):
    ticked = forms.Field(
        widget=forms.MultipleHiddenInput,
        error_messages={"required": gettext_lazy("Tick at least one case.")},
    )

    def clean_ticked(self) -> list[tuple[int, str, int, int]]:
        found = [TICK.fullmatch(each) for each in self.cleaned_data["ticked"]]
        if not all(found):
            raise forms.ValidationError(_("Reload the page, and tick the cases again."))
        return [(int(each[1]), each[2], int(each[3]), int(each[4])) for each in found if each]


@stage(60, gettext_lazy("Review"), "review")
def standing(exam: Exam) -> Standing:
    """While raters are at work the queue keeps changing, so only what holds them up is counted."""
    if count := passed_on(exam).count():
        summary = ngettext(
            "A rater has passed %(count)s script to you.",
            "Raters have passed %(count)s scripts to you.",
            count,
        )
    elif is_released(exam):
        return Standing(True, _("Grades are released. You can still look into any case."))
    elif open_markings(exam).exists() or not Marking.objects.filter(task__exam=exam).exists():
        return Standing(False, _("Cases that need a second look gather here as marks arrive."))
    elif count := sum(bool(case.pressing) for case in Queue(exam).cases):
        summary = ngettext("%(count)s case needs a look.", "%(count)s cases need a look.", count)
    else:
        return Standing(True, _("No case needs a look."))
    return Standing(False, summary % {"count": f"{count:,}"})


@site.page("exams/<int:exam_id>/review/", "review", "GET POST")
def review_page(request: HttpRequest, exam_id: int) -> HttpResponse:
    exam, form = find(request, Exam, exam_id), TickedForm(posted(request))
    if form.is_valid():
        with faults_shown_on(form):
            _act(request, exam, **form.cleaned_data)
            return redirect(request.get_full_path())
    queue, show = Queue(exam), request.GET.get("show", "")
    show = show if show in FILTERS else ""
    cases = list(filter(FILTERS[show][1], queue.cases))
    if wanted := search_text(request):
        named = exam.examinees.filter(Q(code__icontains=wanted) | Q(name__icontains=wanted))
        ids = set(named.values_list("pk", flat=True))
        cases = [case for case in cases if case.examinee in ids]
    counts = [(key, name, sum(map(has, queue.cases))) for key, (name, has) in FILTERS.items()]
    page = page_of(request, cases)
    return render_stage(
        request,
        exam,
        "review",
        "scoring/admin/review.html",
        _("Review"),
        queue=queue,
        show=show,
        filters=[each for each in counts if each[2] or each[0] in ("", show)],
        page=page,
        rows=_rows(queue, list(page), show),
        form=form,
        ticked=request.POST.getlist("ticked"),
        has_boundaries=queue.margins.rule.kind != NOTHING,
        released=is_released(exam),
        failure=failure_of(exam),
        asked_by_file=asked_by_file(exam).count(),
    )


def _rows(queue: Queue, cases: Sequence[Case], show: str) -> list[Row]:
    examinees = queue.exam.examinees.in_bulk([case.examinee for case in cases])
    keys = {
        case.examinee: (case.leading.task, case.examinee)
        for case in cases
        if case.leading and case.leading.task and not case.waiting and show != "accepted"
    }
    adviser = Adviser(queue.exam, keys.values(), queue.result) if keys else None
    rows = []
    for case in cases:
        pk = case.examinee
        best = adviser.suggest(keys[pk]) if adviser and pk in keys else None
        asked = f"{keys[pk][0]}-{best.rater.pk}" if best else "0-0"
        concerns = [(KIND_NAMES[each.kind], explain(queue, pk, each)) for each in case.concerns]
        tick = f"{pk}-{queue.evidence.stamp(pk)}-{asked}"
        rows.append(Row(case, examinees[pk], concerns, best, tick))
    return rows


def _act(
    request: HttpRequest, exam: Exam, ticked: list[tuple[int, str, int, int]], reason: str
) -> None:
    if "accept" in request.POST:
        accept_cases(exam, {pk: stamp for pk, stamp, *_asked in ticked}, reason, request.user)
        count = len(ticked)
        said = ngettext("Accepted %(count)s case.", "Accepted %(count)s cases.", count)
    else:
        raters = {(task, pk): rater for pk, _stamp, task, rater in ticked if rater}
        if not (count := len(raters)):
            raise InputError(_("None of the ticked cases has a rater to ask."))
        ask_for_markings(exam, raters, reason, request.user)
        said = ngettext("Asked for %(count)s marking.", "Asked for %(count)s markings.", count)
    messages.success(request, said % {"count": count})
