"""The headings and cells that mean something, in English and Japanese."""

import re
from contextlib import suppress
from datetime import datetime, timedelta, timezone

from itembank.formats.answers import folded


def word(text: str) -> str:
    """Without the differences of case, width and punctuation that headings have."""
    return re.sub(r"[\s_.\-:#()/]", "", folded(text))


def _words(text: str) -> tuple[str, ...]:
    return tuple(text.split())


IDENTITIES = _words(
    """emailaddress email mail メールアドレス メール username ユーザ名 ユーザー名 studentid
    studentnumber studentno 学籍番号 学生番号 受験番号 userid personid id idnumber idナンバ sisid
    student examinee candidate person respondent user learner 学生 受験者 生徒"""
)
"""Those that are least likely to be shared by two students, or to differ between files, first."""
NAMES = _words("name fullname studentname lastname surname firstname 氏名 名前 姓 名")
ITEMS = _words(
    """item itemid itemname question questionid questionname questiontext 問題 問題id 問題名 問題文
    設問 項目"""
)
RESPONSES = _words("response answer choice chosen selected option resp 解答 回答 選択 選択肢")
SCORES = _words("score correct iscorrect result credit mark marks points grade 得点 点数 正誤 評点")
MAXIMA = _words("max maximum maxpoints maxscore pointspossible possible outof 配点 満点")
ATTEMPTS = _words("attempt try 受験回数 試行 試行回数")
KEYS = _words("key answerkey rightanswer correctanswer 正解 正答")
SUMMARIES = _words(
    """total totals sum average mean overallaverage groupaverage percent percentcorrect sd 合計 計
    合計点 平均 平均点 全平均 全体平均 グループ平均 正答率"""
)
CLASSES = _words("class section クラス 組")
CONTEXT = CLASSES + _words(
    """no group date time timestamp submitted state status notes comment 番号 出席番号 日付 日時
    タイムスタンプ 備考"""
)
VERDICTS = {
    **dict.fromkeys(_words("right correct ok yes y true t o ○ ◯ 〇 ◎ ✓ ✔ 正 正解 正答"), 1.0),
    **dict.fromkeys(_words("wrong incorrect ng no n false f x × ✕ ✖ ✗ ✘ 誤 不正解 誤答"), 0.0),
    **dict.fromkeys(_words("partial △"), 0.5),
}
_BLANK = re.compile(r"[-‐‑‒–—―−ー.]*|n/?a|nan|null|absent|omit(ted)?|skipped|欠席?|[無未][解回]答")
_NUMBER = re.compile(r"([-+]?(?:\d{1,9}[.,]?\d*|[.,]\d+)(?:e[-+]?\d\d?)?) ?(%|点|pts?|points?)?")
_MONTHS = _words("jan feb mar apr may jun jul aug sep oct nov dec")
_DATES = [
    re.compile(r"(?P<year>\d{4}) ?[-/年] ?(?P<month>\d\d?) ?[-/月] ?(?P<day>\d\d?)"),
    re.compile(r"(?P<day>\d\d?) (?P<month>[a-z]{3})[a-z]*,? (?P<year>\d{4})"),
    re.compile(r"(?P<month>[a-z]{3})[a-z]* (?P<day>\d\d?),? (?P<year>\d{4})"),
]
CLOCK = re.compile(r"(\d\d?):(\d\d)(?::\d\d)? ?([ap]m)?")
_ZONE = re.compile(r"(?:\.\d+)? ?(?:(?:utc|gmt)?([-+])(\d\d):?(\d\d)|utc|gmt|z)")
_YEARS = range(1970, 3000)
"""Systems write the year 1 or 9999 for no date."""


def is_blank(text: str) -> bool:
    return bool(_BLANK.fullmatch(folded(text)))


def number_in(text: str) -> float | None:
    """A comma is a decimal sign, since no question is worth a thousand points."""
    found = _NUMBER.fullmatch(folded(text).replace("−", "-"))
    return float(found[1].replace(",", ".")) if found else None


def time_in(text: str) -> datetime | None:
    """A date and time as Moodle and Canvas write them. None for 01/02/2025, which is in doubt."""
    text = folded(text[:60])
    date, clock = next(filter(None, (d.search(text) for d in _DATES)), None), CLOCK.search(text)
    if date and clock and int(date["year"]) in _YEARS:
        hour = int(clock[1]) % 12 + 12 * (clock[3] == "pm") if clock[3] else int(clock[1])
        with suppress(ValueError):
            month = date["month"]
            number = int(month) if month.isdecimal() else _MONTHS.index(month) + 1
            time = datetime(int(date["year"]), number, int(date["day"]), hour, int(clock[2]))
            return time.replace(tzinfo=_zone_in(text[clock.end() :]))
    return None


def _zone_in(text: str) -> timezone | None:
    if not (found := _ZONE.fullmatch(text)):
        return None
    ahead = timedelta(hours=int(found[2] or 0), minutes=int(found[3] or 0))
    return timezone(-ahead if found[1] == "-" else ahead)
