"""Doing one thing to the ticked rows of a list, or to all that a search found."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from assessment.admin.people.forms import TimesForm
from assessment.admin.people.shell import (
    EXAMINEES,
    Kind,
    filtered,
    kind_in,
    render_people,
    warn_if_locked_out,
)
from assessment.models import Exam, Examinee
from assessment.services.invitations import invite, people_of, revoke
from assessment.services.people import make_peers_raters, set_states, set_times
from assessment.services.removals import holdings, remove_participants, separate
from evenmark.admin.pages import faults_as_messages, faults_shown_on, find
from evenmark.admin.site import site

NAMES_SHOWN = 10


@dataclass(frozen=True)
class Chosen:
    request: HttpRequest
    exam: Exam
    kind: Kind
    rows: Any

    @property
    def answers(self) -> Any:
        """What to bind a form to: the list's own POST is not yet an answer."""
        return self.request.POST if "confirm" in self.request.POST else None

    @property
    def back(self) -> str:
        return f"{self.kind.address(self.exam)}?{self.request.GET.urlencode()}".rstrip("?")

    def done(self, count: int) -> HttpResponse:
        said = ngettext("Done for %(n)d person.", "Done for %(n)d people.", count)
        messages.success(self.request, said % {"n": count} if count else _("Nothing to change."))
        return redirect(self.back)

    def ask(self, template: str, title: str, **context: Any) -> HttpResponse:
        post, count = self.request.POST, self.rows.count()
        return render_people(
            self.request,
            self.exam,
            template,
            title,
            kept=[
                (n, value) for n in ("kind", "action", "all", "ids") for value in post.getlist(n)
            ],
            named=self.rows.order_by("code")[:NAMES_SHOWN],
            more=max(count - NAMES_SHOWN, 0),
            back=self.back,
            kind=self.kind,
            **context,
        )


class RemovalForm(forms.Form):
    agreed = forms.BooleanField(label=gettext_lazy("Delete that work too"), required=False)
    seen = forms.IntegerField(widget=forms.HiddenInput)


@site.page("exams/<int:exam_id>/people/change/", "change_people", "POST")
def change_people(request: HttpRequest, exam_id: int) -> HttpResponse:
    exam, kind = find(request, Exam, exam_id), kind_in(request.POST)
    ids = [int(pk) for pk in request.POST.getlist("ids") if pk.isdecimal() and len(pk) < 19]
    everybody = "all" in request.POST
    rows = filtered(request, exam, kind) if everybody else kind.rows(exam).filter(pk__in=ids)
    chosen = Chosen(request, exam, kind, rows)
    actions = ACTIONS | EXAMINEE_ACTIONS if kind is EXAMINEES else ACTIONS
    action = actions.get(request.POST.get("action", ""))
    if action is None or not rows.exists():
        messages.warning(request, _("Tick some people, and choose what to do."))
    else:
        with faults_as_messages(request):
            return action(chosen)
    return redirect(chosen.back)


def _state(chosen: Chosen) -> HttpResponse:
    state = chosen.request.POST.get("action", "")
    if "all" in chosen.request.POST and not chosen.answers:
        title = _("Record them all as “%(state)s”?") % {"state": Examinee.State(state).label}
        return chosen.ask("chosen", title)
    return chosen.done(set_states(chosen.exam, chosen.rows, state, chosen.request.user))


def _times(chosen: Chosen) -> HttpResponse:
    form = TimesForm(chosen.exam, chosen.answers)
    if form.is_valid():
        opens, closes = form.cleaned_data["opens_at"], form.cleaned_data["closes_at"]
        with faults_shown_on(form):
            count = set_times(chosen.exam, chosen.rows, opens, closes, chosen.request.user)
            if closes:
                warn_if_locked_out(chosen.request, chosen.rows)
            return chosen.done(count)
    return chosen.ask("chosen", _("Give them their own times"), form=form)


def _peers(chosen: Chosen) -> HttpResponse:
    if not chosen.answers:
        explanation = _(
            "Each who is sitting becomes a rater too, with the same account. Nobody is ever dealt "
            "their own work."
        )
        return chosen.ask("chosen", _("Make them peer raters?"), explanation=explanation)
    return chosen.done(make_peers_raters(chosen.exam, chosen.request.user, chosen.rows))


def _invite(chosen: Chosen) -> HttpResponse:
    return chosen.done(invite(chosen.exam, chosen.rows, chosen.request.user))


def _revoke(chosen: Chosen) -> HttpResponse:
    return chosen.done(revoke(chosen.exam.course, people_of(chosen.rows), chosen.request.user))


def _separate(chosen: Chosen) -> HttpResponse:
    if chosen.answers:
        return chosen.done(separate(chosen.exam, chosen.rows, chosen.request.user))
    explanation = _(
        "Do this if a number means somebody else in the course’s other exams, or if the wrong "
        "account has taken a place. The account loses this exam at once. The work and marks stay, "
        "for whoever uses the next invitation link."
    )
    return chosen.ask("chosen", _("Part them from their accounts?"), explanation=explanation)


def _remove(chosen: Chosen) -> HttpResponse:
    held = holdings(chosen.rows)
    form = RemovalForm(chosen.answers, initial={"seen": held.unmarked_work})
    if not held.unmarked_work:
        del form.fields["agreed"]
    if form.is_valid():
        lose = form.cleaned_data["seen"] if form.cleaned_data.get("agreed") else 0
        with faults_shown_on(form):
            return chosen.done(
                remove_participants(chosen.exam, chosen.rows, chosen.request.user, lose=lose)
            )
        form.data = {"seen": held.unmarked_work}
    return chosen.ask("remove", _("Remove them from the exam?"), form=form, held=held)


Action = Callable[[Chosen], HttpResponse]
ACTIONS: dict[str, Action] = {
    "invite": _invite,
    "revoke": _revoke,
    "separate": _separate,
    "remove": _remove,
}
EXAMINEE_ACTIONS: dict[str, Action] = {
    **dict.fromkeys(Examinee.State.values, _state),
    "times": _times,
    "peers": _peers,
}
