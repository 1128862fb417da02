"""An item as named plain values: a line of JSON Lines, and what a table's row is read into."""

import json
from base64 import b64encode
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from typing import Any

from evenmark.wording import gettext as _
from evenmark.wording import gettext_noop
from itembank.formats.answers import (
    implied_type,
    is_false_first,
    right_positions,
    typed_answers,
    usual_credits,
)
from itembank.formats.gathering import (
    Broken,
    check_choice_count,
    file_content,
    number,
    numerical_answer,
    quoted,
)
from itembank.formats.kinds import SEVERAL, kind_named
from itembank.items import Choice, Image, Item, ItemType, Original
from itembank.markup import as_plain, from_plain

Record = dict[str, Any]

KEYS = frozenset(
    {"id", "type", "stem", "choices", "answer", "path", "name", "html", "multiple", "credits"}
    | {"choice_feedback", "tolerances", "feedback", "points", "tags", "images", "extra", "original"}
)
MODEL_ANSWER = "Model answer"
TYPES = {kind.value: kind for kind in ItemType} | {SEVERAL: ItemType.CHOICE}
TYPED = (ItemType.SHORT_ANSWER, ItemType.NUMERICAL)
"""The types whose answers are plain text and never HTML."""


def item_of(record: Mapping[str, Any]) -> Item:
    """The item that a record describes. Any key that is not Evenmark's own is an extra column."""
    get = record.get
    html: Callable[[str], str] = str if _flag(record, "html", False) else from_plain
    texts, answer = _texts(record, "choices"), get("answer")
    answers = answer if isinstance(answer, list) else [] if answer in (None, "") else [answer]
    check_choice_count(max(len(texts), len(answers)))
    named = kind_named(_text(record, "type")) if get("type") else ""
    if named is None:
        raise Broken(
            _("Its type %(type)s is none of %(types)s.")
            % {"type": quoted(record["type"]), "types": ", ".join(ItemType)}
        )
    kind = TYPES[named] if named else implied_type(texts, answers)
    extra = _mapping(record, "extra") | {key: record[key] for key in record if key not in KEYS}
    if kind is ItemType.ESSAY and answers and not texts:
        extra[MODEL_ANSWER], answers = "\n".join(map(_spelt, answers)), []
    if texts:
        right = right_positions(texts, answers)
    else:
        texts, right = typed_answers(kind, answers)
    if kind is ItemType.TRUE_FALSE and len(texts) != 2:
        raise Broken(_("A true/false question needs two choices: true, then false."))
    if kind is ItemType.NUMERICAL:
        texts = [numerical_answer(text) for text in texts]
    multiple = _flag(
        record, "multiple", named == SEVERAL or (kind is ItemType.CHOICE and len(right) > 1)
    )
    count = len(texts)
    choices = map(
        Choice,
        texts if kind in TYPED else map(html, texts),
        _numbers(record, "credits", count) or usual_credits(count, right, multiple),
        map(html, _each_choice(record, "choice_feedback", count) or [""] * count),
        _numbers(record, "tolerances", count) or [0.0] * count,
    )
    return Item(
        id=_text(record, "id"),
        type=kind,
        stem=html(_text(record, "stem")),
        name=_text(record, "name"),
        choices=tuple(choices)[:: -1 if is_false_first(kind, texts) else 1],
        multiple=multiple,
        feedback=html(_text(record, "feedback")),
        points=number(points, gettext_noop("The points"))
        if (points := _text(record, "points"))
        else 1.0,
        path=tuple(filter(None, map(str.strip, _texts(record, "path")))),
        tags=tuple(filter(None, _texts(record, "tags"))),
        images=tuple(
            Image(name, file_content(name, str(content)))
            for name, content in _mapping(record, "images").items()
        ),
        extra={key: _spelt(value) for key, value in extra.items() if value is not None},
        original=_original(_mapping(record, "original")),
    )


def record_of(item: Item, as_html: bool = False) -> Record:
    """The item with nothing lost. Beyond the first six keys, what is usual is left unsaid."""
    options = [] if item.type in TYPED else [choice.text for choice in item.choices]
    shown = [item.stem, item.feedback, *(choice.feedback for choice in item.choices), *options]
    plain = [as_plain(html) for html in shown]
    is_html = as_html or None in plain
    stem, feedback, *rest = shown if is_html else plain
    count = len(item.choices)
    credits = [choice.credit for choice in item.choices]
    right = [position for position, credit in enumerate(credits) if credit > 0]
    tolerances = [choice.tolerance for choice in item.choices]
    record: Record = {
        "id": item.id,
        "type": item.type.value,
        "stem": stem,
        "choices": rest[count:] or [choice.text for choice in item.choices],
        "answer": right,
        "path": list(item.path),
    }
    if item.multiple != (item.type is ItemType.CHOICE and len(right) > 1):
        record["multiple"] = item.multiple
    if item.points != 1:
        record["points"] = item.points
    unusual = {
        "name": item.name,
        "html": is_html,
        "credits": credits != usual_credits(count, right, item.multiple) and credits,
        "choice_feedback": any(rest[:count]) and rest[:count],
        "tolerances": any(tolerances) and tolerances,
        "feedback": feedback,
        "tags": list(item.tags),
        "images": {image.name: b64encode(image.content).decode() for image in item.images},
        "extra": item.extra,
        "original": item.original and asdict(item.original),
    }
    return record | {key: value for key, value in unusual.items() if value}


def _spelt(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _text(record: Mapping[str, Any], key: str) -> str:
    value = record.get(key)
    if isinstance(value, list | dict):
        raise Broken(_("Its “%(key)s” should be text.") % {"key": key})
    return "" if value is None else _spelt(value)


def _texts(record: Mapping[str, Any], key: str) -> list[str]:
    values = record.get(key)
    if values is None or values == "":
        return []
    if isinstance(values, str) and key != "choices":
        return [values]
    if not isinstance(values, list) or not {str, int, float, bool}.issuperset(map(type, values)):
        raise Broken(_("Its “%(key)s” should be a list of texts.") % {"key": key})
    return list(map(_spelt, values))


def _each_choice(record: Mapping[str, Any], key: str, count: int) -> Sequence[str]:
    values = _texts(record, key)
    if values and len(values) != count:
        raise Broken(
            _("It has %(count)s choices, but %(given)s values in “%(key)s”.")
            % {"count": count, "given": len(values), "key": key}
        )
    return values


def _numbers(record: Mapping[str, Any], key: str, count: int) -> list[float]:
    if key not in record:
        return []
    what = _("In “%(key)s”,") % {"key": key}
    return [number(text, what) for text in _each_choice(record, key, count)]


def _flag(record: Mapping[str, Any], key: str, usual: bool) -> bool:
    value = record.get(key)
    if value not in (None, True, False):
        raise Broken(_("Its “%(key)s” should be true or false.") % {"key": key})
    return usual if value is None else bool(value)


def _mapping(record: Mapping[str, Any], key: str) -> dict[str, Any]:
    value = record.get(key) or {}
    if not isinstance(value, dict):
        raise Broken(_("Its “%(key)s” should be an object of names and values.") % {"key": key})
    return value


def _original(fields: Mapping[str, Any]) -> Original | None:
    if not fields:
        return None
    return Original(_text(fields, "format"), _text(fields, "type"), _text(fields, "text"))
