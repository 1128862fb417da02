"""Choosing how scripts are dealt, with a preview, and the one-click deals of the Marking tab."""

from collections import Counter
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from assessment.admin.stages import render_stage
from assessment.dealing.chance import is_steered
from assessment.formats.faults import listing
from assessment.models import Exam
from assessment.services import dealing
from assessment.services.dealing import Choice, Outcome, Plan
from assessment.services.links import link_raters
from assessment.services.spread import is_out
from evenmark.admin.pages import find, posted
from evenmark.admin.site import site
from evenmark.errors import InputError

SUGGESTED_PERCENT = 20
MOST_RATERS_SHOWN = 250


class DealForm(forms.Form):
    by_section = forms.TypedChoiceField(
        label=gettext_lazy("Who marks whom"),
        choices=[
            (0, gettext_lazy("At random (fairest)")),
            (1, gettext_lazy("Raters mark their own sections")),
        ],
        coerce=lambda value: value == "1",
    )
    raters_per_script = forms.IntegerField(
        label=gettext_lazy("Raters for each script"), min_value=1, max_value=dealing.MOST_RATERS
    )
    percent_with_another = forms.IntegerField(
        label=gettext_lazy("Percentage with one rater more"),
        help_text=gettext_lazy(
            "With one rater and 20 here, a fifth of the scripts are double-marked. Shared scripts "
            "show who marks harshly."
        ),
        min_value=0,
        max_value=100,
    )
    seed = forms.IntegerField(
        widget=forms.HiddenInput, required=False, min_value=0, max_value=dealing.SEEDS
    )


def tell(request: HttpRequest, outcome: Outcome) -> None:
    if outcome.count:
        done = ngettext("Dealt %(count)s marking.", "Dealt %(count)s markings.", outcome.count)
        messages.success(request, done % {"count": f"{outcome.count:,}"})
    elif not outcome.obstacles:
        messages.info(request, _("There was nothing left to deal."))
    for obstacle in outcome.obstacles:
        messages.warning(request, obstacle)


def render_dealing(
    request: HttpRequest, exam: Exam, template: str, title: object, /, **context: Any
) -> HttpResponse:
    path = f"assessment/admin/dealing/{template}.html"
    return render_stage(request, exam, "progress", path, title, **context)


@site.page("exams/<int:exam_id>/marking/deal/", "deal", "GET POST")
def deal_page(request: HttpRequest, exam_id: int) -> HttpResponse:
    exam = find(request, Exam, exam_id)
    choice, seed = dealing.choice_of(exam) or _suggested(exam), dealing.new_seed()
    initial = choice._asdict() | {"by_section": int(choice.by_section), "seed": seed}
    form = DealForm(posted(request), initial=initial)
    if form.is_valid():
        seed = form.cleaned_data["seed"]
        choice = Choice(*(form.cleaned_data[name] for name in Choice._fields))
        if "deal" in request.POST:
            try:
                tell(request, dealing.deal_scripts(exam, choice, request.user, seed))
                return redirect("evenmark:progress", exam.pk)
            except InputError:
                messages.error(request, _("Nothing was dealt. The preview says why."))
    preview = _preview(dealing.plan_deal(exam, choice, seed), choice) if not form.errors else None
    return render_dealing(request, exam, "deal", _("Deal the scripts"), form=form, preview=preview)


def _suggested(exam: Exam) -> Choice:
    """Peers mark several each, since one peer's marks say little and would link nobody."""
    if exam.raters.exclude(peer=None).count() > 3:
        return Choice(3)
    return Choice(1, SUGGESTED_PERCENT if exam.raters.count() > 1 else 0)


def _preview(plan: Plan, choice: Choice) -> dict[str, Any]:
    spread, given = plan.spread, plan.deal.given
    pool = spread.pool
    work = [*pool.held(), *given]
    new, sizes = Counter(rater for _paper, rater in given), Counter(paper for paper, _rater in work)
    shared = Counter(rater for paper, rater in work if sizes[paper] > 1)
    active = [(at, row) for at, row in enumerate(spread.raters) if not is_out(row)]
    rows = [
        {"rater": row, "new": new[at], "total": int(pool.load[at]) + new[at], "shared": shared[at]}
        for at, row in active
        if row.pk in spread.accounts
    ]
    totals = [int(pool.load[at]) + new[at] for at, row in active if row.pk in spread.accounts]
    return {
        "obstacles": plan.obstacles,
        "ready": bool(pool.papers),
        "scripts": len({paper for paper, _rater in given}),
        "markings": len(given),
        "shared": sum(size > 1 for size in sizes.values()),
        "rows": rows if len(rows) <= MOST_RATERS_SHOWN else [],
        "raters": len(rows),
        "least": min(totals, default=0),
        "most": max(totals, default=0),
        "groups": int(pool.groups(work).max(initial=0)),
        "steered": not choice.by_section and is_steered(pool, work),
        "outside": listing([row for _at, row in active if row.pk not in spread.accounts], str),
    }


@site.page("exams/<int:exam_id>/marking/deal-in/", "deal_waiting", "POST")
def deal_in(request: HttpRequest, exam_id: int) -> HttpResponse:
    exam = find(request, Exam, exam_id)
    if dealing.choice_of(exam) is None:
        return redirect("evenmark:deal", exam.pk)
    tell(request, dealing.deal_waiting(exam, request.user))
    return redirect("evenmark:progress", exam.pk)


@site.page("exams/<int:exam_id>/marking/link/", "link_raters", "POST")
def link(request: HttpRequest, exam_id: int) -> HttpResponse:
    exam = find(request, Exam, exam_id)
    tell(request, Outcome(link_raters(exam, request.user, sturdy="sturdy" in request.POST), []))
    return redirect("evenmark:progress", exam.pk)


@site.page("exams/<int:exam_id>/marking/take-back/", "undo_dealing", "GET POST")
def undo(request: HttpRequest, exam_id: int) -> HttpResponse:
    exam = find(request, Exam, exam_id)
    if request.method == "POST":
        count = dealing.undo_dealing(exam, request.user)
        done = ngettext("Took back %(count)s marking.", "Took back %(count)s markings.", count)
        messages.success(request, done % {"count": f"{count:,}"})
        return redirect("evenmark:deal", exam.pk)
    count = dealing.unstarted(exam).count()
    return render_dealing(request, exam, "undo", _("Take back unstarted work?"), count=count)
