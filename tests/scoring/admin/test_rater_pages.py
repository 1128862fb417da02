from dataclasses import replace

import pytest
from django.test import Client

from assessment.grading import RAW, Rule
from assessment.models import Marking
from assessment.services.grading import set_rule
from assessment.services.rubrics import exam_rubric
from evenmark.errors import InputError
from evenmark.models import AuditEntry, Role
from evenmark.services.audit import describe
from scoring import archive
from scoring.engine.options import Options
from scoring.models import RaterFeedback
from scoring.services.feedback import share_feedback
from scoring.services.runs import discard_run
from tests import factories
from tests.exams import handed_in, member
from tests.factories import HEADER, text_of, url
from tests.scoring.reports import made_up
from tests.scoring.reports.diagnosed import RATERS, diagnosed, with_one_set_aside


@pytest.fixture
def exam(course, instructor):
    rows = "".join(f"Pupil{n},{rater},{n % 3},1\n" for n in (3, 7) for rater in RATERS)
    return factories.imported(course, instructor, HEADER + rows)


@pytest.fixture
def run(exam, instructor):
    result = diagnosed(options=Options(reference_rater="Kim"))
    return factories.finished_run(exam, instructor, result)


@pytest.fixture
def hart(exam):
    exam.raters.filter(code="Hart").update(user=member(exam.course, "hart", Role.RATER))
    return exam.raters.get(code="Hart")


def signed_in(user):
    client = Client()
    client.force_login(user)
    return client


def send(client, rater, run_id, action, note="Thank you."):
    return client.post(f"{url('rater_feedback', rater)}?run={run_id}", {action: "", "note": note})


def test_the_list_leads_to_a_raters_page_and_that_to_their_markings(teaching, run):
    address = url("run_rater", run) + "?id="
    assert f'href="{address}%E4%BD%90%E8%97%A4"' in teaching.get(url("run_raters", run)).text
    marking = Marking.objects.get(rater__code="Hart", examinee__code="Pupil3")
    first = teaching.get(address + "Hart").context["sheet"].surprises[0]
    assert first[:6] == ("Pupil3", "", "Style", "0", "8.5", "−3.3")
    assert [link for _, link in first.links] == [
        url("marking", marking),
        url("marks", run.exam) + "?examinee=Pupil3",
    ]


def test_every_table_that_is_offered_downloads(teaching, run):
    names = [name for name, _ in teaching.get(url("run_raters", run)).context["files"]]
    assert [teaching.get(url("run_file", run, name)).status_code for name in names] == [200] * 5


def test_a_rater_renamed_since_the_run_keeps_a_page_but_gets_no_feedback(teaching, run, hart):
    run.exam.raters.filter(pk=hart.pk).update(code="Heart")
    page = text_of(teaching.get(url("run_rater", run), {"id": "Hart"}))
    assert ("+2.1" in page, "Feedback for this rater" in page) == (True, False)
    assert "has no marks by Heart" in text_of(
        teaching.get(url("rater_feedback", hart), follow=True)
    )
    unknown = teaching.get(url("run_rater", run), {"id": "Heart"}, follow=True)
    assert "This run has no rater “Heart”." in text_of(unknown)


def test_the_review_lists_the_habits_in_words(teaching, run):
    assert "Harder · Changed over time" in text_of(teaching.get(url("review_raters", run.exam)))


def test_feedback_names_no_other_rater_and_no_examinee(teaching, run, hart):
    file = send(teaching, hart, run.pk, "download").getvalue().decode()
    assert not RaterFeedback.objects.exists()
    send(teaching, hart, run.pk, "share", "<b>Well</b> done")
    stored = RaterFeedback.objects.get()
    desk = signed_in(hart.user).get(url("own_feedback", stored))
    assert "<b>Well</b> done" in text_of(desk)
    for page in (file, desk.text):
        assert "It may help to reread what the rubric asks for in Argument and Style." in page
        assert [name for name in (">Kim", " Kim", "佐藤", "Pupil") if name in page] == []


def test_shared_feedback_outlives_its_run_until_it_is_withdrawn(teaching, run, hart):
    send(teaching, hart, run.pk, "share")
    discard_run(run)
    stored, rater = RaterFeedback.objects.get(), signed_in(hart.user)
    assert url("own_feedback", stored) in rater.get(url("desk")).text
    assert "+2.1 likely +1.6 to +2.6" in text_of(rater.get(url("own_feedback", stored)))
    colleague = signed_in(member(hart.exam.course, "kim", Role.RATER))
    assert colleague.get(url("own_feedback", stored)).status_code == 404
    teaching.post(url("withdraw_feedback", stored))
    assert rater.get(url("own_feedback", stored)).status_code == 404
    assert [describe(each) for each in AuditEntry.objects.all()[:2]] == [
        f"Withdrew the feedback on “{hart.exam}” that was shared with Hart",
        f"Shared feedback from run {run.number} of “{hart.exam}” with Hart",
    ]


def test_sharing_again_replaces_the_feedback_and_a_preview_does_not(teaching, run, hart):
    for action, note in (("share", "One"), ("share", "Two"), ("preview", "Three")):
        answer = send(teaching, hart, run.pk, action, note)
    assert "From your instructor Three" in text_of(answer)
    assert RaterFeedback.objects.get().note == "Two"


def test_feedback_from_a_run_that_was_not_previewed_waits_and_keeps_the_note(teaching, run, hart):
    answer = send(teaching, hart, run.pk + 1, "share", "A long note")
    assert "The exam has been scored again." in text_of(answer)
    assert answer.context["form"]["note"].value() == "A long note"
    assert not RaterFeedback.objects.exists()


def test_feedback_is_refused_without_an_account_or_a_settled_fit(run, exam, hart, instructor):
    with pytest.raises(InputError, match="Kim has no account"):
        share_feedback(run, exam.raters.get(code="Kim"), "", instructor)
    with pytest.raises(InputError, match="at most 5000 characters"):
        share_feedback(run, hart, "x" * 5001, instructor)
    unsettled = factories.finished_run(exam, instructor, made_up.unconverged())
    with pytest.raises(InputError, match="no results to give feedback from"):
        share_feedback(unsettled, hart, "", instructor)


def test_feedback_from_another_version_asks_to_be_shared_again(run, hart, instructor, monkeypatch):
    stored = share_feedback(run, hart, "", instructor)
    monkeypatch.setattr(archive, "FORMAT_VERSION", 0)
    assert "share it again" in text_of(signed_in(hart.user).get(url("own_feedback", stored)))


def test_a_release_warns_of_a_rater_who_is_set_aside(teaching, course, instructor):
    rows = "Ann,Hart,7,8\nAnn,Kim,1,2\nAnn,佐藤,8,7\nBo,Kim,2,2\nCy,Hart,4,5\nCy,佐藤,5,4\n"
    exam = factories.imported(course, instructor, HEADER + rows)
    factories.finished_run(
        exam, instructor, replace(with_one_set_aside(), rubric=exam_rubric(exam))
    )
    assert "The marks of Kim were set aside. They count in" in text_of(
        teaching.get(url("release", exam))
    )
    set_rule(exam, Rule(score=RAW), instructor, "")
    assert "in which they count in full." in text_of(teaching.get(url("release", exam)))


def test_an_unexpected_mark_leads_to_its_script_if_one_was_handed_in(teaching, run, exam):
    script = handed_in(exam, "Pupil7")
    rows = teaching.get(url("run_rater", run), {"id": "Hart"}).context["sheet"].surprises
    assert [dict(row.links).get("Script") for row in rows] == [None, url("script", script)]
