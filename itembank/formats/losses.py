"""What every writer does with each item: write it, and list what was left behind."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from evenmark.wording import gettext as _
from evenmark.wording import gettext_noop
from itembank.formats import wildcards
from itembank.items import Item, ItemType, Loss

T = TypeVar("T")

SOURCE_LABELS = {"moodle": "Moodle XML", "gift": "GIFT", "table": gettext_noop("spreadsheet")}
RIGHT_FEEDBACK = gettext_noop("its feedback for any right answer")
WRONG_FEEDBACK = gettext_noop("its feedback for any wrong answer")
TAG = re.compile(r"<(\w+)")
MOODLE_SETTINGS = {
    gettext_noop("the shuffling of its choices"): {"shuffleanswers"},
    gettext_noop("how its choices are labelled and introduced"): {
        "answernumbering",
        "showstandardinstruction",
    },
    gettext_noop("its penalty for a wrong try"): {"penalty"},
    gettext_noop("its hints"): {"hint"},
    gettext_noop("its units"): {
        "units",
        "unitgradingtype",
        "unitpenalty",
        "unitsleft",
        "showunits",
    },
    gettext_noop("that upper and lower case differ"): {"usecase"},
    gettext_noop("its feedback on the response as a whole"): {
        "correctfeedback",
        "partiallycorrectfeedback",
    }
    | {"incorrectfeedback", "shownumcorrect"},
    gettext_noop("its notes for graders"): {"graderinfo"},
    gettext_noop("how an essay is to be handed in"): {
        "responseformat",
        "responserequired",
        "responsetemplate",
    }
    | {"responsefieldlines", "minwordlimit", "maxwordlimit", "attachments", "filetypeslist"},
    gettext_noop("its course tags"): {"coursetags"},
    gettext_noop("that it is hidden"): {"hidden"},
    gettext_noop("Markdown formatting"): {"markdown"},
    wildcards.LOSS: {wildcards.WILDCARDS},
}


class Unwritable(Exception):
    """The format cannot hold this item at all. The message says what it lacks."""


def write_each(
    items: Sequence[Item], write: Callable[[Item, list[str]], T]
) -> tuple[list[tuple[Item, T]], tuple[Loss, ...]]:
    """Each item that could be written, with its written form. `write` adds to the losses."""
    written, losses = [], []
    for position, item in enumerate(items):
        lost: list[str] = []
        try:
            written.append((item, write(item, lost)))
        except Unwritable as error:
            losses.append(Loss(position, str(error), whole_item=True))
        else:
            losses += [Loss(position, _(what)) for what in dict.fromkeys(lost)]
    return written, tuple(losses)


def lost_settings(item: Item, format: str) -> list[str]:
    """What only the item's own format can say, if this is another."""
    original = item.original
    if original is None or original.format == format:
        return []
    source = _(SOURCE_LABELS.get(original.format, "QTI"))
    if item.type is ItemType.OTHER:
        return [
            _("all but the text of a %(source)s “%(type)s” question")
            % {"source": source, "type": original.type}
        ]
    if original.format == "gift":
        markdown = [_("Markdown formatting")] if original.text else []
        return markdown + [wildcards.LOSS] * wildcards.has_wildcards(item)
    if source == "QTI":
        # The QTI package imports this module.
        from itembank.formats.qti.originals import extras_of

        extras = extras_of(item)
        feedback = {RIGHT_FEEDBACK: extras.right, WRONG_FEEDBACK: extras.wrong}
        named = [*(what for what, text in feedback.items() if text), *extras.others]
        return named or [_("its QTI settings")]
    if original.format != "moodle":
        return [_("its %(source)s settings") % {"source": source}]
    tags = TAG.findall(original.text)
    named = [what for tag in tags for what, marks in MOODLE_SETTINGS.items() if tag in marks]
    return named or [_("its Moodle settings")]


def without_blank_choices(item: Item, lost: list[str]) -> Item:
    """The item for a format in which a blank choice is no choice."""
    if item.type not in (ItemType.CHOICE, ItemType.SHORT_ANSWER, ItemType.NUMERICAL):
        return item
    kept = tuple(choice for choice in item.choices if choice.text.strip())
    if len(kept) < (2 if item.type is ItemType.CHOICE else 1):
        raise Unwritable(_("a question with too few answers"))
    if len(kept) == len(item.choices):
        return item
    if any(choice.credit > 0 and not choice.text.strip() for choice in item.choices):
        raise Unwritable(_("a question whose right answer is blank"))
    lost.append(_("a blank choice"))
    return replace(item, choices=kept)
