"""What reaches the gradebook, and when."""

from datetime import timedelta
from decimal import Decimal as D

import pytest

from assessment.grading import RAW, Rule
from assessment.lti.accounts import identify
from assessment.lti.matching import match_member
from assessment.lti.members import enrol
from assessment.lti.passback.queueing import queue_grades, send_again
from assessment.lti.values import LmsMember
from assessment.models import Delivery, LtiIdentity, Script, Task
from assessment.services.bases import released_grades
from assessment.services.disclosure import Disclosure, set_disclosure
from assessment.services.grading import current_release, set_rule
from assessment.services.identities import link_people
from assessment.services.invitations import bind_account
from assessment.services.people import set_state
from assessment.services.releases import withdraw_release
from assessment.services.removals import separate
from assessment.services.set_grades import set_grade
from evenmark.errors import InputError
from tests.grades import regrade, release
from tests.lms import quirks, rows
from tests.lms.working import send, states

GRADES = {"s1": 7, "s2": 5, "s3": 5}
ERASED = dict.fromkeys(GRADES)


def change(exam, code, value, author):
    set_grade(exam.examinees.get(code=code), D(value), "Marked again", author)
    regrade()


def test_grades_go_on_release_and_not_before(linked, lms, there, instructor, clock):
    with pytest.raises(InputError, match="nothing to send"):
        send_again(linked, instructor, everybody=True)
    send()
    assert lms.calls == []
    release(linked, instructor)
    assert states(linked)["S1"] == "waiting"
    send()
    assert there.grades() == GRADES
    assert [state for _code, state in sorted(states(linked).items())] == [
        *["sent"] * 3,
        "no_account",
        "nothing",
    ]
    score = there.scores[0][1]
    assert (score["scoreMaximum"], score["gradingProgress"]) == (8, "FullyGraded")
    assert score["timestamp"] == clock.time.isoformat(timespec="milliseconds")
    assert [path for _method, path in lms.calls].count("/token") == 1


def test_only_what_changes_is_sent_again(linked, there, instructor, clock):
    release(linked, instructor)
    send()
    release(linked, instructor, "The same again")
    change(linked, "S2", 6, instructor)
    send()
    assert [(each["userId"], each["scoreGiven"]) for _item, each in there.scores[3:]] == [("s2", 6)]
    assert clock.pauses == [1], "Moodle refused the second score within that second"


def test_a_release_in_percent_is_out_of_100(linked, there, instructor):
    release(linked, instructor)
    send()
    set_rule(linked, Rule(score=RAW, percent=True), instructor, "In percent")
    send()
    assert there.grades() == GRADES
    release(linked, instructor, "In percent")
    send()
    assert there.grades() == {"s1": 87.5, "s2": 62.5, "s3": 62.5}
    assert {each["scoreMaximum"] for _item, each in there.scores[3:]} == {100}


def test_a_hidden_grade_stays_out_of_the_gradebook(linked, lms, there, instructor):
    set_disclosure(linked, Disclosure(shows_grade=False, shows_comments=True), instructor)
    release(linked, instructor)
    send()
    assert lms.calls == []
    for shown, grades in ((True, GRADES), (False, ERASED)):
        set_disclosure(linked, Disclosure(shows_grade=shown), instructor)
        send()
        assert there.grades() == grades


def test_withdrawing_erases_what_was_sent_and_nothing_else(linked, there, instructor):
    release(linked, instructor)
    send()
    withdraw_release(current_release(linked), "Too early", instructor)
    send()
    assert (there.grades(), set(states(linked).values())) == (ERASED, {"nothing"})
    assert {each["gradingProgress"] for _item, each in there.scores} == {"FullyGraded", "NotReady"}


def test_withdrawing_before_the_worker_comes_sends_nothing(linked, lms, instructor):
    release(linked, instructor)
    withdraw_release(current_release(linked), "Too early", instructor)
    send()
    assert lms.calls == []


def test_the_absent_get_nothing_and_lose_a_grade_that_was_sent(linked, there, instructor):
    set_state(linked.examinees.get(code="S1"), "absent", instructor)
    release(linked, instructor)
    send()
    set_state(linked.examinees.get(code="S2"), "excused", instructor)
    regrade()
    send()
    assert there.grades() == {"s2": None, "s3": 5}


def test_a_student_who_gains_an_account_gets_their_grade(linked, lms, there, instructor):
    user = linked.examinees.get(code="S4").user
    LtiIdentity.objects.create(issuer="https://other.example", subject="s1", user=user)
    release(linked, instructor)
    send()
    assert there.grades() == GRADES
    LtiIdentity.objects.create(issuer=lms.address, subject=there.enrol("s4").subject, user=user)
    send()
    assert there.grades() == GRADES | {"s4": 2}


def test_a_grade_follows_its_examinee_to_the_right_account(linked, there, instructor):
    release(linked, instructor)
    send()
    users = dict(linked.examinees.values_list("code", "user"))
    linked.examinees.update(user=None)
    for code, former in (("S1", "S2"), ("S2", "S1"), ("S3", "S5")):
        linked.examinees.filter(code=code).update(user=users[former])
    queue_grades(linked)
    send()
    assert there.grades() == {"s1": 5, "s2": 7, "s3": None, "s5": 5}


def test_mending_a_wrong_match_moves_the_grade(linked, there, context, instructor):
    release(linked, instructor)
    send()
    separate(linked, linked.examinees.filter(code="S1"), instructor)
    send()
    assert (there.grades(), states(linked)["S1"]) == (GRADES | {"s1": None}, "no_account")
    enrol(context, [LmsMember(there.enrol("ann").subject, ["Learner"])])
    match_member(context.members.get(), linked.examinees.get(code="S1").person, instructor)
    send()
    assert there.grades() == GRADES | {"s1": None, "ann": 7}


def test_a_place_that_moves_to_another_account_takes_its_grade(linked, lms, there, instructor):
    release(linked, instructor)
    send()
    link_people(linked.course)
    account = identify(lms.address, [LmsMember(there.enrol("ann").subject)])["ann"].user
    bind_account(linked.examinees.get(code="S1").person, account, instructor)
    send()
    assert there.grades() == GRADES | {"s1": None, "ann": 7}


def test_an_activity_made_after_release_gets_the_grades(linked, lms, there, context, instructor):
    context.links.all().delete()
    release(linked, instructor)
    assert not Delivery.objects.exists()
    for columns in (1, 2):
        rows.link(lms, context, linked)
        send()
        assert (len({item for item, _score in there.scores}), there.grades()) == (columns, GRADES)


@pytest.mark.parametrize("gone", ["link", "context", "exam"])
def test_nothing_is_sent_once_the_link_is_gone(linked, lms, context, instructor, gone):
    release(linked, instructor)
    {"link": context.links.get(), "context": context, "exam": linked}[gone].delete()
    send()
    assert (lms.calls, Delivery.objects.count()) == ([], 0)


def test_canvas_gets_the_time_of_handing_in_and_only_one_attempt(
    linked, lms, there, instructor, clock
):
    attempts, closed = {}, clock.time - timedelta(days=2)
    quirks.switch_on(lms, quirks.canvas(there, attempts))
    linked.closes_at = closed
    linked.save()
    linked.tasks.update(hand_in=Task.HandIn.TEXT)
    Script.objects.update(handed_in_at=clock.time)
    Script.objects.filter(examinee__code="S1").update(handed_in_at=closed - timedelta(hours=1))
    release(linked, instructor)
    send()
    change(linked, "S1", 8, instructor)
    send()
    assert there.grades() == GRADES | {"s1": 8}
    times = {"s1": closed - timedelta(hours=1), "s2": closed, "s3": closed}
    assert attempts == {key: at.isoformat(timespec="milliseconds") for key, at in times.items()}


def test_canvas_is_told_of_no_submission_whose_time_is_unknown(linked, lms, there, instructor):
    attempts = {}
    quirks.switch_on(lms, quirks.canvas(there, attempts))
    linked.closes_at = None
    linked.save()
    Script.objects.update(handed_in_at=None, saved_at=None)
    release(linked, instructor)
    released_grades(linked).filter(examinee__code="S2").update(value=-1)
    queue_grades(linked)
    send()
    assert (there.grades(), attempts) == (GRADES | {"s2": 0}, {})
