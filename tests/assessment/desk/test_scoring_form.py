import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from assessment.models import Assignment, Draft, Level, Marking, Revision, Task
from assessment.services.marking import form_stamp, submit_marking
from assessment.services.saved_comments import MOST_SAVED, save_comment, saved_comments
from assessment.services.scales import criteria_of, read_mark
from evenmark.errors import InputError
from evenmark.models import AuditEntry
from evenmark.services.audit import describe
from tests.exams import assigned, open_exam
from tests.factories import text_of, url
from tests.marking import add_criterion, keyed, release, revisions, send, state, withdraw


@pytest.fixture
def exam(course):
    return open_exam(course, students=3)


@pytest.fixture
def task(exam):
    return exam.tasks.get()


@pytest.fixture
def job(exam, client):
    """R1's assignment, with R1 signed in."""
    assignment = assigned(exam, "S1", "R1")
    client.force_login(assignment.rater.user)
    return assignment


def labelled(exam, code, label, **fields):
    assignment = assigned(exam, code, "R1", **fields)
    assignment.script.label = label
    assignment.script.save()
    return assignment


def test_submit_writes_a_marking_and_leads_to_the_next_script(client, exam, job):
    following = assigned(exam, "S2", "R1")
    answer = send(client, "submit", job, state(job, "3", "0", overall=" Well argued. "))
    assert answer.json() == {"version": 1, "next": url("mark", following)}
    revision = Revision.objects.get()
    assert (revisions(), revision.comments) == ([[3, 0]], {"": "Well argued."})
    assert revision.marking.marked_at == revision.created_at
    job.refresh_from_db(), exam.refresh_from_db()
    assert (job.state, exam.marks_version) == ("done", 1)
    assert describe(AuditEntry.objects.first()) == f"Marked script {job.script} of “Essay”"
    last = send(client, "submit", following, state(job, "1", "1"))
    assert last.json()["next"] == url("worklist", exam)


@pytest.mark.parametrize(
    ("typed", "mark"),
    [("3,5", 3.5), ("３．５", 3.5), ("３。５", 3.5), (" 7点 ", 7), (".5", 0.5), ("0", 0), (10, 10)],
)
def test_a_free_mark_is_read_as_people_type_it(task, typed, mark):
    assert read_mark(add_criterion(task, "Ideas", 0, 10, [5, 10], ranged=True), typed) == mark


@pytest.mark.parametrize("typed", ["10.5", "-1", "good", "absent", "-", "nan", "inf", "1e99"])
def test_what_is_no_mark_on_the_scale_is_refused(task, typed):
    with pytest.raises(InputError, match=f"“Ideas” takes a number from 0 to 10, not {typed}"):
        read_mark(add_criterion(task, "Ideas", 0, 10), typed)


def test_a_thousands_comma_is_not_taken_for_a_decimal_one(task):
    with pytest.raises(InputError, match="without a comma"):
        read_mark(add_criterion(task, "Words", 0, 2000), "1,250")


@pytest.mark.parametrize(
    ("style", "error"),
    [
        (None, "“Style” has no mark yet."),
        (" ", "“Style” has no mark yet."),
        ("2.5", "“Style” takes one of 0, 1, 2, 3, 4, not 2.5."),
    ],
)
def test_a_blank_or_impossible_mark_is_never_submitted(client, job, style, error):
    form = state(job, "3", style)
    assert send(client, "submit", job, form).json() == {"version": 1, "error": error}
    assert (Marking.objects.count(), Draft.objects.get().state) == (0, form)


def test_a_submit_that_arrives_twice_counts_once(client, exam, job):
    first, second = (send(client, "submit", job, state(job, "3", "2")).json() for _ in range(2))
    exam.refresh_from_db()
    assert (first, revisions(), exam.marks_version) == (second, [[3, 2]], 1)


def test_a_finished_marking_can_be_revised_until_release(client, exam, job):
    send(client, "submit", job, state(job, "3", "2"))
    send(client, "draft", job, state(job, "4", "2"), 1)
    assert "1 marked script has changes" in text_of(client.get(url("worklist", exam)))
    send(client, "submit", job, state(job, "4", "2"), 2)
    assert "has changes" not in text_of(client.get(url("worklist", exam)))
    release(exam)
    assert "released" in send(client, "submit", job, state(job, "0", "0"), 2).json()["error"]
    assert (revisions(), Marking.objects.count()) == ([[3, 2], [4, 2]], 1)
    assert "data-submit" not in client.get(url("mark", job)).text


def test_a_script_still_open_after_release_is_submitted_once(client, exam, job):
    release(exam)
    for _double_click in range(2):
        assert "next" in send(client, "submit", job, state(job, "3", "2")).json()
    assert "released" in send(client, "submit", job, state(job, "4", "4"), 1).json()["error"]
    assert revisions() == [[3, 2]]


@pytest.mark.parametrize(
    ("change", "error"),
    [
        (withdraw, "no longer yours"),
        (lambda job: job.rater.exam.raters.update(excluded=True), "no longer yours"),
        (lambda job: Level.objects.update(descriptor="New words"), "rubric has just been changed"),
    ],
)
def test_a_refused_submit_keeps_its_input(client, task, job, change, error):
    stamp, form = (
        form_stamp(job.script, criteria_of(task)),
        state(job, "3", "2", overall="Hours of work"),
    )
    change(job)
    assert error in send(client, "submit", job, form, stamp=stamp).json()["error"]
    assert (revisions(), Draft.objects.get().state) == ([], form)
    assert "Hours of work</textarea>" in client.get(url("mark", job)).text


def test_a_withdrawn_script_is_no_longer_shown(client, job):
    assert "An answer." in client.get(url("mark", job)).text
    withdraw(job)
    assert "An answer." not in client.get(url("mark", job)).text


def test_input_for_a_removed_criterion_is_shown_but_not_submitted(client, task, job):
    form = {"marks": keyed(task, "3", "2"), "comments": keyed(task, None, "Long sentences")}
    send(client, "draft", job, form)
    task.criteria.get(name="Style").delete()
    assert "this input of yours: 2 Long sentences" in text_of(client.get(url("mark", job)))
    send(client, "submit", job, form, 1)
    assert (revisions(), Revision.objects.get().comments) == ([[3]], {})


@pytest.mark.parametrize("action", ["draft", "submit", "skip", "pass"])
def test_a_stale_tab_is_set_aside_and_overwrites_nothing(client, job, action):
    newer, stale = state(job, "3", "2"), state(job, "1", "1", overall="From the old tab")
    send(client, "submit", job, newer)
    answer = send(client, action, job, stale, tab="two", note="Why")
    assert (answer.status_code, answer.json()) == (409, {"version": 1, "state": newer})
    draft = Draft.objects.get()
    assert (revisions(), draft.state, draft.set_aside) == ([[3, 2]], newer, {"two": stale})
    client.post(url("mark_chosen", job), {"tab": "two"})
    assert Draft.objects.get().set_aside == {}


def test_marks_that_came_another_way_make_a_draft_stale(client, task, job, instructor):
    send(client, "draft", job, state(job, "1"))
    submit_marking(job, keyed(task, 4, 4), {}, instructor)
    answer = send(client, "submit", job, state(job, "1", "1"), 1)
    assert (answer.status_code, answer.json()["state"]) == (409, state(job, "4", "4"))
    assert Draft.objects.get().set_aside == {"draft1": state(job, "1"), "one": state(job, "1", "1")}


@pytest.mark.parametrize(
    "body",
    [
        "{",
        "[]",
        "[" * 100_000,
        {"version": "1", "state": {"marks": {}, "comments": {}}},
        {"version": 0, "state": {"marks": {"1": 3}, "comments": {}}},
        {"version": 0, "state": {"marks": {}}},
        {"version": 0, "state": {"marks": {}, "comments": {"": "x" * 200_001}}},
    ],
    ids=range(7),
)
def test_a_malformed_draft_is_refused(client, job, body):
    answer = client.post(url("mark_draft", job), body, content_type="application/json")
    assert (answer.status_code, Draft.objects.count()) == (422, 0)


def test_comments_stay_text_that_any_database_takes(client, job):
    send(client, "submit", job, state(job, "1", "1", overall="</textarea><b>\0\ud800"))
    assert Revision.objects.get().comments == {"": "</textarea><b>?"}
    assert "</textarea><b>" not in client.get(url("mark", job)).text


def test_a_skipped_script_comes_round_again_last(client, exam, job):
    job.delete()
    third, first, second = (
        labelled(exam, *pair) for pair in zip(["S1", "S2", "S3"], "CAB", strict=True)
    )
    assert client.get(url("mark_next", exam)).url == url("mark", first)
    for skipped, following in ((first, second), (second, third), (third, first)):
        assert send(client, "skip", skipped, state(first)).json()["next"] == url("mark", following)


def test_passing_on_needs_a_note_and_closes_the_form(client, job):
    assert "why" in send(client, "pass", job, state(job, "3"), note=" ").json()["error"]
    assert "next" in send(client, "pass", job, state(job, "3"), note="I know them").json()
    job.refresh_from_db()
    assert (job.state, job.note) == ("passed_on", "I know them")
    assert "passed this" in send(client, "submit", job, state(job, "3", "3"), 1).json()["error"]
    assert revisions() == []
    Assignment.objects.update(state="open")
    assert "back for you to mark. You wrote: I know them" in text_of(client.get(url("mark", job)))


def test_nothing_tells_whose_script_it_is_or_why_it_was_dealt(client, exam, task, job):
    exam.examinees.filter(code="S1").update(code="Z-9041", name="Nadia Okoro", section="Owls")
    other = job.script.assignments.create(rater=exam.raters.get(code="R2"), origin="random")
    submit_marking(other, keyed(task, 4, 4), {"": "Colleague’s view"}, other.rater.user)
    addresses = [url("mark", job), url("worklist", exam), url("desk")]

    def seen():
        pages = [client.get(address).text for address in addresses]
        return [[line for line in page.split("\n") if "csrf" not in line] for page in pages]

    plain = seen()
    for secret in ("Z-9041", "Nadia", "Owls", "student1", "Colleague", "Rater 2", "checked data-m"):
        assert secret not in str(plain)
    for origin in ("appeal", "extra", "link"):
        Assignment.objects.filter(pk=job.pk).update(origin=origin)
        assert seen() == plain
    for wanted in ("Z-9041", "Nadia"):
        assert "Nothing on your list" in client.get(url("worklist", exam), {"q": wanted}).text


@pytest.mark.parametrize(("blind", "title"), [(True, "S1"), (False, "Student 1 (S1)")])
def test_a_live_candidate_is_found_by_their_code(client, exam, job, blind, title):
    Task.objects.update(hand_in=Task.HandIn.LIVE)
    exam.blind = blind
    exam.save()
    assigned(exam, "S2", "R1")
    page = client.get(url("worklist", exam), {"q": "ｓ１"}, follow=True)
    assert f"<h1>{title}</h1>" in page.text
    assert ("Student 1" in page.text) is not blind
    by_name = client.get(url("worklist", exam), {"q": "Student"})
    assert len(by_name.context["rows"]) == (0 if blind else 2)
    assert send(client, "submit", job, state(job, "1", "1")).json()["next"] == url("worklist", exam)


def test_only_its_rater_reaches_an_assignment(client, exam, job, instructor):
    comment = save_comment(job.rater, None, "Mine")
    for account in (exam.raters.get(code="R2").user, job.script.examinee.user, instructor):
        client.force_login(account)
        answers = [
            client.get(url("mark", job)),
            *(send(client, action, job, state(job, "1", "1")) for action in ("draft", "submit")),
            client.post(url("mark_chosen", job)),
            client.post(url("comment_save", job), {"text": "Theirs"}),
            client.post(url("comment_remove", comment)),
        ]
        assert {answer.status_code for answer in answers} == {404}


def test_saved_comments_are_offered_by_criterion_most_used_first(client, task, job):
    content = str(task.criteria.first().pk)
    for key, text in ((content, "Rare"), (content, "Often"), (content, " Often "), ("", "Bye")):
        kept = client.post(url("comment_save", job), {"criterion": key, "text": text}).json()
    for mark in (1, 2):
        submit_marking(job, keyed(task, mark, 1), {content: "So: Often. Bye"}, job.rater.user)
    client.post(kept["remove"])
    offered = saved_comments(job.rater)
    assert {key: [(each.text, each.uses) for each in offered[key]] for key in offered} == {
        content: [("Often", 1), ("Rare", 0)]
    }


def test_saved_comments_have_limits(client, job):
    for number in range(MOST_SAVED):
        save_comment(job.rater, None, str(number))
    for text, error in ((" ", "first"), ("x" * 2001, "2000 characters"), ("More", "Remove one")):
        assert error in client.post(url("comment_save", job), {"text": text}).json()["error"]


def test_the_desk_says_what_is_left(client, exam, job):
    assigned(exam, "S2", "R1"), withdraw(assigned(exam, "S3", "R1"))
    send(client, "submit", job, state(job, "1", "1"))
    assert "Essay 1 of 2 left to mark. Continue marking" in text_of(client.get(url("desk")))


def test_queries_do_not_grow_with_scripts_or_criteria(client, exam, task, job):
    def queries(number):
        exam.examinees.create(code=f"X{number}")
        assignment = assigned(exam, f"X{number}", "R1")
        form = state(assignment, *["1"] * task.criteria.count(), overall="Fine")
        with CaptureQueriesContext(connection) as captured:
            client.get(send(client, "submit", assignment, form).json()["next"])
            client.get(url("worklist", exam)), client.get(url("desk"))
        return len(captured)

    queries(0)
    few = queries(1)
    for number in range(2, 12):
        exam.examinees.create(code=f"Y{number}")
        assigned(exam, f"Y{number}", "R1")
        add_criterion(task, f"More {number}", 0, 2, [0, 1, 2])
    assert queries(2) == few
