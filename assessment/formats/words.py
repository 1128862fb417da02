"""The English and Japanese words that head columns, and how spellings of one word are matched."""

import re
import unicodedata

from assessment.formats.choices import Role
from evenmark.wording import gettext_noop

BRACKETED = re.compile(r"\(.*?\)|\[.*?\]|【.*?】|/\s*\d+$|\bout of \d+$")
TYPOGRAPHY = str.maketrans("‘’“”‐‑‒–—−", "''\"\"------")


def as_typed(text: str) -> str:
    """The text without full-width forms, or a word processor's quotes and dashes."""
    return text if text.isascii() else unicodedata.normalize("NFKC", text).translate(TYPOGRAPHY)


def fold(text: str) -> str:
    """The text without differences of case, width or spacing, or a full stop at its end."""
    folded = "".join(as_typed(text).casefold().split())
    return folded.rstrip(".。") or folded


def word(heading: str) -> str:
    """The letters and digits of a heading, without a remark such as "(max 20)"."""
    text = unicodedata.normalize("NFKC", heading).casefold()
    return re.sub(r"[\W_]+", "", BRACKETED.sub("", text)) or fold(text)


def _spellings(nouns: str, endings: str = "") -> list[str]:
    """Each noun with each ending, and then bare and in the plural, the likelier first."""
    return [noun + end for noun in nouns.split() for end in (*endings.split(), "", "s")]


ID = "id number no num code 番号 コード"
EXAMINEE_NOUNS = """examinee student candidate learner pupil testtaker applicant participant person
    respondent ratee reviewee assessee presenter
    受験者 受検者 学生 生徒 児童 学習者 受講者 受講生 被評価者 発表者"""
RATER_NOUNS = """rater marker grader judge assessor examiner scorer evaluator reviewer reader
    採点者 評価者 評定者 採点員 採点官 審査員 試験官 面接官 面接者"""
NAME = "name 名 氏名"

# These identify a person only loosely: two may share a name, and "No." may count the rows.
LOOSE_IDS = _spellings("id name fullname 氏名 名前 email emailaddress メールアドレス 出席番号")
ROW_COUNTERS = ["no", "number", "番号", "#"]
FIRST_NAMES, LAST_NAMES = (
    {"firstname", "givenname", "名"},
    {"lastname", "surname", "familyname", "姓"},
)
CLASSES = set(_spellings("class section group cohort school 組 クラス 学級 学年 班 グループ"))
DATES = _spellings("date 日付 採点日 評価日 実施日")
CLOCKS = ["time", "時刻", "時間"]

# Where several columns could fill a role, the earliest in its list does.
KEY_WORDS = {
    Role.EXAMINEE: [
        *(noun + end for noun in EXAMINEE_NOUNS.split() for end in ID.split()),
        *_spellings(
            "学籍番号 学生証番号 受験番号 受検番号 pid idstud sid sisuserid idnumber userid"
        ),
        *_spellings(EXAMINEE_NOUNS, NAME),
        *_spellings("username essayid scriptid submissionid paperid 答案番号 答案id"),
        *LOOSE_IDS,
        *ROW_COUNTERS,
    ],
    Role.RATER: [
        *(noun + end for noun in RATER_NOUNS.split() for end in ID.split()),
        *_spellings(RATER_NOUNS, NAME),
        *_spellings("markedby gradedby ratedby scoredby rid"),
        *_spellings("tutor teacher instructor ta 教員 担当者 担当教員", f"{ID} {NAME}"),
    ],
    Role.CRITERION: _spellings(
        "criterion criteria rubriccriterion rubricitem trait dimension aspect item category domain"
        " 観点 評価観点 評価項目 採点項目 評価基準 評価規準 採点基準 項目 基準 規準",
        f"{NAME} {ID}",
    ),
    Role.TASK: _spellings(
        "task prompt topic assignment station question 課題 設問 問題 タスク", f"{NAME} {ID}"
    ),
    Role.TIME: [
        *_spellings("timestamp datetime markedat gradedat ratedat 日時 採点日時 タイムスタンプ"),
        *DATES,
        *_spellings("markingdate datemarked markedon gradedon"),
        *CLOCKS,
        *_spellings("timepoint sitting session occasion round day 時点 回 回数 時期", "id"),
    ],
}
KEYS = {
    text: (role, rank)
    for role, texts in KEY_WORDS.items()
    for rank, text in reversed(list(enumerate(texts)))
}
SCORES = set(
    _spellings("score mark rating point value 点数 得点 評点 点 スコア 評価 評価点 評定値 素点")
) | {"pts"}

TOTAL = re.compile(
    r"(grand|sub|raw|weighted|final|overall|class|row|column|rater|exam|essay)?"
    r"(totals?|sum|averages?|avg|ave|mean|median|sd|stdev|stddev|standarddeviation|variance)"
    r"(scores?|marks?|points?|pts|ratings?|grade)?\d*"
    r"|(final|overall|raw|weighted|adjusted)(score|mark|points)|percent(age)?|pct|%|σ|∑"
    r"|.*(合計|小計|総計|平均)(点|値|得点|点数)?\d*|計|総点|総得点|総合点|総合得点|得点率|中央値|標準偏差"
)
# Short enough to be someone's initials or name as well.
INITIALS = {"sd", "ave"}
NOT_MARKS = {
    gettext_noop("a total or an average"): TOTAL,
    gettext_noop("a grade or a rank"): re.compile(
        r"(final|letter|overall)?grade|final|(agreed|moderated)(mark|score)?|diff(erence)?|差|点差"
        r"|result|rank(ing)?|pass(ed|fail)?|status|outcome"
        r"|成績|評定|評語|総合評価|判定|合否|順位|偏差値|結果"
    ),
    gettext_noop("a comment"): re.compile(
        r".*(comments?|コメント)\d*|(general|overall|rater|marker)?(notes?|remarks?|feedback)\d*|memo"
        r"|.*(備考|所見|講評|メモ|特記事項)\d*|フィードバック|理由"
    ),
    gettext_noop("a detail that is not a mark"): re.compile(
        "|".join(sorted({*FIRST_NAMES, *LAST_NAMES, *CLASSES}))
        + r"|gender|sex|age|year|course|department|seat(no|number)?|room|index|row|unnamed\d+"
        r"|wordcount|duration|timespent|timetaken|weight|max(imum)?(score|marks?|points)?|outof"
        r"|dayslate|latedays|(late)?penalty|attempt|(turnitin|similarity)(score)?|遅延日数"
        r"|(start|end|completion)time|開始時刻|完了時刻"
        r"|phone|ふりがな|フリガナ|よみ|カナ|性別|年齢|年度|学部|学科|所属|座席|座席番号|連番|通し番号"
        r"|文字数|字数|満点|配点|所要時間"
    ),
}
SUMMARY_ROW = re.compile(
    rf"{TOTAL.pattern}|count|maximum|minimum|highest|lowest|pointspossible|outof|weights?"
    r"|(max|min)(imum)?(score|marks?|points)|満点|配点|最高点?|最低点?|最大値?|最小値?|人数"
)
_TAG = r"(\d+|[a-z])"
_ORDINAL = r"(1st|2nd|3rd|first|second|third|第?\d)"
RATER_HEADING = re.compile(
    rf"(r|j)\d+|{_ORDINAL}?({'|'.join(RATER_NOUNS.split())}"
    rf"|tutor|teacher|教員){_TAG}?|.+先生"
)
CRITERION_HEADING = re.compile(rf"(c|k|q|crit|問)\d+|({'|'.join(KEY_WORDS[Role.CRITERION])}){_TAG}")
_SCORE = f"({'|'.join(sorted(SCORES))})"
NUMBERED_SCORE = re.compile(rf"{_SCORE}\d+|{_ORDINAL}{_SCORE}")
# The rater in a heading such as "R1 Content" or "Content (marker 2)".
NUMBERED_RATER = re.compile(rf"(?<![a-z])(r|j|{'|'.join(RATER_NOUNS.split())})[ _]?\d+", re.I)
TASK_NAME = re.compile(rf"({'|'.join(KEY_WORDS[Role.TASK])}|essay|part|q|問|sheet|シート){_TAG}")
OTHER_SHEET = re.compile(
    rf"{TOTAL.pattern}|summary|results?|grades?|rubric|roster|notes?|readme|instructions?|template"
    r"|example|集計.*|まとめ|結果|成績|ルーブリック|名簿|説明|記入例|テンプレート"
)


def key_role(heading: str) -> Role | None:
    """The role of a column that says whose mark it is, or for what."""
    return KEYS.get(word(heading), (None, 0))[0]


def names_an_id(text: str) -> bool:
    """Whether the word ends as "raterid" does, so that numbers under it are no marks."""
    return text.endswith(tuple(ID.split()))


def why_not_marks(heading: str) -> str:
    """What the column is, if its heading shows that it is no criterion; otherwise ""."""
    text = word(heading)
    return next((reason for reason, words in NOT_MARKS.items() if words.fullmatch(text)), "")
