"""The gaps of a cloze question, such as {1:MULTICHOICE:=Paris~Lyon}, checked as Moodle does."""

import re

from evenmark.wording import gettext as _
from itembank.formats.gathering import Broken, check_choice_count, numerical_answer
from itembank.formats.moodle.conventions import GAP, credit_of
from itembank.items import Choice

OPENING = re.compile(
    r"\{[0-9]*:(?:(?P<number>NUMERICAL|NM)|(?P<one>MULTICHOICE(?:_[VHS]+)?|MC[VHS]*)"
    r"|(?P<several>MULTIRESPONSE(?:_[HS]+)?|MR[HS]*)|SHORTANSWER(?:_C)?|SAC?|MWC?):"
)
CLOSING = re.compile(r"(?<!\\)\}")
ANSWER = re.compile(r"(?:(=)|%(-?[0-9]+(?:[.,][0-9]*)?)%)?(.*?)(?:(?<![\\&])#(.*))?", re.S)


def opened_cloze(html: str) -> tuple[str, list[Choice]]:
    """The text with its gaps left blank, and the answers of them all."""
    pieces, choices, end = [], list[Choice](), 0
    while (opening := OPENING.search(html, end)) and (
        closing := CLOSING.search(html, opening.end())
    ):
        pieces.append(html[end : opening.start()])
        answers = html[opening.end() : closing.start()]
        check_choice_count(len(choices) + answers.count("~"))
        choices += _answers(answers, opening.lastgroup, len(pieces))
        end = closing.end()
    if not pieces:
        raise Broken(_("A cloze question needs a gap, such as {1:SHORTANSWER:=Paris}."))
    return GAP.join([*pieces, html[end:]]), choices


def _answers(text: str, kind: str | None, gap: int) -> list[Choice]:
    choices = [
        Choice(found[3], 1.0 if found[1] else credit_of(found[2] or "0"), found[4] or "")
        for each in re.split(r"(?<![\\&])~", text)
        if (found := ANSWER.fullmatch(each)) and found[3].strip()
    ]
    if kind in ("one", "several") and len(choices) < 2:
        raise Broken(_("Gap %(gap)s needs at least two choices.") % {"gap": gap})
    best = max((choice.credit for choice in choices), default=0)
    if best <= 0 or (best < 1 and kind != "several"):
        raise Broken(_("Gap %(gap)s has no answer with full credit.") % {"gap": gap})
    if kind == "number":
        for choice in choices:
            numerical_answer(choice.text.partition(":")[0].strip().replace(",", "."))
    return choices
