"""What an item's original says of how answers are marked, and `Item` has no field for."""

from contextlib import suppress
from dataclasses import dataclass, field

from evenmark.wording import gettext as _
from itembank.formats.gathering import Broken, number
from itembank.formats.losses import Unwritable
from itembank.formats.moodle.conventions import html_of
from itembank.formats.moodle.fields import text_of, value_of
from itembank.formats.moodle.settings import original_question
from itembank.formats.qti.originals import extras_of
from itembank.formats.safe_xml import Element
from itembank.items import Item


@dataclass(frozen=True)
class MarkingSettings:
    minds_case: bool = False
    units: dict[str, float] = field(default_factory=dict)
    """How many of each unit make one of the first, in which the answers are given."""
    if_right: str = ""
    """HTML feedback on any right answer, and likewise the next two."""
    if_partly_right: str = ""
    if_wrong: str = ""


def marking_settings(item: Item) -> MarkingSettings:
    if item.original and item.original.format == "moodle":
        with suppress(Unwritable):
            return _from_moodle(original_question(item.original))
    extras = extras_of(item)
    minds_case = _("its case-sensitive marking") in extras.others
    return MarkingSettings(minds_case, {}, extras.right, extras.wrong, extras.wrong)


def _from_moodle(question: Element) -> MarkingSettings:
    def feedback(tag: str) -> str:
        part = question.find(tag)
        return "" if part is None else html_of(text_of(part), part.get("format", "html"))

    units = {}
    for unit in question.iterfind("units/unit"):
        with suppress(Broken):
            multiplier = number(value_of(unit.find("multiplier")) or 1, "")
            if multiplier and (name := value_of(unit.find("unit_name"))):
                units[name] = multiplier
    return MarkingSettings(
        minds_case=value_of(question.find("usecase")) in ("1", "true"),
        units=units,
        if_right=feedback("correctfeedback"),
        if_partly_right=feedback("partiallycorrectfeedback"),
        if_wrong=feedback("incorrectfeedback"),
    )
