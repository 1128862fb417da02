"""One rater's scripts, and one script's raters: where work is moved by hand."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Case, Q, When
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from assessment.admin.dealing import render_dealing, tell
from assessment.models import Assignment, Examinee, Rater
from assessment.services import redealing
from assessment.services.assignments import State, withdraw
from assessment.services.spread import (
    finished_counts,
    is_out,
    open_counts,
    raters_with_accounts,
    real_assignments,
    spread_out,
)
from evenmark.admin.pages import faults_shown_on, find, page_of, posted, search_text
from evenmark.admin.site import site


class HandForm(forms.Form):
    rater = forms.ModelChoiceField(Rater.objects.none(), label=gettext_lazy("Give it to"))
    instead = forms.ModelChoiceField(
        Assignment.objects.none(),
        label=gettext_lazy("In place of"),
        required=False,
        empty_label=gettext_lazy("Nobody: add a marking"),
    )
    reason = forms.CharField(
        label=gettext_lazy("Reason (optional)"), max_length=1000, required=False
    )

    def offer(self, eligible: list[Rater], everybody: Any, unmarked: Any) -> None:
        """Any of the exam's raters may be posted, so that a stale page hears why not."""
        fields: dict[str, Any] = self.fields
        fields["rater"].queryset, fields["instead"].queryset = everybody, unmarked
        fields["rater"].widget.choices = [(each.pk, str(each)) for each in eligible]
        fields["instead"].label_from_instance = lambda each: str(each.rater)
        if not unmarked:
            del self.fields["instead"]


@site.page("raters/<int:rater_id>/scripts/", "rater_scripts")
def rater_page(request: HttpRequest, rater_id: int) -> HttpResponse:
    rater = find(request, Rater, rater_id)
    exam = rater.exam
    rows = real_assignments(exam).filter(rater=rater).exclude(state=State.WITHDRAWN)
    if wanted := search_text(request):
        fields = ("label", "examinee__code", "examinee__name")
        rows = rows.filter(
            Q(*((f"script__{name}__icontains", wanted) for name in fields), _connector=Q.OR)
        )
    rows = rows.select_related("script__examinee", "script__task", "draft")
    rows = rows.defer("script__text", "script__task__prompt", "draft__state", "draft__set_aside")
    left = open_counts(exam)
    return render_dealing(
        request,
        exam,
        "rater",
        rater,
        rater=rater,
        done=finished_counts(exam)[rater.pk],
        left=left[rater.pk],
        is_out=is_out(rater),
        has_account=raters_with_accounts(exam).filter(pk=rater.pk).exists(),
        others_have_more=max(left.values(), default=0) > left[rater.pk] + 1,
        has_tasks=exam.tasks.count() > 1,
        page=page_of(request, rows.order_by(Case(When(state=State.DONE, then=1), default=0), "pk")),
    )


@site.page("raters/<int:rater_id>/drop-out/", "drop_out", "GET POST")
def drop_out(request: HttpRequest, rater_id: int) -> HttpResponse:
    rater = find(request, Rater, rater_id)
    if request.method == "POST":
        outcome = redealing.drop_out(rater, request.user)
        messages.success(request, _("%(rater)s is dealt nothing more.") % {"rater": rater})
        if outcome.count or outcome.obstacles:
            tell(request, outcome)
        return redirect("evenmark:progress", rater.exam_id)
    title = _("Has %(rater)s dropped out?") % {"rater": rater}
    left = open_counts(rater.exam)[rater.pk]
    return render_dealing(request, rater.exam, "drop_out", title, rater=rater, left=left)


@site.page("raters/<int:rater_id>/rejoin/", "rejoin", "POST")
def rejoin(request: HttpRequest, rater_id: int) -> HttpResponse:
    rater = find(request, Rater, rater_id)
    redealing.rejoin(rater, request.user)
    return redirect("evenmark:rater_scripts", rater.pk)


@site.page("raters/<int:rater_id>/share/", "share_out", "POST")
def share_out(request: HttpRequest, rater_id: int) -> HttpResponse:
    rater = find(request, Rater, rater_id)
    if count := redealing.share_out(rater, request.user):
        done = ngettext("Moved %(count)s script.", "Moved %(count)s scripts.", count)
        messages.success(request, done % {"count": f"{count:,}"})
    else:
        why = _(
            "Nothing was moved. Others have no more unstarted work that this rater may mark and "
            "has room for."
        )
        messages.warning(request, why)
    return redirect("evenmark:rater_scripts", rater.pk)


@site.page("examinees/<int:examinee_id>/tasks/<int:task_id>/raters/", "script_raters", "GET POST")
def script_raters(request: HttpRequest, examinee_id: int, task_id: int) -> HttpResponse:
    examinee = find(request, Examinee, examinee_id)
    exam = examinee.exam
    task = get_object_or_404(exam.tasks, pk=task_id)
    rows = real_assignments(exam).filter(script__task=task, script__examinee=examinee)
    rows = rows.exclude(state=State.WITHDRAWN).select_related("rater").order_by("pk")
    unmarked = rows.exclude(state=State.DONE)
    form = HandForm(posted(request), initial={"instead": search_text(request, "instead")})
    eligible = spread_out(exam, only=[(task.pk, examinee.pk)]).eligible(0)
    form.offer(eligible, exam.raters.all(), unmarked)
    if form.is_valid():
        with faults_shown_on(form):
            rater, reason = form.cleaned_data["rater"], form.cleaned_data["reason"]
            if instead := form.cleaned_data.get("instead"):
                redealing.reassign(instead, rater, request.user, reason)
            else:
                redealing.deal_by_hand(task, examinee, rater, request.user, reason)
            messages.success(request, _("Gave the script to %(rater)s.") % {"rater": rater})
            return redirect("evenmark:script_raters", examinee.pk, task.pk)
    title = _("Who marks %(examinee)s") % {"examinee": examinee}
    shown = {"examinee": examinee, "task": task, "rows": rows, "eligible": eligible}
    return render_dealing(request, exam, "script", title, form=form, **shown)


@site.page("assignments/<int:assignment_id>/take-back/", "take_back", "POST")
def take_back(request: HttpRequest, assignment_id: int) -> HttpResponse:
    assignment = find(request, Assignment, assignment_id)
    if withdraw([assignment], request.user):
        messages.success(request, _("Took it back from %(rater)s.") % {"rater": assignment.rater})
    else:
        messages.warning(request, _("This script has been marked or taken back in the meantime."))
    return redirect("evenmark:rater_scripts", assignment.rater_id)
