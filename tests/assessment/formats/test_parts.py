from tests.assessment.formats.support import file, marks, question, read, refusal, workbook

HEADER = ["student", "Tone", "Pace"]
EXPECTED = ["s Ann Pace 2", "s Ann Tone 1", "s Bob Pace 4", "s Bob Tone 3"]


def test_each_file_is_the_rater_that_it_is_named_for():
    ann = file("student,Tone,Pace\ns,1,2", "in/Ann.csv")
    bob = workbook({"Sheet1": [["Pace", "tone", "ID"], [4, 3, "s"]]}, "Bob.xlsx")
    assert marks(ann, bob) == marks(bob, ann) == EXPECTED


def test_files_of_one_name_take_their_folders_names():
    files = file("id,Tone,Pace\ns,1,2", "Ann/m.csv"), file("id,Tone,Pace\ns,3,4", "Bob/m.csv")
    assert marks(*files) == EXPECTED
    assert "several are called “marks”" in refusal("id,Tone\ns,1", "id,Tone\nt,2")


def test_each_sheet_is_a_rater_but_summaries_and_rosters_are_not():
    sheets = {
        "Read me": [["Mark from 1 to 4."]],
        "Class list": [["student", "name"], ["s", "Sam"]],
        "Ann": [HEADER, ["s", 1, 2]],
        "Bob": [HEADER, ["s", 3, 4]],
        "集計": [HEADER, ["s", 2, 3]],
    }
    assert marks(workbook(sheets)) == EXPECTED
    assert read(workbook(sheets)).notes == (
        "marks.xlsx: left out the sheet “Read me”, “Class list”, “集計” (not a table of marks).",
        "No column names the rater, so files or sheets do: “Ann”, “Bob”.",
    )


def test_a_raters_sheet_under_unknown_headings_is_never_dropped():
    book = workbook({"Ann": [HEADER, ["s", 1, 2]], "Bob": [["Who", *HEADER[1:]], ["s", 3, 4]]})
    assert question(book)[1][0] == "Who=examinee"
    assert marks(book, roles={"Who": "examinee"}) == EXPECTED


def test_a_sheet_called_results_is_read_if_no_other_has_marks():
    sheets = {
        "List": [["id", "name"], ["s", "Sam"]],
        "Results": [["id", "rater", "a"], ["s", "r", 1]],
    }
    assert marks(workbook(sheets)) == ["s r a 1"]


def test_a_raters_file_without_marks_is_refused():
    files = file("id,Tone\ns,1", "Ann.csv"), file("id,Tone\ns,", "Bob.csv")
    assert refusal(*files).startswith("Bob.csv has no marks")


def test_a_fault_names_its_own_file_and_sheet():
    book = workbook({"Ann": [HEADER, ["s", 1, 2]], "Bob": [HEADER, ["s", 3, 4], ["t", "x", 1]]})
    assert refusal(book).startswith("marks.xlsx, sheet “Bob”, row 3, column “Tone”: “x” is not")


def test_tables_that_share_examinees_and_raters_are_asked_about():
    header = ["student", "rater", "score"]
    book = workbook({"Essay": [header, ["s", "r", 1]], "Talk": [header, ["s", "r", 2]]})
    assert question(book) == ("sheet", ["Essay", "Talk", "*"])
    assert marks(book, sheet="talk") == ["s r score 2"]
    assert question(book, sheet="*") == ("parts", ["tasks", "criteria", "rows"])
    assert marks(book, parts="tasks") == ["s r Essay score 1", "s r Talk score 2"]
    assert marks(book, parts="criteria") == ["s r Essay 1", "s r Talk 2"]
    assert "has no sheet “Viva”" in refusal(book, sheet="Viva")


def test_pieces_of_one_table_are_joined():
    header = "student,rater,score\n"
    pieces = file(header + "s,r,1", "a.csv"), file(header + "t,r,2", "b.csv")
    assert marks(*pieces) == ["s r score 1", "t r score 2"]


def test_files_named_like_tasks_are_not_taken_for_raters():
    files = file("id,Ann,Bob\ns,1,2", "Task 1.csv"), file("id,Ann,Bob\ns,3,4", "Task 2.csv")
    assert question(*files)[0] == "parts"
    assert marks(*files, parts="tasks", layout="raters-as-columns")[:2] == [
        "s Ann Task 1 score 1",
        "s Ann Task 2 score 3",
    ]


def test_ids_whose_zeros_one_raters_file_lost_are_asked_about():
    files = file("id,Tone\n007,1", "Ann.csv"), file("id,Tone\n7,2", "Bob.csv")
    assert question(*files) == ("case", ["same", "different"])
    assert marks(*files, case="same") == ["007 Ann Tone 1", "007 Bob Tone 2"]
    assert marks(*files, case="different") == ["007 Ann Tone 1", "7 Bob Tone 2"]
    both = file("id,Tone\n007,1\n7,3", "Ann.csv")
    assert marks(both, files[1]) == ["007 Ann Tone 1", "7 Ann Tone 3", "7 Bob Tone 2"]


def test_a_remark_in_one_raters_heading_makes_no_new_criterion():
    bob = file("student,TONE (5),Pace /5\ns,3,4", "Bob.csv")
    assert marks(file("student,Tone,Pace\ns,1,2", "Ann.csv"), bob) == EXPECTED
    parts = file("id,Q (a)\ns,1", "Ann.csv"), file("id,Q (b)\ns,2", "Bob.csv")
    assert marks(*parts) == ["s Ann Q (a) 1", "s Bob Q (b) 2"]


def test_files_that_name_the_examinees_in_different_ways_are_asked_about():
    ann = file("Student ID,Name,Tone,Pace\n41,s,1,2", "Ann.csv")
    bob = file("Name,Tone,Pace\ns,3,4", "Bob.csv")
    assert question(ann, bob) == ("roles", ["Name=examinee", "Name=ignored"])
    assert marks(ann, bob, roles={"Name": "examinee"}) == EXPECTED
