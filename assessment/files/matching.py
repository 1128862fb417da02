"""Whose a file is, from its name and folders. A name that could be two people's is nobody's."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

KANJI, HIRAGANA, KATAKANA = "々〆\u3400-\u9fff\U00020000-\U0003ffff", "ぁ-ゟ", "ァ-ヺー"
WORD = re.compile(rf"[{KANJI}]+|[{HIRAGANA}]+|[{KATAKANA}]+|[^\W_{KANJI}{HIRAGANA}{KATAKANA}]+")
ACCENT = re.compile("[\u0300-\u036f]")
ENDING = re.compile(r"\.[A-Za-z][A-Za-z0-9]{0,5}$")
# The number in each of these is the LMS's own, which may be somebody else's code here.
MOODLE = re.compile(r"(?:^|/)(?P<name>[^/]+?)_(?P<id>\d+)_assignsubmission_")
CANVAS = re.compile(
    r"(?:^|/)(?P<name>[^\W_A-Z]+)(?:_LATE|_late)?_(?P<id>\d+)_(?:\d+_[^/]+|text\.html|link\.html)$"
)
CANVAS_ANONYMOUS = re.compile(r"(^|/)(LATE_)?anon_\w{5}_[^/]+$")
NOBODYS_NUMBER = re.compile(
    r"(?<![a-z0-9])((img|dsc|pxl|vid|mvi|scan|page)[ _-]?\d+|(19|20)\d\d([-_.]\d\d?){2}(?!\d))",
    re.IGNORECASE,
)
# "Essay 2" and "part b" name no one, so such a code counts only at the start of a name.
SHORT = re.compile(r"\d{1,3}|.")
MOST_WORDS = 12


class Person(NamedTuple):
    id: int
    code: str
    name: str
    email: str


class Match(NamedTuple):
    owner: int | None
    candidates: list[int]
    """Without an owner, those whom the name might mean."""


class Roster:
    def __init__(self, people: Iterable[Person]) -> None:
        self._people: dict[str, set[int]] = defaultdict(set)
        self._codes: dict[int, str] = {}
        for person in people:
            self._codes[person.id] = person.code
            email = person.email
            keys = {_key(_words(each)) for each in (person.code, email, email.partition("@")[0])}
            # A code is often a name too, as in a spreadsheet of marks.
            names = [person.name, *([] if re.search(r"\d", person.code) else [person.code])]
            for key in keys.union(*map(_orders, names)) - {""}:
                self._people[key].add(person.id)

    def exactly(self, name: str) -> set[int]:
        """Those whose code, e-mail address or name this is, with the family name first or last."""
        keys = {_key(_words(name))} if re.search(r"\d", name) else _orders(name)
        return {person for key in keys for person in self._people.get(key, ())}

    def match(self, paths: list[str]) -> list[Match]:
        accounts = [MOODLE.search(path) or CANVAS.search(path) for path in paths]
        matches = [
            self._by_account(found) if found else self._by_words(path)
            for path, found in zip(paths, accounts, strict=True)
        ]
        # Two of the LMS's students have one name, and only one of them is on the roster.
        ids = defaultdict(set)
        for found, match in zip(accounts, matches, strict=True):
            if found and match.owner is not None:
                ids[match.owner].add(found["id"])
        shared = {owner for owner, numbers in ids.items() if len(numbers) > 1}
        return [Match(None, [each.owner]) if each.owner in shared else each for each in matches]

    def familiarity(self, path: str) -> int:
        """How many times the path names somebody."""
        return sum(len(self._mentions(part)) for part in ENDING.sub("", path).split("/"))

    def _by_account(self, found: re.Match[str]) -> Match:
        named = self.exactly(found["name"])
        if len(named) > 1 and found.re is CANVAS:
            named = {each for each in named if self._codes[each] == found["id"]} or named
        if named:
            return _agreed([named])
        # Many sites put a student number before the name. Part of a name is not enough.
        numbers = [word for word in found["name"].split() if re.search(r"\d|@", word)]
        numbers = [word for word in numbers if not SHORT.fullmatch(word)]
        return _agreed([people for word in numbers if (people := self.exactly(word))])

    def _by_words(self, path: str) -> Match:
        if CANVAS_ANONYMOUS.search(path):
            return Match(None, [])
        mentions, settled = [], False
        for part in ENDING.sub("", path).split("/"):
            found = self._mentions(part)
            # In "S1/2.jpg" the 2 is a page.
            mentions += [people for people, short in found if not (short and settled)]
            settled |= not all(short for _, short in found)
        return _agreed(mentions)

    def _mentions(self, part: str) -> list[tuple[set[int], bool]]:
        """Whom each run of whole words names, unless it lies within a longer such run."""
        if whole := self._people.get(key := _key(_words(part))):
            return [(whole, bool(SHORT.fullmatch(key)))]
        # A filler, so that the words on either side do not join or move to the start.
        words = _words(NOBODYS_NUMBER.sub(" ゟゟ ", part))
        mentions, reached = [], 0
        for start in range(len(words)):
            for stop in range(min(start + MOST_WORDS, len(words)), max(start, reached), -1):
                key = _key(words[start:stop])
                short = bool(SHORT.fullmatch(key))
                if key in self._people and not (short and start):
                    mentions.append((self._people[key], short))
                    reached = stop
                    break
        return mentions


def _agreed(mentions: list[set[int]]) -> Match:
    common = set.intersection(*mentions) if mentions else set()
    if len(common) == 1:
        return Match(common.pop(), [])
    return Match(None, sorted(common or set().union(*mentions)))


def _words(text: str) -> list[str]:
    plain = ACCENT.sub("", unicodedata.normalize("NFKD", text).casefold())
    return WORD.findall(unicodedata.normalize("NFC", plain))


def _key(words: list[str]) -> str:
    """The words run together, except that "S1 2" stays apart from "S12"."""
    return re.sub(r"(?<!\d) | (?!\d)", "", " ".join(words))


def _orders(name: str) -> set[str]:
    words = _words(name)[:MOST_WORDS]
    return {_key(words[start:] + words[:start]) for start in range(len(words))}
