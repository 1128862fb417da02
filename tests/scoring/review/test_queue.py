from datetime import timedelta
from decimal import Decimal

import pytest
from django.utils import timezone

from assessment.grading import BANDS, DOWN, MODEL, PASS_MARK, PLACES, RAW, Band, Rule
from assessment.services.grading import set_rule
from assessment.services.marking import pass_on
from assessment.services.people import set_state
from assessment.services.set_grades import set_grade
from scoring.services.next_rater import Adviser, best_next_rater
from scoring.services.releasing import preview_release, release_grades
from scoring.services.review import Queue
from tests import factories
from tests.exams import assigned, handed_in, open_exam
from tests.factories import text_of, url
from tests.scoring.review.support import cases, fitted, from_file, marked

PASS = {"kind": PASS_MARK, "pass_mark": Decimal(10), "direction": DOWN}


@pytest.fixture
def scored(course, instructor):
    exam = from_file(course, instructor, "A,Kim,5,5\nB,Kim,3,3\nC,Kim,7,7\nD,Kim,9,9\n")
    scores = {"A": (10, 13, 15), "B": (6, 9, 7), "C": (14, 13.5, 11), "D": (18, 10.25, 19)}
    fitted(exam, instructor, scores)
    return exam


def test_most_urgent_come_first_and_those_that_wait_come_last(course, instructor):
    exam = open_exam(course, students=6, raters=3)
    for code, low, high in (("S1", 0, 3), ("S2", 4, 0), ("S3", 0, 4)):
        marked(exam, code, "R1", (low, low))
        marked(exam, code, "R2" if code != "S3" else "R3", (high, high))
    assigned(exam, "S3", "R2")
    handed_in(exam, "S4")
    pass_on(assigned(exam, "S5", "R1"), "It is blank.", instructor)
    assigned(exam, "S6", "R1")
    assert cases(exam) == [
        "S5: passed_on",
        "S4: incomplete",
        "S2: disagreement",
        "S1: disagreement",
        "S3: disagreement…",
    ]


def test_nobody_is_incomplete_before_marking_begins_or_while_they_write(course, instructor):
    exam = open_exam(course, students=3)
    handed_in(exam, "S1")
    assert cases(exam) == []
    marked(exam, "S1", "R1", (2, 2))
    assert cases(exam) == []
    exam.closes_at = timezone.now() - timedelta(minutes=5)
    exam.save()
    set_state(exam.examinees.get(code="S3"), "absent", instructor)
    assert cases(exam) == ["S2: incomplete"]
    assert Queue(exam).cases[0].leading.task is None


def test_only_the_chosen_optional_tasks_are_missed(course, instructor):
    rows = "examinee,rater,task,Content,Style\nA,Kim,X,1,2\nB,Kim,Y,3,\nC,Kim,X,1,2\nC,Kim,Y,2,1\n"
    exam = factories.imported(course, instructor, rows)
    exam.tasks.update(optional=True)
    assert cases(exam) == ["B: incomplete"]
    exam.tasks_to_choose = 1
    assert cases(exam) == ["B: incomplete", "C: incomplete"]


@pytest.mark.parametrize(
    ("rule", "near"),
    [
        (Rule(**PASS), "DB"),
        (Rule(**PASS, score=RAW), "A"),
        (Rule(**PASS, score=MODEL), "C"),
        (Rule(**PASS | {"pass_mark": Decimal(70)}, percent=True), "CA"),
        (Rule(kind=PLACES, places=1), "CA"),
        (Rule(kind=PLACES, places=4), ""),
        (Rule(), ""),
    ],
)
def test_interval_lies_about_the_score_that_counts(scored, instructor, rule, near):
    set_rule(scored, rule, instructor)
    assert cases(scored) == [f"{code}: borderline" for code in near]


def test_page_names_the_score_and_a_set_grade_settles_the_case(scored, instructor, teaching):
    set_rule(scored, Rule(**PASS, percent=False), instructor)
    said = "B Too close to call Adjusted score 9, which could well be 7.5 to 10.5. A pass takes 10 "
    assert said in text_of(teaching.get(url("review", scored)))
    set_grade(scored.examinees.get(code="B"), Decimal(10), "Read it myself", instructor)
    assert cases(scored) == ["D: borderline"]


def test_after_release_the_released_rule_and_scores_are_what_count(scored, instructor):
    set_rule(scored, Rule(**PASS, score=RAW), instructor)
    release_grades(scored, preview_release(scored).token, instructor)
    set_rule(scored, Rule(**PASS, score=MODEL), instructor, "For next time")
    fitted(scored, instructor, {"A": (19, 19, 19), "B": (10, 10, 10)})
    assert cases(scored) == ["A: borderline"]


def test_band_edges_are_only_a_filter(scored, instructor, teaching):
    bands = (Band("Merit", Decimal(14)), Band("Pass", Decimal(5)))
    set_rule(scored, Rule(kind=BANDS, bands=bands), instructor)
    page = teaching.get(url("review", scored), {"show": "band"})
    assert [row.examinee.code for row in page.context["rows"]] == ["C", "A"]
    assert "All cases 0 Near a band’s edge 2" in text_of(page)


def test_next_rater_links_groups_is_consistent_and_may_mark_it(course, instructor):
    exam = open_exam(course, students=2, raters=7)
    task = marked(exam, "S1", "R1", (2, 2)).task
    ann = exam.examinees.get(code="S1")
    exam.raters.get(code="R5").conflicts.add(ann)
    exam.raters.filter(code="R6").update(capacity=0)
    exam.raters.filter(code="R7").update(dropped_out=True)
    fit = {"R1": (1, 1, ()), "R2": (0.5, 2, ("inconsistent",)), "R3": (1.3, 1, ())}
    fitted(exam, instructor, {"S1": (4, 4, 4)}, **fit, R4=(1, 2, ()))
    key = (task.pk, ann.pk)
    ranked = Adviser(exam, [key], Queue(exam).result).ranked(key, 10)
    assert [(each.rater.code, each.why.split(", and ")[0]) for each in ranked] == [
        ("R4", "would link raters who cannot be compared yet"),
        ("R3", "marks consistently"),
        ("R2", "marks erratically"),
    ]
    exam.raters.filter(code="R4").update(user=None)
    assert best_next_rater(ann.scripts.get()).code == "R3"


def test_suggestions_are_shared_out_within_capacity(course, instructor, teaching):
    rows = "".join(f"E{number},Kim,5,\n" for number in range(5)) + "Z,Lee,5,5\nZ,Mo,5,5\n"
    exam = from_file(course, instructor, rows)
    exam.raters.filter(code="Lee").update(capacity=2)
    exam.raters.filter(code="Mo").update(capacity=4)
    rows = teaching.get(url("review", exam)).context["rows"]
    raters = [row.suggestion and row.suggestion.rater.code for row in rows]
    assert raters == ["Lee", "Mo", "Mo", "Mo", None]


def test_queries_do_not_grow_with_the_cases(
    course, instructor, teaching, django_assert_num_queries, django_assert_max_num_queries
):
    def rows(numbers):
        return "".join(f"E{n},K{n},1,\nE{n},L{n},9,\n" for n in numbers)

    exam = from_file(course, instructor, rows(range(2)) + "Z,Kim,5,5\n")
    with django_assert_max_num_queries(60) as few:
        teaching.get(url("review", exam))
    count = len(few)
    from_file(course, instructor, rows(range(2, 60)), exam=exam)
    with django_assert_num_queries(count):
        page = teaching.get(url("review", exam))
    assert (len(page.context["rows"]), page.context["page"].paginator.count) == (50, 60)
