import io

import openpyxl
import pytest

from assessment.models import Assignment, Marking
from assessment.services.assignments import dealt_at_random
from assessment.services.dealing import Choice, deal_scripts
from assessment.services.imports import carry_out, plan_import
from assessment.services.marking import pass_on
from assessment.services.uploads import create_upload
from evenmark.models import AuditEntry
from evenmark.services.audit import describe
from evenmark.tables import Source
from tests.exams import assigned, handed_in, open_exam
from tests.factories import imported, marks_of, text_of, url
from tests.scoring.review.support import cases, from_file, marked

ROWS = "Ann,Kim,1,1\nAnn,Lee,9,9\nBo,Kim,5,\nCy,Mo,5,5\n"


@pytest.fixture
def uploaded(course, instructor):
    return from_file(course, instructor, ROWS)


@pytest.fixture
def passed(course, instructor):
    assignment = assigned(open_exam(course, students=1, raters=2), "S1", "R1")
    pass_on(assignment, "I know <b>this</b> student.", instructor)
    return assignment


def decide(client, examinee, action, **fields):
    shown = client.get(url("case", examinee)).context
    sent = {"task": shown["task"].pk, "stamp": shown["stamp"], "reason": "Because", **fields}
    return client.post(url("case", examinee), sent | {"action": action})


def ticks(client, exam):
    return [row.tick for row in client.get(url("review", exam)).context["rows"]]


def send_back(client, exam, author, marks):
    """Download the sheet, fill in these examinees' rows, and upload it."""
    book = openpyxl.load_workbook(io.BytesIO(client.get(url("review_sheet", exam)).getvalue()))
    for row in book.active.iter_rows(min_row=2):
        for cell, mark in zip(row[::-1], marks.get(row[0].value, ())[::-1], strict=False):
            cell.value = mark
    book.save(file := io.BytesIO())
    upload = create_upload(
        exam.course, exam, [Source("filled.xlsx", file.getvalue())], None, author
    )
    carry_out(plan_import(upload), author)


def work():
    return list(Assignment.objects.order_by("pk").values_list("rater__code", "state", "origin"))


def test_raters_with_no_account_are_asked_by_a_sheet_that_uploads(teaching, uploaded, instructor):
    teaching.post(url("review", uploaded), {"ticked": ticks(teaching, uploaded), "reason": "Check"})
    assert cases(uploaded) == ["Bo: incomplete…", "Ann: disagreement…"]
    assert describe(AuditEntry.objects.first()) == "Asked Mo to mark Ann in “Essay”: Check"
    send_back(teaching, uploaded, instructor, {"Ann": (5, 5), "Bo": (5, 5)})
    assert marks_of(uploaded)["Ann", "Mo"] == {"Content": 5, "Style": 5}
    assert (cases(uploaded), {each[1] for each in work()}) == (["Ann: disagreement"], {"done"})


def test_half_filled_sheet_of_two_tasks_ends_only_the_waits_that_it_answers(
    teaching, course, instructor
):
    rows = "007,Kim,Essay,1,2,\n007,Kim,Oral,,,3\nBo,Lee,Essay,4,,\n"
    rows += "Bo,Lee,Oral,,,1\nCy,Kim,Essay,3,3,\n"
    exam = imported(course, instructor, "examinee,rater,task,Content,Style,Voice\n" + rows)
    teaching.post(url("review", exam), {"ticked": ticks(teaching, exam), "reason": "Check"})
    send_back(teaching, exam, instructor, {"Cy": (None, None, 2)})
    assert (cases(exam), len(marks_of(exam))) == (["Bo: incomplete…"], 6)
    assert Marking.objects.count() == 6


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"reason": " "}, "Give a reason."),
        ({"ticked": []}, "Tick at least one case."),
        ({"ticked": ["1-zz"]}, "Reload the page"),
        ({"ticked": ["99999-0-1-1"]}, "has no marks to review"),
    ],
)
def test_faulty_request_changes_nothing(teaching, uploaded, change, fault):
    sent = {"ticked": ticks(teaching, uploaded), "reason": "Check"} | change
    assert (fault in text_of(teaching.post(url("review", uploaded), sent)), work()) == (True, [])


def test_second_click_asks_nobody_twice(teaching, uploaded):
    sent = {"ticked": ticks(teaching, uploaded), "reason": "Check"}
    teaching.post(url("review", uploaded), sent)
    assert "has had this script already" in text_of(teaching.post(url("review", uploaded), sent))
    assert len(work()) == 2


def test_another_courses_rater_and_task_are_refused(teaching, uploaded, instructor):
    other = from_file(type(uploaded.course).objects.create(name="Other"), instructor, ROWS)
    ann, mo = uploaded.examinees.get(code="Ann"), uploaded.raters.get(code="Mo")
    for fields in ({"rater": other.raters.get(code="Mo").pk}, {"task": other.tasks.get().pk}):
        page = decide(teaching, ann, "ask", **{"rater": mo.pk} | fields)
        assert ("no longer part of this exam" in text_of(page), work()) == (True, [])


def test_acceptance_holds_until_the_marks_change(teaching, uploaded, instructor):
    ann, seen = uploaded.examinees.get(code="Ann"), ticks(teaching, uploaded)
    decide(teaching, ann, "accept")
    from_file(uploaded.course, instructor, "Di,Mo,5,5\n", exam=uploaded)
    assert cases(uploaded) == ["Bo: incomplete"]
    from_file(uploaded.course, instructor, "Ann,Kim,0,1\n", exam=uploaded, consent=True)
    sent = {"ticked": seen, "reason": "Fine", "accept": ""}
    assert "marks of Ann have just changed" in text_of(teaching.post(url("review", uploaded), sent))
    assert cases(uploaded) == ["Bo: incomplete", "Ann: disagreement"]
    teaching.post(url("review", uploaded), sent | {"ticked": ticks(teaching, uploaded)})
    decide(teaching, ann, "reopen")
    assert cases(uploaded) == ["Ann: disagreement"]


def test_case_shows_the_script_the_note_and_every_comment(teaching, passed):
    marked(passed.rater.exam, "S1", "R2", (3, 1), "Thin <i>evidence</i>.")
    page = text_of(teaching.get(url("case", passed.script.examinee)))
    assert "Rater 1 (R1) wrote: “I know <b>this</b> student.”" in page
    assert "An answer. Markings" in page
    assert "Rater 2 (R2) 3 1 4 Exclude Overall Thin <i>evidence</i>." in page


@pytest.mark.parametrize(
    ("action", "after", "queue"),
    [
        ("back-{pk}", [("R1", "open", "random")], []),
        ("drop-{pk}", [("R1", "withdrawn", "random")], ["S1: incomplete"]),
        ("ask", [("R1", "withdrawn", "random"), ("R2", "open", "extra")], ["S1: incomplete…"]),
        ("myself", [("R1", "withdrawn", "random"), ("ito", "open", "extra")], ["S1: incomplete…"]),
        ("accept", [("R1", "passed_on", "random")], ["S1: passed_on"]),
    ],
)
def test_script_that_was_passed_on(teaching, passed, action, after, queue):
    exam = passed.rater.exam
    rater = exam.raters.get(code="R2").pk
    decide(teaching, passed.script.examinee, action.format(pk=passed.pk), rater=rater)
    assert (work(), cases(exam)) == (after, queue)


def test_instructor_who_marks_one_script_gets_the_form_and_is_dealt_no_others(
    teaching, passed, instructor
):
    exam = passed.rater.exam
    exam.tasks.get().raters.set(exam.raters.all())
    form = decide(teaching, passed.script.examinee, "myself").url
    assert (form, teaching.get(form).status_code) == (url("mark", Assignment.objects.last()), 200)
    assert exam.raters.get(user=instructor).capacity == 0


def test_draft_cannot_be_given_out(teaching, course):
    exam = open_exam(course, students=1)
    ann = exam.examinees.get()
    ann.scripts.create(task=exam.tasks.get(), text="Half an ans")
    page = decide(teaching, ann, "ask", rater=exam.raters.first().pk)
    assert ("has handed in nothing to mark" in text_of(page), work()) == (True, [])


def test_excluded_marking_stops_counting_and_can_count_again(teaching, uploaded):
    marking = Marking.objects.get(rater__code="Lee")
    page = url("exclude_marking", marking)
    teaching.post(page, {"reason": "Marked the wrong essay"})
    assert "done already" in text_of(teaching.post(page, {"reason": "Again"}))
    assert (("Ann", "Lee") in marks_of(uploaded), cases(uploaded)) == (False, ["Bo: incomplete"])
    assert "Ann Lee · Excluded 9 9" in text_of(teaching.get(url("marks", uploaded) + "?excluded"))
    said = "Excluded by ito: Marked the wrong essay"
    assert said in text_of(teaching.get(url("marking", marking)))
    back = teaching.post(page + "?next=//example.org/", {"reason": "It was right", "undo": "True"})
    assert (back.url, ("Ann", "Lee") in marks_of(uploaded)) == (url("marking", marking), True)


def test_excluded_raters_open_and_unmarked_scripts_are_dealt_again(teaching, course, instructor):
    exam = open_exam(course, students=3, raters=2)
    for code in ("S1", "S2"):
        marked(exam, code, "R1", (1, 1))
    marked(exam, "S2", "R2", (1, 1))
    assigned(exam, "S3", "R1")
    rater = exam.raters.get(code="R1")
    page = teaching.post(url("exclude_rater", rater), {"reason": "Careless"}, follow=True)
    assert "Dealt 2 markings." in text_of(page)
    to_mark = Assignment.objects.filter(state="open").values_list(
        "script__examinee__code", "rater__code"
    )
    assert sorted(to_mark) == [("S1", "R2"), ("S3", "R2")]
    assert [key[:2] for key in marks_of(exam)] == [("S2", "R2")]
    teaching.post(url("exclude_rater", rater), {"reason": "My mistake", "undo": "True"})
    assert len(marks_of(exam)) == 3


def test_excluded_rater_of_a_spreadsheet_leaves_their_scripts_in_the_queue(teaching, uploaded):
    teaching.post(url("exclude_rater", uploaded.raters.get(code="Mo")), {"reason": "Careless"})
    assert cases(uploaded) == ["Bo: incomplete", "Cy: incomplete", "Ann: disagreement"]
    assert "Mo 1 Excluded Count again" in text_of(teaching.get(url("review_raters", uploaded)))


def test_another_marking_leaves_a_random_deal_random(teaching, course, instructor):
    exam = open_exam(course, students=4, raters=2)
    for number in range(1, 5):
        handed_in(exam, f"S{number}")
    ann = exam.examinees.get(code="S1")
    deal_scripts(exam, Choice(), instructor, seed=1)
    other = exam.raters.exclude(assignments__script__examinee=ann).get()
    decide(teaching, ann, "ask", rater=other.pk)
    assert (len(work()), dealt_at_random(exam)) == (5, True)
