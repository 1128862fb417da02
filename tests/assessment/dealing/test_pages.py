import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext

from assessment.services.dealing import Choice, deal_scripts
from tests.assessment.dealing.exams import dealt, finish, loads, new_rater, rater, ready_exam, work
from tests.exams import handed_in, open_exam
from tests.factories import text_of, url

CHOICE = {"by_section": 0, "raters_per_script": 1, "percent_with_another": 20, "seed": 3}


@pytest.fixture
def exam(course):
    return ready_exam(course, late=1)


def test_the_page_says_what_to_do_from_no_scripts_to_all_marked(teaching, course):
    exam = open_exam(course, 2, 1)

    def page():
        return text_of(teaching.get(url("progress", exam)))

    assert "No script is ready yet." in page()
    handed_in(exam, "S1")
    assert "1 script is waiting to be dealt. See which Deal the scripts" in page()
    teaching.post(url("deal", exam), CHOICE | {"deal": ""})
    assert "Raters have finished 0 of 1 markings." in page()
    finish(work(exam))
    assert "Every script that is in has been marked." in page()
    handed_in(exam, "S2")
    assert "1 script is waiting to be dealt. See which Deal them in" in page()
    assert "Student 2 (S2) 0 Assign" in text_of(teaching.get(url("waiting_scripts", exam)))
    teaching.post(url("deal_waiting", exam))
    assert "Scripts 2 Markings done 1 Markings left 1" in page()


def test_the_preview_shows_loads_links_and_who_is_left_out_and_deals_nothing(teaching, exam):
    exam.raters.create(code="Newcomer")
    preview = text_of(teaching.post(url("deal", exam), CHOICE))
    assert "Scripts 10 New markings 12 For each rater 4 All raters who mark are linked" in preview
    assert "cannot sign in yet, so they are dealt nothing: Newcomer." in preview
    unshared = teaching.post(url("deal", exam), CHOICE | {"percent_with_another": 0})
    assert "would fall into 3 groups" in text_of(unshared)
    refused = teaching.post(url("deal", exam), CHOICE | {"raters_per_script": 4, "deal": ""})
    assert "Too few raters are left for: S1, S2" in text_of(refused)
    wrong = teaching.post(url("deal", exam), CHOICE | {"percent_with_another": 101, "deal": ""})
    assert "less than or equal to 100" in text_of(wrong)
    assert dealt(exam) == []


def test_the_page_is_sent_again_only_when_something_has_changed(teaching, exam, instructor):
    deal_scripts(exam, Choice(1, 20), instructor)
    seen = {"Progress-Seen": teaching.get(url("progress", exam)).context["stamp"]}
    assert teaching.get(url("progress", exam), headers=seen).status_code == 204
    finish(work(exam)[:1])
    assert "finished 1 of 12" in text_of(teaching.get(url("progress", exam), headers=seen))


def test_a_deal_from_a_file_that_links_nobody_is_mended_with_one_click(teaching, exam):
    rows = "".join(f"S{number},R{1 + (number > 5)}\n" for number in range(1, 12))
    file = SimpleUploadedFile("deal.csv", f"examinee,rater\n{rows}".encode())
    page = text_of(teaching.post(url("deal_by_file", exam), {"file": file}, follow=True))
    assert "Dealt 10 markings. No script is ready for: S11." in page
    assert "Add 5 markings for a sturdy link Add the fewest: 1 marking" in page
    page = text_of(teaching.post(url("link_raters", exam), {"sturdy": ""}, follow=True))
    assert ("cannot be compared" in page, len(dealt(exam))) == (False, 15)


def test_work_is_moved_from_a_raters_page(teaching, exam, instructor):
    deal_scripts(exam, Choice(1, 20), instructor, seed=1)
    teaching.post(url("drop_out", rater(exam, "R1")))
    teaching.post(url("share_out", new_rater(exam, "R4")))
    assert loads(exam) == {"R2": 4, "R3": 4, "R4": 4}
    moving, fresh = work(exam, rater__code="R2")[0], new_rater(exam, "R5")
    page = url("script_raters", moving.script.examinee, moving.script.task)
    refused = teaching.post(page, {"rater": rater(exam, "R1").pk, "instead": moving.pk})
    assert "Rater 1 (R1) is no longer marking this exam." in text_of(refused)
    teaching.post(page, {"rater": fresh.pk, "instead": moving.pk})
    teaching.post(url("take_back", work(exam, rater__code="R3")[0]))
    assert loads(exam) == {"R2": 3, "R3": 3, "R4": 4, "R5": 1}
    assert moving.script.label in text_of(teaching.get(url("rater_scripts", fresh)))
    unready = url("script_raters", exam.examinees.get(code="S11"), moving.script.task)
    assert "no script that is ready" in text_of(teaching.post(unready, {"rater": fresh.pk}))


def test_queries_do_not_grow_with_scripts_or_raters(teaching, course):
    def queries(exam):
        with CaptureQueriesContext(connection) as made:
            teaching.post(url("deal", exam), CHOICE | {"percent_with_another": 0, "deal": ""})
            for name in ("progress", "deal", "waiting_scripts", "dealing_file"):
                assert teaching.get(url(name, exam)).status_code == 200
            teaching.get(url("rater_scripts", rater(exam, "R1")))
            teaching.post(url("drop_out", rater(exam, "R1")))
        return len(made)

    queries(ready_exam(course, 2, 2, name="First, which also schedules the scoring"))
    assert queries(ready_exam(course, 6, 3)) == queries(ready_exam(course, 24, 6, name="Larger"))
