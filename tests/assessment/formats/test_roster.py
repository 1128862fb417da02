import pytest

from assessment.formats import roster
from assessment.formats.roster import read_roster
from evenmark.errors import InputError
from evenmark.tables import Source, Table, xlsx_bytes


def read(text, **options):
    content = text if isinstance(text, bytes) else text.encode()
    return read_roster(Source("list.csv", content), **options)


def people(text, **options):
    return [
        (each.code, each.name, each.email, *each.sections, *["rater"] * each.is_rater)
        for each in read(text, **options).entries
    ]


@pytest.mark.parametrize(
    "text",
    [
        "007\n008\n120\n",
        "007, 008, 120",
        "007 008 120",
        "Student,Q1\n007,3\n008,4\n120,1\n---",
        "００７\r\n００８\r\n\r\n１２０",
        "Candidate number\n007\n008\n120",
        "受験番号\n007\n008\n120",
        "Matrikelnummer\n007\n008\n120",
        "Spring sitting\nNo.\n007\n008\n120\n007",
    ],
)
def test_bare_numbers_keep_their_zeros(text):
    assert people(text) == [("007", "", ""), ("008", "", ""), ("120", "", "")]


def test_rows_pasted_from_a_spreadsheet_need_no_headings():
    assert people("007\tAnn Lee\tann@x.edu\n008\tBo\tbo@x.edu") == [
        ("007", "Ann Lee", "ann@x.edu"),
        ("008", "Bo", "bo@x.edu"),
    ]
    assert people("007\tAnn Lee") == [("007", "Ann Lee", "")]
    assert people("Ann Lee\nBo") == [("Ann Lee", "", ""), ("Bo", "", "")]


def test_moodles_participants_go_by_id_number_or_else_address():
    text = (
        '\ufeff"First name","Last name","ID number","Email address",Groups\n'
        'Ann,Lee,007,ann@x.edu,"Mon, Lab 2"\nBo,Chan,,bo@x.edu,\n'
    )
    assert people(text) == [
        ("007", "Ann Lee", "ann@x.edu", "Mon, Lab 2"),
        ("bo@x.edu", "Bo Chan", "bo@x.edu"),
    ]


def test_canvas_gradebook_loses_its_rows_that_are_nobody():
    text = (
        "Student,ID,SIS User ID,SIS Login ID,Section,Essay (12),Current Score\n"
        ",,,,,Manual Posting,\n    Points Possible,,,,,20.00,(read only)\n"
        '"Lee, Ann",501,007,ann@x.edu,Mon,12,60\n"Chan, Bo",502,,bchan,Tue,,\n'
        '"Student, Test",599,,9f8e7d,Mon and Tue,,\n'
    )
    assert people(text) == [("007", "Lee, Ann", "ann@x.edu", "Mon"), ("502", "Chan, Bo", "", "Tue")]
    assert read(text).notes[-1] == "Left out, as no person: list.csv, rows 2, 3, 6."


def test_canvas_gradebook_with_names_in_two_columns():
    text = "LastName,FirstName,ID,Section\n    Points Possible,,,\nLee,Ann,501,A\nStudent,Test,9,A"
    assert people(text) == [("501", "Ann Lee", "", "A")]


def test_japanese_headings_in_shift_jis():
    text = "名簿\n学籍番号,姓,名,メールアドレス,クラス,役割\n"
    text += "007,山田,花子,h@x.jp,1組,学生\nT1,佐藤,健,,1組,採点者"
    assert people(text.encode("cp932")) == [
        ("007", "山田 花子", "h@x.jp", "1組"),
        ("T1", "佐藤 健", "", "1組", "rater"),
    ]


def test_a_column_that_counts_the_rows_is_no_id():
    assert people("No.,Name\n1,Ann\n2,Bo") == [("Ann", "Ann", ""), ("Bo", "Bo", "")]
    assert people("No.,Name\n14,Ann\n22,Bo") == [("14", "Ann", ""), ("22", "Bo", "")]


def test_headings_or_the_sheets_name_say_who_are_raters():
    assert people("Marker,Section\nKim,Mon") == [("Kim", "", "", "Mon", "rater")]
    assert people("Name,Section,Tutor\nAnn,Mon,Kim") == [("Ann", "Ann", "", "Mon")]
    assert people("Name\nKim", of_raters=True) == [("Kim", "Kim", "", "rater")]
    sheets = [("Students", "ID", "007"), ("Raters", "ID", "T1"), ("Notes", "Remember", "lunch")]
    book = xlsx_bytes(Table(name, [heading], [[cell]]) for name, heading, cell in sheets)
    assert people(book) == [("007", "", ""), ("T1", "", "", "rater")]


def test_a_rater_listed_for_each_section_is_one_rater():
    text = 'Rater,Section,Capacity,Conflicts\nKim,Mon,"1,200",007\nKim,Tue,,008; Wed'
    (kim,) = read(text).entries
    assert (kim.sections, kim.capacity, kim.conflicts) == (
        ("Mon", "Tue"),
        1200,
        ("007", "008; Wed"),
    )


def test_roles_as_an_lms_names_them():
    text = 'ID,Roles\n1,Non-editing teacher\n2,"Student, TA"\n3,Observer\n4,'
    found = [(each.code, each.is_rater, each.is_peer) for each in read(text).entries]
    assert found == [("1", True, False), ("2", False, True), ("4", False, False)]


def test_a_bad_address_is_dropped_and_named():
    reading = read("ID,Email\n1,Ann <ann@x.edu>\n2,ask her\n3,n/a")
    assert [each.email for each in reading.entries] == ["ann@x.edu", "", ""]
    assert reading.notes == ["Read without an e-mail address, which is not valid: list.csv, row 3."]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "lists nobody"),
        ("ID,Name\n", "lists nobody"),
        ("ID,Name\n1,Ann\n1,Bo", "row 3: “1” is “Bo” here, but “Ann” in list.csv, row 2"),
        ("ID,Role\n1,cook", "row 2: the role “cook” is not known"),
        ("Rater,Capacity\nKim,lots", "row 2: the capacity “lots” is not a whole number"),
        ("ID\n2.02401E+11", "rounded the id"),
        ("S1,Ann,student\nS2,Bo,rater", "no headings"),
        ("ID\n" + "x" * 201, "longer than 200 characters"),
    ],
)
def test_a_fault_names_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_too_long_a_list_is_refused(monkeypatch):
    monkeypatch.setattr(roster, "MOST_PEOPLE", 3)
    for text in ("1\n2\n3\n4", "1 2 3 4"):
        with pytest.raises(InputError, match="more than 3"):
            read(text)
