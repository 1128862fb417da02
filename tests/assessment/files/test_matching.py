import io
import zipfile

import pytest

from assessment.files.matching import Person, Roster
from assessment.files.zips import members
from tests.handins import zipped

PEOPLE = [
    ("S1", "Ann Lee", "alee@uni.example"),
    ("S12", "Mary Ann Lee", ""),
    ("S3", "José Núñez", ""),
    ("S4", "山田 太郎", ""),
    ("S5", "Kim Park", ""),
    ("4471", "Kim Park", ""),
    ("2", "Bo O'Neil", ""),
    ("123", "佐藤花子", ""),
    ("1001", "", ""),
]
ROSTER = Roster(Person(index, *person) for index, person in enumerate(PEOPLE))


def outcomes(*paths):
    """The owner's code, or else the list of candidates' codes."""
    return [
        [PEOPLE[each][0] for each in candidates] if owner is None else PEOPLE[owner][0]
        for owner, candidates in ROSTER.match(list(paths))
    ]


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("S1.pdf", "S1"),
        ("s12.PDF", "S12"),
        ("Ｓ１２.pdf", "S12"),
        ("S-12 essay.pdf", "S12"),
        ("S1_2.jpg", "S1"),
        ("S123.pdf", []),
        ("Essays/S1/2.jpg", "S1"),
        ("Lee, Ann - essay.docx", "S1"),
        ("Mary Ann Lee.pdf", "S12"),
        ("alee@uni.example.pdf", "S1"),
        ("alee_final.pdf", "S1"),
        ("jose nunez.pdf", "S3"),
        ("山田太郎レポート.docx", "S4"),
        ("S4山田太郎.pdf", "S4"),
        ("2.pdf", "2"),
        ("002.pdf", []),
        ("essay 2.pdf", []),
        ("Ann Lee essay 2.pdf", "S1"),
        ("script_1001.pdf", "1001"),
        ("IMG_1001.jpg", []),
        ("Kim Park.pdf", ["S5", "4471"]),
        ("S5 Kim Park.pdf", "S5"),
        ("S1/notes on S3.pdf", ["S1", "S3"]),
        ("2 Ann Lee.pdf", ["S1", "2"]),
    ],
)
def test_a_file_is_matched_by_whole_words_and_never_by_a_guess(path, expected):
    assert outcomes(path) == [expected]


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("Ann Lee_123_assignsubmission_file_/S3.pdf", "S1"),
        ("Course/Ann Lee_123_assignsubmission_file/draft/x.pdf", "S1"),
        ("Ann Lee_123_assignsubmission_file_x.pdf", "S1"),
        ("Bo ONeil_9_assignsubmission_onlinetext_/onlinetext.html", "2"),
        ("花子 佐藤_9_assignsubmission_file/x.pdf", "123"),
        ("s5 Kim Park_9_assignsubmission_file/x.pdf", "S5"),
        ("Jo Ann Lee_9_assignsubmission_file/x.pdf", []),
        ("Participant_1001_assignsubmission_file_/x.pdf", []),
        ("leeann_123_456_x.pdf", "S1"),
        ("leemaryann_LATE_123_456_S1.pdf", "S12"),
        ("núñezjosé_77_text.html", "S3"),
        ("山田太郎_77_1001_x.pdf", "S4"),
        ("parkkim_4471_456_x.pdf", "4471"),
        ("parkkim_9_456_x.pdf", ["S5", "4471"]),
        ("stranger_1001_456_x.pdf", []),
        ("LATE_anon_Ab3x9_1001_x.pdf", []),
    ],
)
def test_an_lms_download_is_matched_by_name_and_not_by_its_own_numbers(path, expected):
    assert outcomes(path) == [expected]


def test_namesakes_in_an_lms_are_not_merged_into_one_examinee():
    paths = [f"Ann Lee_{number}_assignsubmission_file/x.pdf" for number in (7, 8)]
    assert outcomes(*paths) == [["S1"], ["S1"]]


@pytest.mark.parametrize(
    ("encoding", "path"),
    [
        ("cp932", "山田太郎.pdf"),
        ("cp932", "発表/ソフト_佐藤花子.docx"),
        ("utf-8", "山田太郎.pdf"),
        ("utf-8", "José.pdf"),
        ("cp850", "José Núñez.pdf"),
        (None, "山田 José.pdf"),
    ],
)
def test_names_in_a_zip_are_read_as_their_system_wrote_them(encoding, path):
    litter = {"__MACOSX/._a.pdf": "x", "a/.DS_Store": "x", "a/Thumbs.db": "x", "~$a.docx": "x"}
    archive = zipfile.ZipFile(io.BytesIO(zipped({path: "x", "folder/": "", **litter}, encoding)))
    assert [name for name, _ in members(archive)] == [path]


@pytest.mark.parametrize(
    ("encoding", "name"), [("cp850", "Müller"), ("cp850", "Böhm"), ("cp932", "林")]
)
@pytest.mark.parametrize("pattern", ["{}.pdf", "S7_{}.pdf", "essays\\{}\\1.pdf"])
def test_a_name_that_reads_two_ways_is_read_as_the_roster_has_it(encoding, name, pattern):
    roster = Roster([Person(7, "S7", name, "")])
    archive = zipfile.ZipFile(io.BytesIO(zipped({pattern.format(name): "x"}, encoding)))
    paths = [path for path, _ in members(archive, roster.familiarity)]
    assert paths == [pattern.format(name).replace("\\", "/")]
    assert roster.match(paths)[0].owner == 7
