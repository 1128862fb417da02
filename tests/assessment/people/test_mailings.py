from smtplib import SMTPRecipientsRefused, SMTPServerDisconnected

import pytest
from django.core.mail.backends.locmem import EmailBackend

from evenmark.models import Job
from evenmark.tasks import run_job
from tests.assessment.people.support import ROSTER, exam_with, row
from tests.factories import text_of, url


@pytest.fixture
def essay(teaching, course, settings):
    settings.EVENMARK = settings.EVENMARK | {"URL": "https://x.edu", "MAIL_FROM": "marks@x.edu"}
    exam = exam_with(course, ROSTER + "009,Cy,,student,,,")
    teaching.post(url("invite", exam), {"action": "make"})
    return exam


def send(client, exam):
    client.post(url("invite", exam), {"action": "mail"})
    client.post(url("invite", exam), {"action": "mail"})
    for job in Job.objects.filter(state="queued", kind="assessment.invitations"):
        run_job(job.pk)
    return text_of(client.get(url("people", exam)))


def fail_for(monkeypatch, address, error):
    deliver = EmailBackend.send_messages

    def send_messages(self, messages):
        if messages[0].to == [address]:
            raise error
        return deliver(self, messages)

    monkeypatch.setattr(EmailBackend, "send_messages", send_messages)


def test_each_is_sent_their_own_link_once(teaching, essay, mailoutbox):
    send(teaching, essay)
    assert "1 person has no e-mail address" in send(teaching, essay)
    assert [each.to for each in mailoutbox] == [["ann@example.edu"], ["bo@example.edu"]]
    assert f"\nhttps://x.edu/join/{row(essay, '007').person.token}/\n" in mailoutbox[0].body
    assert mailoutbox[0].from_email == "marks@x.edu"


def test_one_refused_address_stops_nobody_else(teaching, essay, mailoutbox, monkeypatch):
    fail_for(monkeypatch, "ann@example.edu", SMTPRecipientsRefused({}))
    assert "The mail server refused 1 address" in send(teaching, essay)
    assert [each.to for each in mailoutbox] == [["bo@example.edu"]]


def test_after_a_lost_connection_only_the_rest_are_sent(teaching, essay, mailoutbox, monkeypatch):
    fail_for(monkeypatch, "bo@example.edu", SMTPServerDisconnected("Gone"))
    assert "The mail server could not be used: Gone" in send(teaching, essay)
    monkeypatch.undo()
    assert "could not be used" not in send(teaching, essay)
    assert [each.to for each in mailoutbox] == [["ann@example.edu"], ["bo@example.edu"]]


def test_without_mail_nothing_is_offered_or_sent(teaching, essay, mailoutbox, settings):
    settings.EVENMARK = {}
    page = send(teaching, essay)
    assert ("does not send e-mail" in page, "by e-mail" in page, mailoutbox) == (True, False, [])
