import pytest

from tests.assessment.formats.support import file, marks, question, read, refusal, workbook

LABELS = """Labels =
1, Students
1-3
*
2, Judges ; the markers
1 = Ann
2 = Bob Li
*
3, Traits
1, Tone
2, Pace
*
"""
EXPECTED = ["1 Ann Pace 4", "1 Ann Tone 3", "2 Bob Li Tone 0"]


def spec(data, settings="", models="?,?,#,R4", labels=LABELS, facets=3):
    head = f"Title = Essays, May\nFacets = {facets}\nModels = {models}\n{settings}\n"
    return file(f"{head}{labels}Data = {data}", "spec.txt")


@pytest.mark.parametrize(
    ("data", "settings"),
    [
        ("\n1,1,1-2,3,4 ; a comment\n2,2,1,0", ""),
        ("\n1 1 1_2 3 4\n2 2 1-2 0 .", ""),
        ("\n1\t1\t1-2a\t3\t4\nR1,2,2,1-2,0,,", ""),
        ("\n1,ann,Tone,3\n1,Ann,Pace,4\n2,Bob Li,1,0", "Delements = LN"),
        ("\n1,1,3,4\n2,2,0,9", "Dvalues = 3, 1-2\nMissing = 9"),
        ("\n1,1,3,4\n2,2,0", "dvalue =\n3, 1-2\n*"),
        ("\n1-2,x,1,1,3,4\n1,x,2,2,0", "Entry = 3,0,1,2"),
    ],
)
def test_the_forms_of_a_data_line_agree(data, settings):
    assert marks(spec(data, settings)) == EXPECTED


def test_data_may_be_in_a_file_that_comes_with_it():
    assert marks(spec("C:\\x\\d.txt"), file("1,1,1-2,3,4\n2,2,1,0", "D.TXT")) == EXPECTED
    book = workbook({"S": [["; who"], [1, 1, "1-2a", 3, 4], [2, 2, 1, 0]]}, "d.xlsx")
    assert marks(book, spec("d.xlsx")) == EXPECTED


def test_missing_models_and_unlisted_elements_leave_marks_out_and_say_so():
    reading = read(spec("\n1,1,1-2,3,4\n9,1,1,2", models="\n?,?,2,M\n?,?,?,R4\n*"))
    assert reading.ratings.score.tolist() == [3]
    assert reading.notes == (
        "spec.txt: left out “9” of “Students” (not in Labels=).",
        "spec.txt: Models= leaves out 1 of the marks.",
    )


def test_an_entry_order_that_the_data_contradict_gives_way_to_that_of_the_labels():
    source = spec("\n3,1,2,4", "Entered = 2,1,1")
    assert marks(source) == ["3 Ann Pace 4"]
    assert "Entered= does not fit the data" in read(source).notes[0]


def test_a_named_scale_gives_the_highest_mark():
    scale = "Rating scale = Merit, R5\n1 = poor\n5 = good\n*"
    assert marks(spec("\n1,1,1,5", scale, "?B,?B,?,Merit")) == ["1 Ann Tone 5"]


def test_elements_that_share_a_label_stay_apart():
    labels = LABELS.replace("1-3", "1-3, pupil")
    assert read(spec("\n1-2,1,1,3,4", labels=labels)).ratings.examinees == (
        "pupil (1)",
        "pupil (2)",
    )


def test_a_facet_may_come_from_anothers_label_or_group():
    labels = LABELS.replace("1-3", "1, F01,, 2") + "4, Task\n1 = F\n2 = M\n*\n"
    for dvalue, task in (("4, 1, 1, 1", "F"), ("4, 1, $Group", "M")):
        source = spec("\n1,1,1,3", f"Dvalues = {dvalue}", "?,?,?,?,R4", labels, 4)
        assert marks(source) == [f"F01 Ann {task} Tone 3"]


def test_a_facet_of_unknown_kind_is_asked_about():
    labels = LABELS.replace("Judges", "Seniors")
    assert question(spec("\n1,1,1,3", labels=labels))[1][0] == "Seniors=rater"
    assert marks(spec("\n1,1,1,3", labels=labels), roles={"Seniors": "rater"}) == ["1 Ann Tone 3"]
    assert marks(spec("\n1,1,1,3", "Inter-rater = 2", labels=labels)) == ["1 Ann Tone 3"]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (spec("\n1,1,1-2,3,5"), "spec.txt, row 18: “5” is not a mark from 0 to 4."),
        (spec("\n1,1,1,x"), "row 18: “x” is not a mark"),
        (spec("\n1,1,1-2,3,4,1"), "row 18: there are 3 marks, but elements for only 2."),
        (spec("\n1,1"), "row 18: a data line needs 3 elements"),
        (spec("\n1,0,1,2"), "row 18: there is a mark but no rater."),
        (spec("\n1,1,1,2\n1,1,1,3"), "row 19: “Ann” gives “1” 3 for “Tone”, but 2 in row 18."),
        (spec("\nR3 1 1 1 2"), "row 18: A replicated or weighted observation (“R3”) cannot"),
        (spec("\n#3,1,1,1,2", "Replication = #"), "A replicated or weighted"),
        (spec("/etc/data.txt"), "the marks are in “/etc/data.txt”. Supply both files together."),
        (spec("\n1,1,1,1", models="?,-?,?,D"), "A paired comparison"),
        (spec("\n1,1,2,1", "Entered = 1,2,2"), "A facet that is entered twice"),
        (spec("\n1,1,1,1", models="?,?,?,R4,2"), "A weighted model"),
        (spec("\n1,1,1,1", models="?,?,?,D3"), "The scale “D3”"),
        (spec("\n1,1,1,A", "Rating scale = S,R4\n1 = low,,,A\n*"), "recodes the data"),
        (spec("\n1,1,1,1", labels=LABELS.replace("1-3", "1-999999999")), "5,000,000 elements"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_row(source, cause):
    assert cause in refusal(source)
