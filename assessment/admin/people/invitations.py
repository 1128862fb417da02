"""Making, handing out and cancelling invitation links."""

from typing import Any
from urllib.parse import urlsplit

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from assessment.admin.people.shell import Kind, kind_in
from assessment.models import Exam, Examinee, Person, Rater
from assessment.services.identities import Participant
from assessment.services.invitations import (
    invite,
    invite_again,
    invited,
    link_of,
    people_of,
    revoke,
)
from assessment.services.mailings import mail_invitations, unsent
from evenmark.admin.pages import download, faults_as_messages, find
from evenmark.admin.site import site
from evenmark.conf import can_send_mail, public_address
from evenmark.models import Job
from evenmark.tables import Table, xlsx_bytes
from evenmark.times import shown_time

LOCAL = ("localhost", "127.0.0.1", "::1")


def whole_link(request: HttpRequest, person: Person | None) -> str:
    return request.build_absolute_uri(link_of(person)) if person and person.is_invited else ""


def invitation_counts(request: HttpRequest, exam: Exam, kind: Kind) -> dict[str, Any]:
    rows = kind.rows(exam)
    waiting, outside = invited(people_of(rows)), rows.filter(user=None)
    not_gone = waiting.filter(sent_at=None)
    failed = not_gone.filter(mailing__state=Job.State.FAILED).order_by("-mailing")
    return {
        "joined": rows.exclude(user=None).count(),
        "waiting": waiting.count(),
        "uninvited": outside.count() - outside.filter(person__in=waiting).count(),
        "is_local": urlsplit(request.build_absolute_uri(public_address("/"))).hostname in LOCAL,
        "can_mail": can_send_mail(),
        "unsent": unsent(waiting).count(),
        "no_address": waiting.filter(email="").count(),
        "sending": not_gone.filter(mailing__state__in=Job.ACTIVE).count(),
        "refused": not_gone.filter(mailing__state=Job.State.DONE).count(),
        "fault": failed.values_list("mailing__error", flat=True).first(),
    }


@site.page("exams/<int:exam_id>/invitations/", "invite", "POST")
def invite_all(request: HttpRequest, exam_id: int) -> HttpResponse:
    exam, kind = find(request, Exam, exam_id), kind_in(request.POST)
    rows, action = kind.rows(exam), request.POST.get("action")
    with faults_as_messages(request):
        if action == "make":
            count = invite(exam, rows, request.user)
            done = ngettext("Made %(n)d link.", "Made %(n)d links.", count)
            messages.success(request, done % {"n": count})
        elif action == "mail":
            mail_invitations(exam.course, people_of(rows), request.user)
    return redirect(kind.address(exam))


@site.page("exams/<int:exam_id>/invitations/links/", "invitation_links")
def links(request: HttpRequest, exam_id: int) -> HttpResponseBase:
    exam, kind = find(request, Exam, exam_id), kind_in(request.GET)
    people = invited(people_of(kind.rows(exam))).order_by("code")
    header = [_("Code"), _("Name"), _("Email"), _("Link"), _("Expires")]
    rows = [
        (
            *(person.code, person.name, person.email, whole_link(request, person)),
            shown_time(person.expires_at),
        )
        for person in people
    ]
    content = xlsx_bytes([Table(_("Invitations"), header, rows)])
    return download(f"{exam.name} - {kind.name} - invitations.xlsx", content)


@site.page("examinees/<int:examinee_id>/invitation/", "invite_examinee", "POST")
def invite_examinee(request: HttpRequest, examinee_id: int) -> HttpResponse:
    return _invite_one(request, find(request, Examinee, examinee_id))


@site.page("raters/<int:rater_id>/invitation/", "invite_rater", "POST")
def invite_rater(request: HttpRequest, rater_id: int) -> HttpResponse:
    return _invite_one(request, find(request, Rater, rater_id))


def _invite_one(request: HttpRequest, row: Participant) -> HttpResponse:
    action, person = request.POST.get("action"), Person.objects.filter(pk=row.person_id or 0)
    with faults_as_messages(request):
        if action == "make":
            invite_again(row, request.user)
        elif action == "mail" and mail_invitations(row.exam.course, person, request.user):
            messages.success(request, _("The link is being sent."))
        elif action == "revoke" and revoke(row.exam.course, person, request.user):
            messages.success(request, _("The link no longer works."))
    return redirect(row)
