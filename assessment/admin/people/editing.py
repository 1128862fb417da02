"""The page of one examinee or rater, and adding one."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from assessment.admin.people.forms import ExamineeForm, MemberForm, RaterForm
from assessment.admin.people.invitations import whole_link
from assessment.admin.people.shell import RATERS, kind_of, render_people, warn_if_locked_out
from assessment.models import Exam, Examinee, Rater
from assessment.services.conflicts import named_conflicts, set_conflicts
from assessment.services.identities import Participant
from assessment.services.participants import add_member_as_rater, save_participant
from assessment.services.people import set_state, set_times
from evenmark.admin.pages import faults_shown_on, find, posted
from evenmark.admin.site import site
from evenmark.conf import can_send_mail

EXAMINEE_DETAILS = ("code", "name", "email", "section")
RATER_DETAILS = ("code", "name", "email", "capacity", "sections")


@site.page("exams/<int:exam_id>/people/add/", "add_examinee", "GET POST")
def add_examinee(request: HttpRequest, exam_id: int) -> HttpResponse:
    return _examinee_page(request, Examinee(exam=find(request, Exam, exam_id)))


@site.page("examinees/<int:examinee_id>/", "edit_examinee", "GET POST")
def edit_examinee(request: HttpRequest, examinee_id: int) -> HttpResponse:
    return _examinee_page(request, find(request, Examinee, examinee_id))


@site.page("exams/<int:exam_id>/people/raters/add/", "add_rater", "GET POST")
def add_rater(request: HttpRequest, exam_id: int) -> HttpResponse:
    return _rater_page(request, Rater(exam=find(request, Exam, exam_id)))


@site.page("raters/<int:rater_id>/details/", "edit_rater", "GET POST")
def edit_rater(request: HttpRequest, rater_id: int) -> HttpResponse:
    return _rater_page(request, find(request, Rater, rater_id))


@site.page("exams/<int:exam_id>/people/raters/member/", "add_member_rater", "GET POST")
def add_member(request: HttpRequest, exam_id: int) -> HttpResponse:
    exam = find(request, Exam, exam_id)
    form = MemberForm(exam, posted(request))
    if form.is_valid():
        user, rater = form.members[form.cleaned_data["member"]].user, form.cleaned_data.get("rater")
        with faults_shown_on(form):
            return _saved(request, add_member_as_rater(exam, user, request.user, rater))
    title = _("Add a member as a rater")
    return render_people(request, exam, "member", title, form=form, back=RATERS.address(exam))


def _examinee_page(request: HttpRequest, examinee: Examinee) -> HttpResponse:
    exam, author = examinee.exam, request.user
    initial = _values(examinee, *EXAMINEE_DETAILS, "state", "opens_at", "closes_at")
    form = ExamineeForm(exam, posted(request), initial=initial)
    if form.is_valid():
        given = form.cleaned_data
        with faults_shown_on(form), transaction.atomic():
            row = save_participant(examinee, author, **{n: given[n] for n in EXAMINEE_DETAILS})
            only = exam.examinees.filter(pk=row.pk)
            set_times(exam, only, given["opens_at"], given["closes_at"], author)
            if given["closes_at"] not in (None, examinee.closes_at):
                warn_if_locked_out(request, only)
            set_state(only.get(), given["state"], author)
            return _saved(request, row)
    return _page(request, examinee, form, _("Add an examinee"))


def _rater_page(request: HttpRequest, rater: Rater) -> HttpResponse:
    initial = _values(rater, *RATER_DETAILS, "conflict_sections")
    initial["conflicts"] = "\n".join(map(str, named_conflicts(rater))) if rater.pk else ""
    form = RaterForm(rater, posted(request), initial=initial)
    if form.is_valid():
        given = {"sections": [], "conflict_sections": [], **form.cleaned_data}
        with faults_shown_on(form), transaction.atomic():
            row = save_participant(rater, request.user, **{n: given[n] for n in RATER_DETAILS})
            set_conflicts(row, given["conflicts"], given["conflict_sections"], request.user)
            return _saved(request, row)
    return _page(request, rater, form, _("Add a rater"))


def _values(row: Participant, *names: str) -> dict[str, Any]:
    return {name: getattr(row, name) for name in names}


def _saved(request: HttpRequest, row: Participant) -> HttpResponse:
    messages.success(request, _("Saved %(name)s.") % {"name": row})
    return redirect(kind_of(row).address(row.exam))


def _page(request: HttpRequest, row: Participant, form: forms.Form, adding: str) -> HttpResponse:
    exam, kind, person = row.exam, kind_of(row), row.person
    rows: list[Participant] = [*person.examinees.all(), *person.raters.all()] if person else []
    others = exam.course.exams.filter(pk__in={each.exam_id for each in rows} - {exam.pk})
    return render_people(
        request,
        exam,
        "person",
        str(row) if row.pk else adding,
        row=row,
        form=form,
        kind=kind,
        back=kind.address(exam),
        link=whole_link(request, person),
        can_mail=can_send_mail(),
        is_member=exam.course.memberships.filter(user=row.user_id).exists(),
        other_exams=others,
    )
