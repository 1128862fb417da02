"""When a rater may see and mark a script, and when its examinee may still change it."""

import re
from datetime import timedelta

import pytest
from django.utils import timezone

from assessment.grading import Rule
from assessment.models import Draft, Exam, Marking, Script, ScriptFile
from assessment.services.assignments import assign
from assessment.services.batches import create_batch, import_batch
from assessment.services.collecting import upload_for
from assessment.services.conflicts import set_conflicts
from assessment.services.dealing import Choice, deal_scripts, plan_deal
from assessment.services.exclusions import exclude_marking, exclude_rater
from assessment.services.grading import set_rule
from assessment.services.marking import pass_on
from assessment.services.peers import tasks_hidden_from
from assessment.services.people import make_peers_raters, set_times
from assessment.services.scripts import scripts_to_mark
from assessment.services.sitting import save_text, take_back
from evenmark.errors import InputError
from scoring.services.reviewing import hand_back
from tests.exams import assigned, handed_in, open_exam
from tests.factories import text_of, url
from tests.grades import mark, release, submit
from tests.handins import upload, zipped
from tests.marking import revisions, send, state


@pytest.fixture
def exam(course):
    return open_exam(course, students=3)


@pytest.fixture
def peers(course, instructor):
    """S1 and S2 have handed in, and S3 has not."""
    exam = open_exam(course, students=3, raters=0)
    make_peers_raters(exam, instructor)
    handed_in(exam, "S1", "A classmate’s answer")
    handed_in(exam, "S2")
    return exam


def extend(exam, code, instructor):
    tomorrow = timezone.now() + timedelta(days=1)
    set_times(exam, exam.examinees.filter(code=code), None, tomorrow, instructor)


def test_a_peer_who_is_still_answering_is_dealt_nothing(peers, instructor):
    assert plan_deal(peers, Choice(2)).obstacles[-1].endswith("run out of time: Student 3 (S3).")
    deal_scripts(peers, Choice(2), instructor, in_part=True)
    assert [each.assignments.count() for each in peers.raters.order_by("code")] == [1, 1, 0]
    with pytest.raises(InputError, match="yet to hand in their own"):
        assign(handed_in(peers, "S1"), peers.raters.get(code="S3"), "chosen", instructor)


def test_an_extension_after_the_deal_hides_the_scripts_until_they_hand_in(
    client, peers, instructor
):
    Exam.objects.update(closes_at=timezone.now() - timedelta(minutes=5))
    peers.refresh_from_db()
    script, late = handed_in(peers, "S1"), peers.raters.get(code="S3")
    upload_for(script.task, script.examinee, [upload("a.txt", "More")], instructor)
    job = assign(script, late, "chosen", instructor)
    client.force_login(late.user)

    def seen():
        page = client.get(url("mark", job), follow=True)
        file = client.get(url("script_file", script.files.get().key))
        return "classmate’s" in page.text, "Hand in your own" in page.text, file.status_code

    assert seen() == (True, False, 200)
    extend(peers, "S3", instructor)
    assert seen() == (False, True, 404)
    assert client.get(url("mark_next", peers)).url == url("worklist", peers)
    assert "Hand in your own" in send(client, "submit", job, state(job, "1", "1")).json()["error"]
    handed_in(peers, "S3")
    assert seen() == (True, False, 200)


def test_a_peer_who_holds_a_classmates_script_cannot_take_back_their_own(peers):
    reader = assigned(peers, "S1", "S2").rater
    with pytest.raises(InputError, match="Marking has begun"):
        take_back(peers.tasks.get(), reader.peer, reader.user)


@pytest.mark.parametrize(("to_choose", "hidden"), [(1, False), (0, True)])
def test_a_peer_whose_choice_is_used_up_may_mark_the_other_tasks(peers, to_choose, hidden):
    peers.tasks.update(optional=True)
    rubric = peers.rubrics.get()
    other = peers.tasks.create(
        name="Other", position=1, rubric=rubric, optional=True, hand_in="text"
    )
    Exam.objects.update(tasks_to_choose=to_choose)
    reader = Exam.objects.get().raters.get(code="S1")
    assert tasks_hidden_from(reader) == ({other.pk} if hidden else set())


def test_a_files_address_and_blind_name_do_not_follow_the_zips_order(client, exam, instructor):
    archive = zipped({f"S{n}.txt": f"Essay {n}".encode() for n in (1, 2, 3)})
    import_batch(create_batch(exam.tasks.get(), [upload("all.zip", archive)]), instructor, None)
    client.force_login(exam.raters.get(code="R1").user)
    keys = []
    for code in ("S1", "S2", "S3"):
        job = assigned(exam, code, "R1")
        keys.append(int(re.search(r"/files/(\d+)/", client.get(url("mark", job)).text)[1]))
        name = client.get(url("script_file", keys[-1]))["Content-Disposition"]
        assert f"{job.script.label}-{str(keys[-1])[-4:]}.txt" in name
    assert max(keys) - min(keys) > 1000
    assert client.get(url("script_file", ScriptFile.objects.first().pk)).status_code == 404


@pytest.mark.parametrize("replace", [True, False])
def test_marks_for_work_that_has_changed_are_refused_and_kept(client, exam, instructor, replace):
    job = assigned(exam, "S1", "R1")
    client.force_login(job.rater.user)
    stamp, form = client.get(url("mark", job)).context["stamp"], state(job, "0", "1")
    files = [upload("right.txt", "The right one")]
    upload_for(job.script.task, job.script.examinee, files, instructor, replace=replace)
    refusal = send(client, "submit", job, form, stamp=stamp).json()
    assert refusal["error"].startswith("The work has just been changed")
    assert (revisions(), Draft.objects.get().state) == ([], form)
    page = client.get(url("mark", job))
    assert "changed after it was given to you" in text_of(page)
    send(client, "submit", job, form, refusal["version"], stamp=page.context["stamp"])
    assert revisions() == [[0, 1]]


def test_a_conflicted_rater_can_neither_revise_nor_be_handed_a_script_back(exam, instructor):
    marked, passed = assigned(exam, "S1", "R1"), assigned(exam, "S2", "R1")
    submit(marked, 1, 1)
    pass_on(passed, "My nephew", instructor)
    set_conflicts(marked.rater, list(exam.examinees.all()), [], instructor)
    with pytest.raises(InputError, match="no longer yours"):
        submit(marked, 4, 4)
    with pytest.raises(InputError, match="conflict of interest"):
        hand_back(passed, "Go on", instructor)
    assert revisions() == [[1, 1]]


@pytest.mark.parametrize("released", [False, True])
def test_an_extension_reopens_a_script_whose_only_marking_is_excluded(exam, instructor, released):
    mark(exam, "S1", "R1", 1, 1)
    task, student = exam.tasks.get(), exam.examinees.get(code="S1")
    if released:
        set_rule(exam, Rule("raw"), instructor, "Agreed")
        release(exam, instructor)
        exclude_marking(Marking.objects.get(), "An unfinished draft", instructor)
    with pytest.raises(InputError, match="Marking has begun"):
        take_back(task, student, student.user)
    if not released:
        exclude_marking(Marking.objects.get(), "An unfinished draft", instructor)
    extend(exam, "S1", instructor)
    take_back(task, student, student.user)
    save_text(task, student, "Finished.", 0)
    assert (Script.objects.get().text, scripts_to_mark(exam).count()) == ("Finished.", 0)
    with pytest.raises(InputError, match="The work has changed"):
        exclude_marking(Marking.objects.get(), "After all", instructor, excluded=False)


def test_a_rater_who_counts_again_does_not_count_for_rewritten_work(exam, instructor):
    mark(exam, "S1", "R1", 1, 1)
    mark(exam, "S2", "R1", 2, 2)
    rater = exam.raters.get(code="R1")
    exclude_rater(rater, "In doubt", instructor)
    Script.objects.filter(examinee__code="S1").update(text="Anew.", saved_at=timezone.now())
    exclude_rater(rater, "Cleared", instructor, excluded=False)
    assert [each.examinee.code for each in Marking.objects.filter(excluded=False)] == ["S2"]
