"""What the headings and roles of a roster mean, in English and Japanese."""

from enum import Enum, auto

from assessment.formats.words import (
    EXAMINEE_NOUNS,
    FIRST_NAMES,
    ID,
    LAST_NAMES,
    RATER_NOUNS,
    ROW_COUNTERS,
    word,
)


class Use(Enum):
    EXAMINEE_ID = auto()
    RATER_ID = auto()
    ID = auto()
    EXAMINEE = auto()
    """Headed “Student”, so it may hold names or numbers."""
    RATER = auto()
    COUNTER = auto()
    """Headed “No.”, so it may only count the rows."""
    EXAMINEE_NAME = auto()
    RATER_NAME = auto()
    NAME = auto()
    FIRST_NAME = auto()
    LAST_NAME = auto()
    EMAIL = auto()
    ROLE = auto()
    SECTION = auto()
    CAPACITY = auto()
    CONFLICTS = auto()


STUDENTS = EXAMINEE_NOUNS.split()
STAFF = f"{RATER_NOUNS} tutor teacher instructor lecturer staff ta 教員 教師 講師 担当者".split()
STAFF += ["teachingassistant", "noneditingteacher", "editingteacher", "編集権限のない教師"]


def _each(nouns: list[str], endings: str) -> list[str]:
    return [noun + ending for noun in nouns for ending in endings.split("|")]


NAMED, NUMBERED = "name|fullname|名|氏名", "|".join(ID.split())
# Of two columns with one use, the one whose heading comes first here is preferred.
HEADINGS = {
    Use.EXAMINEE_ID: _each(STUDENTS, f"{NUMBERED}|numbers|ids")
    + _each(["exam", "registration", "matriculation", "roll"], "number|no")
    + ["学籍番号", "学生証番号", "受験番号", "受検番号", "sid"],
    Use.RATER_ID: _each(STAFF, NUMBERED),
    Use.ID: [
        *("code", "nameornumber", "sisuserid", "sisid", "idnumber", "idナンバー", "userid"),
        *("ユーザーid", "ユーザid", "sisユーザーid", "id", "コード", "username", "ユーザー名"),
        *("ユーザ名", "sisloginid", "sisログインid", "loginid", "login"),
    ],
    Use.EXAMINEE: _each(STUDENTS, "|s"),
    Use.RATER: _each(STAFF, "|s"),
    Use.COUNTER: [*ROW_COUNTERS, "出席番号"],
    Use.EXAMINEE_NAME: _each(STUDENTS, NAMED),
    Use.RATER_NAME: _each(STAFF, NAMED),
    Use.NAME: ["name", "names", "fullname", "displayname", "氏名", "名前", "姓名", "フルネーム"],
    Use.FIRST_NAME: [*sorted(FIRST_NAMES), "forename", "first", "givennames", "firstnames"],
    Use.LAST_NAME: [*sorted(LAST_NAMES), "last", "名字", "苗字"],
    Use.EMAIL: [
        *_each(["", *STUDENTS, *STAFF], "email|emailaddress|mail|メール|メールアドレス"),
        "eメール",
        "eメールアドレス",
        "電子メール",
    ],
    Use.ROLE: ["role", "roles", "courserole", "役割", "ロール"],
    Use.SECTION: [
        *_each(["section", "group", "tutorgroup", "tutorial", "cohort"], "|s|name"),
        "class",
        "classes",
        "セクション",
        "クラス",
        "担当クラス",
        "組",
        "学級",
        "グループ",
        "班",
    ],
    Use.CAPACITY: [
        *_each(["max", "maximum", "most"], "scripts|essays"),
        "capacity",
        "quota",
        "limit",
        "上限",
        "採点上限",
        "担当上限",
        "担当数",
        "採点数",
    ],
    Use.CONFLICTS: [
        *_each(["conflict", "conflicts"], "|ofinterest"),
        "coi",
        "mustnotmark",
        "利益相反",
        "利害関係",
        "担当不可",
    ],
}
USES = {
    heading: (use, rank)
    for use, headings in HEADINGS.items()
    for rank, heading in enumerate(headings)
}
IDENTIFYING = set(Use) - {Use.ROLE, Use.SECTION, Use.CAPACITY, Use.CONFLICTS}

EXAMINEE_ROLES = set(HEADINGS[Use.EXAMINEE])
RATER_ROLES = set(HEADINGS[Use.RATER])
PEER_ROLES = {"peer", "peerrater", "both", "相互評価"}
ONLOOKER_ROLES = {
    *("observer", "guest", "designer", "manager", "noroles", "オブザーバー", "ゲスト"),
    *("マネージャ", "デザイナー", "ロールなし"),
}
# Canvas's second row and its made-up student, and a count under a list.
NOT_PEOPLE = {
    *("pointspossible", "studenttest", "teststudent", "配点", "受講生テスト", "テスト受講生"),
    *("total", "合計"),
}


def use_of(heading: str) -> Use | None:
    """None for a heading that is not known, and for a label such as “Class:” above the table."""
    if heading.endswith((":", "：")):
        return None
    return USES.get(word(heading), (None, 0))[0]
