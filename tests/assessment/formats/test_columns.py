import random

import pytest

from tests.assessment.formats.support import marks, question, read, refusal


def criteria(text, **options):
    return [each.name for each in read(text, **options).ratings.rubric.criteria]


def table(heading, extra, rows=40):
    chance = random.Random(1)
    lines = [f"examinee,rater,a,b,c,{heading}"]
    for index in range(rows):
        given = [chance.randint(0, 4) for _ in range(3)]
        lines.append(",".join(map(str, [f"e{index}", "r", *given, extra(index, *given)])))
    return "\n".join(lines)


@pytest.mark.parametrize(
    "heading",
    [
        *(
            "Total",
            "Total (/12)",
            "Avg.",
            "Final grade",
            "Rank",
            "Comments",
            "Name",
            "No.",
            "Class",
        ),
        *("%", "合計点", "平均", "評定", "備考", "氏名", "ＴＯＴＡＬ"),
    ],
)
def test_totals_grades_names_and_comments_are_no_criteria(heading):
    assert criteria(f"student,rater,a,{heading}\ns1,r,1,3\ns2,r,2,1") == ["a"]


@pytest.mark.parametrize(
    "heading", ["Summary", "Overall", "Meaning", "Use of notes", "計画", "Tone"]
)
def test_a_criterion_may_resemble_those_words(heading):
    assert criteria(f"student,rater,A,{heading}\ns1,r,1,3\ns2,r,2,1") == ["A", heading]


@pytest.mark.parametrize(
    "formula",
    [
        lambda _, a, b, c: a + b + c,
        lambda _, a, b, c: a + b,
        lambda _, a, b, c: round((a + b + c) / 3, 1),
        lambda _, a, b, c: 2 * a + b + 0.5 * c,
        lambda _, a, b, c: round((a + b + c) / 0.12, 1),
    ],
)
@pytest.mark.parametrize("heading", ["Gesamt", "Score"])
def test_a_column_worked_out_from_the_others_is_no_criterion(heading, formula):
    assert criteria(table(heading, formula)) == ["a", "b", "c"]


def test_a_sum_with_a_slip_is_asked_about():
    text = table("Gesamt", lambda index, *given: sum(given) + (index == 7))
    assert question(text) == ("roles", ["Gesamt=marks", "Gesamt=ignored"])
    assert criteria(text, roles={"Gesamt": "marks"}) == ["Gesamt", "a", "b", "c"]


def test_criteria_that_always_agree_are_all_kept():
    rows = "".join(f"\ne{mark},r,{mark},{mark},{mark}" for mark in [*range(30), 2.5])
    assert criteria("examinee,rater,a,b,c" + rows.replace("e2.5", "x")) == ["a", "b", "c"]


@pytest.mark.parametrize(
    "cell",
    [lambda at, *_: at + 1, lambda at, *_: 300 + at * 7, lambda at, *_: "ABC"[at % 3]],
)
def test_a_column_unlike_the_marks_is_asked_about(cell):
    assert question(table("Extra", cell)) == ("roles", ["Extra=marks", "Extra=ignored"])


def test_a_criterion_called_task_is_asked_about_unless_the_rubric_has_it():
    text = "student,rater,Task,Grammar\ns1,r,3,4\ns2,r,2,1"
    assert question(text) == ("roles", ["Task=task", "Task=marks", "Task=ignored"])
    assert criteria(text, rubric="criterion,max\nTask,4\nGrammar,4") == ["Task", "Grammar"]


def test_a_lone_total_is_the_mark():
    assert marks("student,rater,Total,Comment\ns,r,71,Good") == ["s r score 71"]


def test_a_score_beside_other_numbers_is_asked_about():
    text = "student,rater,score,pages\ns,r,3,2"
    assert question(text) == ("layout", ["long", "criteria-as-columns"])
    assert marks(text, layout="long") == ["s r score 3"]
    assert marks(text, layout="criteria-as-columns") == ["s r pages 2"]


@pytest.mark.parametrize(
    "footer",
    ["Total,,4,6", "平均,,2,3", ",Average,2,3", "Max,,3,4", ",,4,6", "Points possible,,5,5"],
)
def test_summary_rows_are_left_out_and_named(footer):
    reading = read(f"student,rater,a,b\ns1,r,1,2\ns2,r,3,4\n{footer}")
    assert (reading.ratings.examinees, reading.counts["marks"]) == (("s1", "s2"), 4)
    assert reading.notes == ("marks.csv: left out row 4 (a total, an average or a remark).",)


def test_max_may_be_a_person():
    assert marks("student,rater,a\nAl,Max,1\nMax,Min,4") == ["Al Max a 1", "Max Min a 4"]
    assert marks("student,r1\nAl,1\nMax,4") == ["Al r1 score 1", "Max r1 score 4"]


def test_sd_may_be_a_raters_initials():
    assert marks("student,rater,a\ns,SD,1\ns,JK,2\nSD,,0.7") == ["s JK a 2", "s SD a 1"]
    wide = "student,criterion,JK,SD\ns,a,2,1"
    assert marks(wide) == ["s JK a 2", "s SD a 1"]
    assert marks(wide + ".41") == ["s JK a 2"]


def test_marks_under_a_raters_title_are_not_taken_for_rater_ids():
    assert read("student,Tutor,Teacher\ns,1,2\nt,3,4").ratings.raters == ("Teacher", "Tutor")
    text = "student,Marker,Moderator,Difference\ns,61,62,1\nt,70,68,2"
    assert question(text) == ("roles", ["Marker=rater", "Marker=marks", "Marker=ignored"])
    settled = read(text, roles={"Marker": "marks"}, layout="raters-as-columns")
    assert settled.ratings.raters == ("Marker", "Moderator")
    assert marks("student,rater,c1\ns,1,2\nt,2,4") == ["s 1 c1 2", "t 2 c1 4"]


def test_a_third_marker_who_happens_to_give_the_sum_is_a_rater():
    assert read("student,r1,r2,r3\ns,1,2,3\nt,2,2,\nu,3,4,").counts["raters"] == 3


def test_totals_and_comments_among_a_long_tables_criteria_are_left_out():
    text = "examinee,rater,criterion,score\ne,r,a,1\ne,r,Total,1\ne,r,Comment,Good"
    assert marks(text) == ["e r a 1"]


def test_people_without_an_id_are_told_apart_by_all_that_names_them():
    assert read("First name,Last name,rater,a\nAl,Li,r,1\nAl,Wu,r,2").ratings.examinees == (
        "Li Al",
        "Wu Al",
    )
    assert read("組,出席番号,採点者,内容\nA,1,r,1\nB,1,q,2").ratings.examinees == ("A 1", "B 1")
    assert "If they are different people" in refusal("name,class,rater,a\nAl,A,r,1\nAl,B,q,2")


def test_an_id_that_may_only_count_rows_is_asked_about():
    text = "id,name,rater,a\n1,Al,r,1\n2,Al,q,2"
    assert question(text) == ("roles", ["id=examinee", "name=examinee"])


def test_the_row_numbers_that_r_and_pandas_write_are_left_out():
    assert marks(",student,rater,a\n0,s1,r,3\n1,s2,r,1") == ["s1 r a 3", "s2 r a 1"]
