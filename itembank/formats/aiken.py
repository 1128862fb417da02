"""Aiken: a question, its lettered choices, and a line such as “ANSWER: B”."""

import re
from dataclasses import dataclass, field

from evenmark.wording import gettext
from itembank.formats.answers import KANA, folded, labels_in, usual_credits
from itembank.formats.gathering import Broken, Gathering, quoted
from itembank.items import BankReading, Choice, Item, ItemType
from itembank.markup import from_plain

CHOICE = re.compile(rf"[(（]?([A-Za-zＡ-Ｚａ-ｚ{KANA}])[.)．）]\s*(.*)")
ANSWER = re.compile(
    r"^[^\S\n]*(?:(?:correct )?answer|ans|正解|正答|解答|答え?)[^\S\n]*[:：](.*)", re.I | re.M
)
FIRST_LABELS = ("a", "ア")


@dataclass
class Draft:
    """A question whose answer line has not come yet."""

    line: int
    stem: list[str]
    labels: list[str] = field(default_factory=list)
    texts: list[list[str]] = field(default_factory=list)
    lettered: list[str] = field(default_factory=list)
    """The lines after the stem, as they were typed."""


def read_aiken(name: str, text: str) -> BankReading:
    gathering = Gathering(name, "aiken")
    lines = [(n, line) for n, raw in enumerate(text.split("\n"), 1) if (line := raw.strip())]
    choices = [CHOICE.match(line) for _, line in lines]
    labels = [folded(choice[1]) if choice else "" for choice in choices] + [""]
    draft: Draft | None = None
    for at, (number, line) in enumerate(lines):
        choice, label = choices[at], labels[at]
        # What comes before the first choice is the question, even “E. coli is…” or “A. Smith…”.
        before_choices = labels[at + 1] in FIRST_LABELS
        adjoins = number == lines[at - 1][0] + 1
        if answer := ANSWER.match(line):
            if draft:
                gathering.add(
                    gettext("line %(line)s") % {"line": draft.line}, _item, draft, answer[1]
                )
            else:
                gathering.fault(
                    gettext("line %(line)s") % {"line": number},
                    gettext("This answer has no question before it."),
                )
            draft = None
        elif draft and choice and not before_choices and (draft.labels or label in FIRST_LABELS):
            draft.labels.append(label)
            draft.texts.append([choice[2]])
            draft.lettered.append(line)
        elif draft and choice and before_choices and _letters_differ(draft, lines[at + 1][1]):
            # Statements a) to c) belong to the question, if choices A) to D) come after them.
            draft = Draft(draft.line, [*draft.stem, *draft.lettered, line])
        elif label in FIRST_LABELS and not before_choices:
            gathering.fault(
                gettext("line %(line)s") % {"line": number},
                gettext("This choice has no question before it."),
            )
        elif draft and adjoins and not (draft.labels and before_choices):
            (draft.texts[-1] if draft.texts else draft.stem).append(line)
            draft.lettered += [line] if draft.texts else []
        else:
            _report_unfinished(gathering, draft)
            draft = Draft(number, [line])
    _report_unfinished(gathering, draft)
    return gathering.reading()


def _letters_differ(draft: Draft, first_choice: str) -> bool:
    return bool(draft.lettered) and draft.lettered[0].lstrip("(（")[0] not in first_choice[:2]


def _report_unfinished(gathering: Gathering, draft: Draft | None) -> None:
    if draft:
        if draft.labels:
            cause = gettext("%(stem)s has no line such as “ANSWER: B” after it.")
        else:
            cause = gettext("%(stem)s has no choices after it.")
        gathering.fault(
            gettext("line %(line)s") % {"line": draft.line}, cause % {"stem": quoted(draft.stem[0])}
        )


def _item(draft: Draft, answer: str) -> Item:
    if len(set(draft.labels)) < len(draft.labels):
        raise Broken(gettext("Two of its choices have the same letter. Is an ANSWER line missing?"))
    repeated = CHOICE.match(answer.strip())  # As in “ANSWER: B) Paris”.
    named = set(labels_in(repeated[1] if repeated and [repeated[2]] in draft.texts else answer))
    if not named or not named.issubset(draft.labels):
        raise Broken(
            gettext("Its answer %(answer)s is not the letter of one of its choices.")
            % {"answer": quoted(answer)}
        )
    right = [draft.labels.index(label) for label in named]
    credits = usual_credits(len(draft.texts), right, len(right) > 1)
    texts = [from_plain("\n".join(lines)) for lines in draft.texts]
    stem = from_plain("\n".join(draft.stem))
    choices = tuple(map(Choice, texts, credits))
    return Item("", ItemType.CHOICE, stem, choices=choices, multiple=len(right) > 1)
