"""JSON Lines: one record a line. It is the one format that carries everything."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from evenmark.errors import InputError
from evenmark.wording import gettext, gettext_noop
from itembank.formats import limits
from itembank.formats.gathering import Broken, Gathering
from itembank.formats.records import KEYS, Record, item_of, record_of
from itembank.items import BankReading, Export, Item

# What other collections of questions call the same things.
SYNONYMS = {"question": "stem", "options": "choices", "answers": "answer", "category": "path"}
SPREAD_OVER_LINES = re.compile(r"\s*(\[|\{[ \t]*\n)")
BETWEEN_RECORDS = re.compile(r"[\s,\[\]]*")
HALF_A_CHARACTER = re.compile(r"\\u[dD][89a-fA-F]")
NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,14})(\.[0-9]{1,15})?")


def read_jsonl(name: str, text: str) -> BankReading:
    """One record a line, or records spread over lines, as in a JSON array."""
    limits.check(
        name, gettext_noop("brackets"), text.count("[") + text.count("{"), limits.MAX_JSON_BRACKETS
    )
    gathering = Gathering(name, "jsonl")
    lines = _spread(name, text) if SPREAD_OVER_LINES.match(text) else enumerate(text.split("\n"), 1)
    for number, line in lines:
        if line and not line.isspace():
            gathering.add(gettext("line %(line)s") % {"line": number}, _item, line)
    return gathering.reading()


def write_jsonl(items: Sequence[Item]) -> Export:
    encode = json.JSONEncoder(ensure_ascii=False).encode
    text = "".join([encode(_with_extra_keys(record_of(item))) + "\n" for item in items])
    # Many tools take these three for line ends.
    for character in "\x85\u2028\u2029":
        text = text.replace(character, f"\\u{ord(character):04x}")
    return Export(text.encode(errors="backslashreplace"))


def _spread(name: str, text: str) -> Iterator[tuple[int, str]]:
    decoder, line, start, end = json.JSONDecoder(), 1, 0, 0
    while (gap := BETWEEN_RECORDS.match(text, end)) and gap.end() < len(text):
        line += text.count("\n", start, gap.end())
        start = gap.end()
        try:
            end = decoder.raw_decode(text, start)[1]
        except RecursionError as error:
            raise InputError(
                gettext("%(name)s, line %(line)s: %(cause)s")
                % {"name": name, "line": line, "cause": _too_deep()}
            ) from error
        except ValueError as error:
            raise InputError(
                gettext("%(name)s is not valid JSON: %(error)s.") % {"name": name, "error": error}
            ) from error
        yield line, text[start:end]


def _item(line: str) -> Item:
    try:
        record = json.loads(line.strip().removesuffix(","))
    except RecursionError as error:
        raise Broken(_too_deep()) from error
    except json.JSONDecodeError as error:
        cause = error.msg.removesuffix(" at")
        raise Broken(
            gettext("It is not valid JSON: %(cause)s at character %(position)s.")
            % {"cause": cause, "position": error.pos + 1}
        ) from error
    except ValueError as error:
        raise Broken(gettext("It holds a number with too many digits.")) from error
    if not isinstance(record, dict):
        raise Broken(gettext("It is not an object with a “stem”."))
    if line.count("[") + line.count("{") > limits.MAX_JSON_DEPTH:
        _check_depth(record)
    if HALF_A_CHARACTER.search(line):
        try:
            json.dumps(record, ensure_ascii=False).encode()
        except UnicodeEncodeError as error:
            raise Broken(
                gettext("It holds half of a character: a \\ud… escape with no pair.")
            ) from error
    for synonym, key in SYNONYMS.items():
        if key not in record and synonym in record:
            record[key] = record.pop(synonym)
    return item_of(record)


def _check_depth(record: Record) -> None:
    level: list[Any] = [record]
    for _ in range(limits.MAX_JSON_DEPTH):
        groups = (each.values() if isinstance(each, dict) else each for each in level)
        level = [value for group in groups for value in group if isinstance(value, dict | list)]
    if level:
        raise Broken(_too_deep())


def _with_extra_keys(record: Record) -> Record:
    """Extra columns stand beside the other keys, as they came, unless their names are taken."""
    for key, text in record.pop("extra", {}).items():
        is_number = NUMBER.fullmatch(text) and json.dumps(json.loads(text)) == text
        home = record.setdefault("extra", {}) if key in KEYS else record
        home[key] = json.loads(text) if is_number else text
    return record


def _too_deep() -> str:
    return gettext("It is nested more than %(limit)s levels deep.") % {
        "limit": limits.MAX_JSON_DEPTH
    }
