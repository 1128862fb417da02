"""An LMS that refuses, stalls or is down, and a worker that dies."""

from datetime import timedelta
from decimal import Decimal as D
from email.utils import format_datetime
from threading import Event

import pytest
from django.http import HttpResponse

from assessment.lti import http
from assessment.lti.passback import sending
from assessment.lti.passback.delivering import Courier
from assessment.lti.passback.queueing import JOB_KIND, send_again
from assessment.models import Delivery, Passback
from assessment.services.grading import current_release
from assessment.services.releases import withdraw_release
from assessment.services.set_grades import set_grade
from evenmark.models import Job
from tests.factories import text_of, url
from tests.grades import regrade, release
from tests.lms import quirks
from tests.lms.working import send, states

GRADES = {"s1": 7, "s2": 5, "s3": 5}


@pytest.fixture
def released(linked, instructor):
    release(linked, instructor)
    return linked


def after_first_score(monkeypatch, happen):
    """Between the LMS's taking it and the worker's noting that."""
    post = Courier._post

    def interrupted(*details):
        post(*details)
        monkeypatch.setattr(Courier, "_post", post)
        happen()

    monkeypatch.setattr(Courier, "_post", interrupted)


@pytest.mark.parametrize(
    ("quirk", "pauses"),
    [
        ({"ending": "/scores", "status": 502, "times": 3}, [1, 2, 4]),
        ({"ending": "/scores", "status": 429, "times": 1, "Retry-After": "9"}, [9]),
        ({"ending": "/scores", "status": 403, "times": 1, "body": "(Rate Limit Exceeded)"}, [1]),
        ({"ending": "/scores", "status": 200, "times": 1, "body": "<h1>Sign in</h1>"}, [1]),
        ({"ending": "/scores", "status": 401, "times": 1}, []),
        ({"ending": "/token", "status": 503, "times": 1, "Retry-After": "soon"}, [1]),
        ({"ending": "/token", "status": 200, "times": 1, "body": "[]"}, [1]),
    ],
)
def test_a_passing_fault_is_waited_out(released, lms, there, clock, quirk, pauses):
    quirks.switch_on(lms, quirks.failing(**quirk))
    send()
    assert (there.grades(), len(there.scores), clock.pauses) == (GRADES, 3, pauses)


def test_an_answer_that_never_comes_times_out(released, lms, there, clock, monkeypatch):
    monkeypatch.setattr(http, "TIMEOUT_SECONDS", (5, 0.5))
    done = Event()

    def stall(request):
        switch_off()
        done.wait(20)
        return HttpResponse(status=500)

    switch_off = quirks.switch_on(lms, stall)
    send()
    done.set()
    assert (there.grades(), clock.pauses[0]) == (GRADES, 1)


def test_a_long_retry_after_is_kept_without_holding_the_worker(released, lms, there, clock):
    when = {"Retry-After": format_datetime(clock.time + timedelta(minutes=10))}
    quirks.switch_on(lms, quirks.failing("/scores", 429, times=1, **when))
    for seconds, grades in ((0, {}), (599, {}), (1, GRADES)):
        clock.advance(seconds)
        send()
        assert (there.grades(), clock.pauses) == (grades, [])


def test_a_long_outage_is_tried_ever_less_often_and_ends_by_itself(
    released, lms, there, clock, teaching
):
    switch_off, waits = quirks.switch_on(lms, quirks.failing("/token", 503)), []
    for _try in range(8):
        send()
        waits.append((Passback.objects.get().due_at - clock.time).total_seconds() / 60)
        clock.advance(60 * waits[-1])
    assert waits == [1, 2, 4, 8, 16, 32, 60, 60]
    said = text_of(teaching.get(url("grades", released)))
    assert "Waiting 3" in said and "The LMS answered 503: Service Unavailable. The next try" in said
    switch_off()
    send()
    assert (there.grades(), Passback.objects.get().error) == (GRADES, "")


def test_it_gives_up_in_the_end_and_says_why(released, lms):
    quirks.switch_on(lms, quirks.failing("/token", 400, body='{"error": "invalid_scope"}'))
    Passback.objects.update(tries=sending.MOST_TRIES - 1)
    send()
    failed = Delivery.objects.get(subject="s1", state="failed")
    assert failed.error.startswith(
        "The LMS did not let Evenmark in. The LMS answered 400: invalid_"
    )


def test_one_students_fault_stops_nobody_else(released, lms, there, clock):
    switch_off = quirks.switch_on(lms, quirks.failing("/scores", 500, user="s1"))
    send()
    assert (there.grades(), states(released)["S1"]) == ({"s2": 5, "s3": 5}, "waiting")
    switch_off()
    clock.advance(60)
    send()
    assert there.grades() == GRADES


def test_a_refusal_is_shown_with_its_reason_and_can_be_sent_again(released, lms, there, teaching):
    quirks.switch_on(lms, quirks.canvas(there, {}))
    del there.users["s2"]
    send()
    said = text_of(teaching.get(url("grades", released), {"lms": "failed"}))
    assert "Sent 2 Failed 1 No LMS account 1 Nothing to send 1" in said and "S1" not in said
    assert "Failed The LMS answered 422: User not found in course or is not a student." in said
    assert "1 grade could not be sent" in teaching.get(url("exam", released)).text
    there.enrol("s2")
    assert "Sending goes on" in text_of(teaching.post(url("send_grades", released), follow=True))
    assert "HX-Refresh" not in teaching.get(url("sending_progress", released))
    send()
    assert (there.grades(), len(there.scores)) == (GRADES, 3)
    assert teaching.get(url("sending_progress", released))["HX-Refresh"] == "true"


def test_a_suspended_lms_is_not_called(released, lms, context, instructor, there):
    for admitted, grades in ((False, {}), (True, GRADES)):
        context.platform.admitted = admitted
        context.platform.save()
        send_again(released, instructor)
        send()
        assert (there.grades(), bool(lms.calls)) == (grades, admitted)


def test_a_regrade_during_the_sending_is_not_overwritten(released, there, instructor, monkeypatch):
    def regrade_s1():
        set_grade(released.examinees.get(code="S1"), D(8), "Marked again", instructor)
        regrade()

    after_first_score(monkeypatch, regrade_s1)
    send()
    assert [each["scoreGiven"] for _item, each in there.scores if each["userId"] == "s1"] == [7, 8]


def test_a_withdrawal_during_the_sending_stops_it(released, there, instructor, monkeypatch):
    withdrawn = current_release(released)
    after_first_score(monkeypatch, lambda: withdraw_release(withdrawn, "Too early", instructor))
    send()
    assert there.grades() == {"s1": None}


@pytest.mark.parametrize(("withdrawn", "grades"), [(False, GRADES), (True, {"s1": None})])
def test_a_killed_worker_loses_nothing(released, there, instructor, monkeypatch, withdrawn, grades):
    def die():
        raise KeyboardInterrupt

    after_first_score(monkeypatch, die)
    with pytest.raises(KeyboardInterrupt):
        send()
    if withdrawn:
        withdraw_release(current_release(released), "Too early", instructor)
    assert Job.objects.filter(kind=JOB_KIND).update(state=Job.State.QUEUED) == 1
    send()
    assert there.grades() == grades


def test_each_batch_is_a_job_that_starts_the_next(released, there, monkeypatch):
    monkeypatch.setattr(sending, "BATCH", 2)
    send()
    assert (there.grades(), Job.objects.filter(kind=JOB_KIND).count()) == (GRADES, 2)
