import pytest

from tests.assessment.formats.support import marks, question, read, refusal, workbook

EXPECTED = ["007 Ann c1 1", "007 Ann c2 2.5", "007 Bob c1 3", "08 Bob c1 0", "08 Bob c2 4"]
LAYOUTS = {
    "long": "examinee,rater,criterion,score\n007,Ann,c1,1\n007,Ann,c2,2.5\n007,Bob,c1,3\n"
    "08,Bob,c1,0\n08,Bob,c2,4",
    "criteria-as-columns": "examinee,rater,c1,c2\n007,Ann,1,2.5\n007,Bob,3,\n08,Bob,0,4",
    "raters-as-columns": "examinee,criterion,Ann,Bob\n007,c1,1,3\n007,c2,2.5,\n08,c1,,0\n08,c2,,4",
    "examinees-as-columns": "criterion,rater,007,08\nc1,Ann,1,\nc2,Ann,2.5,\nc1,Bob,3,0\nc2,Bob,,4",
}
SAVED_AS = {
    "plain": lambda text: text,
    "tabs": lambda text: text.replace(",", "\t"),
    "semicolons and decimal commas": lambda text: text.replace(",", ";").replace(".", ","),
    "title and details": lambda text: f"Essays, spring\nRater:,Ann\nTask,Essay\n\n{text}",
    "empty rows": lambda text: text.replace("\n", "\r\n,,,\r\n"),
    "empty columns": lambda text: "," + text.replace("\n", ",\n,"),
    "spaces": lambda text: text.replace(",", " , "),
    "pasted twice": lambda text: f"{text}\n{text}",
    "footnote": lambda text: f"{text}\n\n* marked in May",
    "reversed": lambda text: "\n".join(text.split("\n")[:1] + text.split("\n")[:0:-1]),
    "xlsx": lambda text: workbook({"Marks": [row.split(",") for row in text.split("\n")]}),
}


@pytest.mark.parametrize("saved", SAVED_AS)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_marks_however_it_is_saved(layout, saved):
    source = SAVED_AS[saved](LAYOUTS[layout])
    assert marks(source) == EXPECTED
    assert read(source).layout == layout


@pytest.mark.parametrize(
    "header",
    [
        "Student ID,Marker,Rubric item,Points (max 4)",
        "CANDIDATE_NO,Judge,Trait,Rating",
        "受験番号,評価者,評価項目,得点",
        "学生ＩＤ,採点者名,観点,点数（４点満点）",
        "Ｓｔｕｄｅｎｔ,ＲＡＴＥＲ,ｃｒｉｔｅｒｉｏｎ,ｽｺｱ",
    ],
)
def test_usual_headings_are_recognised(header):
    assert marks(f"{header}\n01,Ann,c1,3") == ["01 Ann c1 3"]


def test_task_and_time_tell_marks_apart():
    text = "examinee,rater,task,time,score\ne,r,A,1,1\ne,r,A,2,2\ne,r,B,1,3"
    assert marks(text) == ["e r A score 1 1", "e r A score 2 2", "e r B score 1 3"]


def test_columns_that_may_be_raters_or_criteria_are_asked_about():
    text = "student,Rose,Grace\ns1,1,2"
    assert question(text) == ("layout", ["raters-as-columns", "criteria-as-columns"])
    assert marks(text, layout="raters-as-columns") == ["s1 Grace score 2", "s1 Rose score 1"]
    assert marks(text, layout="criteria-as-columns") == ["s1 marks Grace 2", "s1 marks Rose 1"]


def test_a_rubric_or_numbered_raters_settle_the_layout():
    assert (
        read("student,Rose,Grace\ns,1,2", rubric="item,max\nRose,3\nGrace,3").counts["raters"] == 1
    )
    assert marks("student,Marker 1,採点者2\ns,1,2") == ["s Marker 1 score 1", "s 採点者2 score 2"]


def test_unknown_headings_are_asked_about_in_turn():
    text = "Élève,Prof,Note sur 20\ns1,Ann,12\ns1,Bob,14"
    assert question(text) == ("roles", ["Élève=examinee", "Prof=examinee", "Note sur 20=examinee"])
    assert question(text, roles={"Élève": "examinee"})[1][0] == "Prof=rater"
    roles = {"élève": "examinee", "Prof": "rater"}
    assert marks(text, roles=roles) == ["s1 Ann Note sur 20 12", "s1 Bob Note sur 20 14"]


def test_a_role_for_a_heading_that_is_not_there_is_refused():
    assert refusal(LAYOUTS["long"], roles={"Ratr": "rater"}) == (
        "A role was chosen for “Ratr”, but no column has that heading."
    )


def test_headings_split_over_two_rows_and_merged_ids_are_read():
    rows = [["Student", "Rater", "Criteria"], [None, None, "c1", "c2"], ["s", "Ann", 1, 2]]
    book = workbook({"S": [*rows, [None, "Bob", 3, 4]]}, merge=["A1:A2", "B1:B2", "C1:D1", "A3:A4"])
    expected = ["s Ann c1 1", "s Ann c2 2", "s Bob c1 3", "s Bob c2 4"]
    assert marks(book) == expected
    assert marks("Student,Rater,Criteria,\n,,c1,c2\ns,Ann,1,2\ns,Bob,3,4") == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "marks.csv is empty."),
        ("examinee,rater,score", "no rows below"),
        ("e1,r1,3\ne2,r1,4", "has no headings"),
        ("examinee,rater,score\ne1,r1,absent", "has no marks"),
        ("examinee,rater,score\ne1,r1,1,5\ne2,r1,2", "row 2: “5” is in column D, which has no"),
        (",Ann,,Bob,\nstudent,c1,c2,c1,c2\ns,1,2,3,5", "more than one column headed “c1”, “c2”"),
        ("student,rater1,score1,rater2,score2\ns,11,2,12,3", "a column of raters beside each"),
        ("student,rater,c1,rater,c2\ns,a,1,b,2", "several columns headed “rater”"),
    ],
)
def test_a_table_that_cannot_be_read_is_refused_with_the_cause(text, cause):
    assert cause in refusal(text)


def test_the_preview_shows_roles_reasons_and_rows():
    reading = read("Title\nID,Name,Rater,c1,Total,\n007,Al,Ann,2,2,")
    (shown,) = reading.previews
    assert [(each.heading, each.role, each.reason) for each in shown.columns] == [
        ("ID", "examinee", ""),
        ("Name", "ignored", "another column names the examinee"),
        ("Rater", "rater", ""),
        ("c1", "marks", ""),
        ("Total", "ignored", "a total or an average"),
    ]
    assert shown.first_rows == (("007", "Al", "Ann", "2", "2"),)
    assert reading.counts == {"marks": 1, "examinees": 1, "raters": 1, "criteria": 1, "tasks": 1}
