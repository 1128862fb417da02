"""Times of marking: one spelling for each time, and their order."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from assessment.formats.choices import DATE_LABELS, ambiguous
from assessment.formats.faults import quote
from assessment.formats.numbers import NUMBER, parse
from assessment.formats.words import fold
from evenmark.wording import gettext as _

MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
MONTH = rf"(?P<m>{'|'.join(MONTHS)})[a-z]*\.?"
DAY, YEAR = r"(?P<d>\d\d?)(?:st|nd|rd|th)?", r"(?P<y>\d{4}|\d\d)"
CLOCK = (
    r"(?:[ ,t]*(?P<before>午前|午後)? ?(?P<hour>\d\d?)[:時](?P<minute>\d\d)分?"
    r"(?::?(?P<second>\d\d)秒?)? ?(?P<after>am|pm)?)?"
)
DATES = [
    r"(?P<y>\d{4})[-/.年] ?(?P<m>\d\d?)[-/.月] ?(?P<d>\d\d?)日?(?: ?\(.\))?",
    rf"(?P<first>\d\d?)[-/.](?P<other>\d\d?)[-/.]{YEAR}",
    rf"{DAY}[- ]{MONTH}[-, ]+{YEAR}",
    rf"{MONTH} {DAY},? {YEAR}",
]
MOMENTS = [re.compile(date + CLOCK) for date in DATES]
# The commonest stamp, which a form gives to every row, and so is worth a short cut.
YEAR_FIRST = re.compile(r"(\d{4})[-/](\d\d?)[-/](\d\d?) (\d\d?):(\d\d):(\d\d)")
STANDARD = re.compile(r"(\d{4}-\d\d-\d\d( \d\d:\d\d:\d\d)?)?")
SPREADSHEET_EPOCH = datetime(1899, 12, 30)
SPREADSHEET_DAYS = (30_000, 60_000)  # 1982 to 2064, as a date shows without its format.


def time_order(times: Collection[str]) -> list[str]:
    """Times as `standard_times` spells them, earliest first: "2" before "10", "day 2" likewise."""

    def key(text: str) -> tuple[int, float, list[str], str]:
        if NUMBER.fullmatch(text):
            return 1, parse(text), [], text
        pieces = [
            piece.zfill(20) if piece.isdigit() else piece for piece in re.split(r"(\d+)", text)
        ]
        return (2 if text else 0), 0, [piece.casefold() for piece in pieces], text

    return sorted(times, key=None if all(map(STANDARD.fullmatch, times)) else key)


def standard_times(texts: Sequence[str], dates: str, place: str) -> dict[str, str]:
    """Each text's one spelling: ISO 8601 for a date, the shortest for a number."""
    plain = {text: unicodedata.normalize("NFKC", text).casefold() for text in texts}
    moments = {text: moment for text in texts if (moment := _iso(plain[text].upper()))}
    fields = {text: _fields(plain[text]) for text in texts if text not in moments}
    day_first = _day_first(fields, dates, place)
    moments |= {text: moment for text in fields if (moment := _moment(fields[text], day_first))}
    numbers = {text: parse(plain[text]) for text in texts if NUMBER.fullmatch(plain[text])}
    if all(SPREADSHEET_DAYS[0] < days < SPREADSHEET_DAYS[1] for days in numbers.values()):
        for text, days in numbers.items():
            moments[text] = SPREADSHEET_EPOCH + timedelta(seconds=round(days * 86_400))
    spelling, labels = {}, dict[str, str]()
    for text in sorted(texts):
        if moment := moments.get(text):
            spelling[text] = moment.isoformat(" ").removesuffix(" 00:00:00")
        elif text in numbers:
            spelling[text] = f"{numbers[text]:.15g}"
        elif clock := re.fullmatch(r"(\d\d?):(\d\d)(?::00)?", plain[text]):
            spelling[text] = f"{clock[1]:0>2}:{clock[2]}"
        else:
            spelling[text] = labels.setdefault(fold(text), text)
    return spelling


def _iso(text: str) -> datetime | None:
    if text[4:5] not in ("-", "/"):
        return None
    try:
        if stamp := YEAR_FIRST.fullmatch(text):
            year, month, day, hour, minute, second = map(int, stamp.groups())
            return datetime(year, month, day, hour, minute, second)
        moment = datetime.fromisoformat(text)
        return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
    except (ValueError, OverflowError):
        return None


def _fields(text: str) -> dict[str, str]:
    if len(text) < len("1/1/24"):
        return {}
    matches = (pattern.fullmatch(text) for pattern in MOMENTS)
    return next((match.groupdict("") for match in matches if match), {})


def _day_first(fields: dict[str, dict[str, str]], dates: str, place: str) -> bool:
    pairs = {text: (int(f["first"]), int(f["other"])) for text, f in fields.items() if "first" in f}
    shown = {first > 12 for first, other in pairs.values() if max(first, other) > 12}
    doubtful = [text for text, pair in pairs.items() if pair[0] != pair[1] and max(pair) <= 12]
    if not dates and doubtful and len(shown) != 1:
        question = _("%(place)s: in the date %(doubtful)s, does the day or month come first?") % {
            "place": place,
            "doubtful": quote(min(doubtful)),
        }
        raise ambiguous(question, "dates", DATE_LABELS)
    return dates == "day-first" if dates else shown == {True}


def _moment(fields: dict[str, str], day_first: bool) -> datetime | None:
    if not fields:
        return None
    if "first" in fields:
        month, day = int(fields["first"]), int(fields["other"])
        if month > 12 or (day_first and day <= 12):
            month, day = day, month
    else:
        month = MONTHS.index(fields["m"]) + 1 if fields["m"] in MONTHS else int(fields["m"])
        day = int(fields["d"])
    hour, minute, second = (int(fields[name] or 0) for name in ("hour", "minute", "second"))
    if half := fields["before"] or fields["after"]:
        hour = hour % 12 + 12 * (half in ("pm", "午後"))
    year = int(fields["y"]) + 2000 * (len(fields["y"]) == 2)
    with suppress(ValueError):
        return datetime(year, month, day, hour, minute, second)
    return None
