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


@pytest.mark.parametrize("cell", ["3/5", "60%", "3 pts", "3 - Good", "4 (Excellent)", "Very good"])
def test_marks_written_as_text_are_never_left_out_as_remarks(cell):
    text = f"student,rater,a,b\ns,r,{cell},2"
    assert question(text) == ("roles", ["a=marks", "a=ignored"])
    assert question(f"student,rater,a\ns,r,{cell}")[1] == ["a=marks", "a=ignored"]
    assert f"row 2, column “a”: “{cell}” is not a mark" in refusal(text, roles={"a": "marks"})


@pytest.mark.parametrize(
    "cells", [("2026-05-03", "2026-05-04"), ("5-Mar", "5-Apr"), ("3月5日", "5月5日")]
)
def test_fractions_that_excel_made_into_dates_are_asked_about(cells):
    text = "student,rater,a,b\ns1,r,{},2\ns2,r,{},3"
    assert question(text.format(*cells)) == ("roles", ["a=marks", "a=ignored"])
    assert criteria(text.format("2026-05-13", "2026-05-14")) == ["b"]


@pytest.mark.parametrize("heading", ["Days late", "Late penalty", "Attempt", "Moderated mark"])
def test_a_courses_bookkeeping_is_no_criterion(heading):
    assert criteria(f"student,rater,a,{heading}\ns1,r,1,0\ns2,r,2,1") == ["a"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("id,First marker,First mark,Second marker,Second mark\ns,K,6,L,5", "raters beside each"),
        ("id,Marker,Mark,Second marker,Second mark\ns,K,6,L,5", "raters beside each"),
        ("id,R1 Tone,R1 Pace,R2 Tone,R2 Pace\ns,1,2,3,4", "headed “Tone”, “Pace”"),
        (",Ann,,Bob,\nid,Tone,Pace,Tone,Pace\ns,1,2,3,4", "headed “Tone”, “Pace”"),
    ],
)
def test_raters_side_by_side_are_refused_before_any_question(text, cause):
    assert cause in refusal(text)


def test_a_ditto_mark_repeats_the_cell_above():
    text = "student,rater,a\ns,K,1\n〃,L,2\nt,同上,3"
    assert marks(text) == ["s K a 1", "s L a 2", "t L a 3"]


def test_curly_and_straight_apostrophes_name_one_person():
    assert read("student,rater,a\nO'Neil,K,1\nO’Neil,L,2").ratings.examinees == ("O'Neil",)


def test_ids_that_excel_has_rounded_are_refused():
    cause = refusal("student,rater,a\n2.02401E+11,K,1\n2.02401E+11,L,2")
    assert cause.startswith("marks.csv, row 2: a spreadsheet has rounded the examinee's id")


def test_the_name_on_a_form_that_raters_fill_in_is_offered_as_the_rater():
    text = "ID,Start time,Name,Presenter,a\n1,9:00,Kim,Al,3\n2,9:05,Lee,Al,2"
    assert question(text) == ("roles", ["Name=rater"])
    assert marks(text, roles={"Name": "rater"}) == ["Al Kim a 3", "Al Lee a 2"]
