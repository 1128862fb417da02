import pytest

from assessment.ratings import Criterion, Task
from tests.assessment.formats.support import marks, question, read, refusal

LONG = "examinee,rater,criterion,score\n"
RUBRIC = "criterion,levels,max\nContent,0 1 2,\nStyle,,10"


@pytest.mark.parametrize("cell", ["", "absent", "ABS.", "N/A", "NaN", "-", "—", "欠席", "未提出"])
def test_a_missing_mark_is_no_zero_and_keeps_its_examinee(cell):
    text = f"examinee,rater,a,b\ne1,q,1,{cell}\ne1,r,2,3\ne2,r,{cell},{cell}\ne3,,{cell},"
    assert marks(text) == ["e1 q a 1", "e1 r a 2", "e1 r b 3", "e2 r a missing", "e3 q a missing"]


def test_an_examinees_empty_column_keeps_them_on_the_list():
    assert marks("criterion,rater,e1,e2\na,r,1,") == ["e1 r a 1", "e2 r a missing"]


def test_faults_are_listed_together_with_their_rows():
    text = "Title\n\nexaminee,rater,content,Style (0-10)\ne1,r,good,4\ne2,r,1.5,11\n,r,1,1\ne1,r,,5"
    assert refusal(text, rubric=RUBRIC).split("\n") == [
        "marks.csv, row 4, column “content”: “good” is not a mark. "
        "Write a number, or leave it blank or write “absent”.",
        "marks.csv, row 6: there is a mark but no examinee.",
        "marks.csv, row 5, column “content”: 1.5 is off the scale of “Content”, which is 0, 1, 2.",
        "marks.csv, row 5, column “Style (0-10)”: 11 is off the scale of “Style”, "
        "which is 0 to 10.",
        "marks.csv, row 7, column “Style (0-10)”: “r” gives “e1” 5 for “Style”, but 4 in row 4. "
        "Delete one, or tell them apart in a “time” or “task” column.",
    ]


def test_the_list_of_faults_is_capped():
    lines = refusal(LONG + "".join(f"e{n},r,a,x\n" for n in range(25))).split("\n")
    assert (len(lines), lines[-1]) == (11, "… and 15 more.")


@pytest.mark.parametrize(
    "cell", ["inf", "1e999", "3/4", "80%", "#N/A", "#DIV/0!", "1_0", "3?", "?"]
)
def test_text_that_resembles_a_mark_is_refused(cell):
    assert f"row 3: “{cell}” is not a mark" in refusal(f"{LONG}e,r,a,1\ne,r,b,{cell}")


@pytest.mark.parametrize(
    ("cell", "mark"),
    [("３．５", "3.5"), ("−1", "-1"), ('"2,5"', "2.5"), ("4点", "4"), ("2e0", "2")],
)
def test_numbers_are_read_as_people_type_them(cell, mark):
    assert marks(f"{LONG}e,r,a,{cell}") == [f"e r a {mark}"]


def test_a_comma_that_may_mark_thousands_is_asked_about():
    text = "examinee;rater;score\ne;r;1,250"
    assert question(text) == ("decimal", ["point", "comma"])
    assert marks(text, decimal="point") == ["e r score 1250"]
    assert marks(text + "\nf;r;2,5") == ["e r score 1.25", "f r score 2.5"]


def test_identical_repeats_count_once():
    reading = read(f"{LONG}e,r,a,1\ne,r,A,1.0\ne,r,a,")
    assert reading.ratings.score.tolist() == [1]
    assert reading.notes == ("Identical repeats of a mark count once: 1 left out.",)


def test_ids_stay_text():
    reading = read(f"{LONG}007,r,a,1\n7,r,a,2\n1e3,r,a,3\nNA,r,a,3")
    assert reading.ratings.examinees == ("007", "1e3", "7", "NA")
    assert reading.notes == ("Ids are text, so “007” and “7” are two examinees.",)


def test_width_and_spacing_make_no_new_person():
    ratings = read(f"{LONG}E1,山田 花,a,1\nＥ１,山田花,b,2\nE1,山田　花,c,2").ratings
    assert (ratings.examinees, ratings.raters) == (("E1",), ("山田 花",))


@pytest.mark.parametrize("other", ["ANN", "Ann."])
def test_names_that_nearly_match_are_asked_about(other):
    text = f"{LONG}e,Ann,a,1\nf,Ann,a,1\ng,{other},a,2"
    assert question(text) == ("case", ["same", "different"])
    assert read(text, case="same").ratings.raters == ("Ann",)
    assert read(text, case="different").counts["raters"] == 2


def test_without_a_rubric_each_criterion_spans_its_marks():
    rubric = read(f"{LONG}e,r,b,1\nf,r,b,4\ne,r,a,0.5\nf,r,a,2\ne,r,unused,").ratings.rubric
    assert rubric.criteria == (Criterion("a", 0.5, 2), Criterion("b", 1, 4))


def test_without_a_rubric_a_slip_is_refused_with_its_row_and_a_rubric_settles_it():
    text = LONG + "".join(f"e{n},r,a,{n}\n" for n in (1, 2, 44, 3))
    assert refusal(text) == (
        "marks.csv, row 4: 44 is far from the other marks for “a”. "
        "Correct it or, if it is right, give a rubric that allows it."
    )
    assert read(text, rubric="criterion,max\na,50").counts["marks"] == 4


def test_a_far_mark_that_may_be_honest_is_only_pointed_out():
    (note,) = read(LONG + "".join(f"e{n},r,a,{n}\n" for n in (5, 12, 20, 85))).notes
    assert note.startswith("marks.csv, row 5: 85 is far from the other marks for “a”.")


def test_a_rubric_without_tasks_applies_to_every_task():
    text = "examinee,rater,task,Content,Style\ne,r,B,1,2\ne,r,A,2,3"
    both = ("Content", "Style")
    assert read(text, rubric=RUBRIC).ratings.rubric.tasks == (Task("A", both), Task("B", both))


def test_criteria_that_the_rubric_lacks_are_named():
    assert refusal(f"{LONG}e,r,Style,1\ne,r,Tone,1\ne,r,Pace,1", rubric=RUBRIC) == (
        "marks.csv, row 3: the rubric has no criterion “Pace”, “Tone”. It has “Content”, “Style”."
    )


def test_the_rubric_supplies_a_task_or_criterion_that_can_only_be_one():
    rubric = "task,criterion,max\nEssay,Style,5\nTalk,Pace,5"
    expected = ["e r Essay Style 1", "e r Talk Pace 2"]
    assert marks("examinee,rater,Style,Pace\ne,r,1,2", rubric=rubric) == expected
    assert marks("examinee,rater,task,score\ne,r,essay,1\ne,r,Talk,2", rubric=rubric) == expected
    assert "Add a “task” column" in refusal(f"{LONG}e,r,Pace,1", rubric=rubric + "\nEssay,Pace,5")
    assert refusal("examinee,rater,task,Pace\ne,r,Essay,1", rubric=rubric) == (
        "marks.csv, row 2, column “Pace”: the rubric has no “Pace” in the task “Essay”."
    )
