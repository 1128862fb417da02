"""Writing GIFT."""

import re
from collections.abc import Sequence

from evenmark.wording import gettext as _
from itembank.formats.attachments import inline_address, relinked
from itembank.formats.gathering import ANY_ANSWER
from itembank.formats.gift.syntax import escaped, label, masked, unmasked
from itembank.formats.losses import Unwritable, write_each
from itembank.formats.moodle.conventions import (
    fitted,
    html_of,
    id_number,
    kind_of,
    numeral,
    percent_of,
    under_categories,
    unpair,
)
from itembank.items import Choice, Export, Item, ItemType

NOT_IN_TAGS = re.compile(r"[<>`\x00-\x1f]")
NOT_IN_A_QUESTION = re.compile(r"^[^\S\n]*($|\$CATEGORY:)", re.M)


def write_gift(items: Sequence[Item]) -> Export:
    written, losses = write_each(items, _question)
    blocks = under_categories(written, lambda path: "$CATEGORY: " + path.replace("\\", "\\\\"))
    return Export(b"".join(f"{block}\n\n".encode(errors="replace") for block in blocks), losses)


class Fields:
    """Writes one item's text. GIFT has no files, so images go inside the HTML."""

    def __init__(self, item: Item) -> None:
        self.images = {image.name: image for image in item.images}
        self.unwritten = set(self.images)
        self.markdown: dict[str, str] = {}
        if item.original and item.original.format == "gift":
            sources = (unmasked(masked(line)) for line in item.original.text.split("\n"))
            self.markdown = {html_of(source, "markdown"): source for source in sources if source}
        self.format = "[markdown]" if item.stem in self.markdown else "[html]"

    def text(self, html: str, name_format: bool = False) -> str:
        format = "[markdown]" if html in self.markdown else "[html]"
        text = self.markdown.get(html, html)
        text = escaped(relinked(text, self._address) if self.images else text)
        # Text that opens like a format or a weight would be read as one.
        if name_format or (text and format != self.format) or text.lstrip().startswith(("[", "%")):
            return format + text
        return text

    def feedback(self, html: str, mark: str = "#") -> str:
        return mark + self.text(html) if html else ""

    def _address(self, name: str) -> str | None:
        address = inline_address(self.images[name]) if name in self.images else None
        if address:
            self.unwritten.discard(name)
        return address


def _question(item: Item, lost: list[str]) -> str:
    item = fitted(item, "gift", lost)
    labels = [label("id", number)] if (number := id_number(item, lost)) else []
    for tag in item.tags:
        if NOT_IN_TAGS.search(tag):
            lost.append(_("a tag with <, > or ` in it"))
        else:
            labels.append(label("tag", tag))
    comment = f"// {' '.join(labels)}\n" if labels else ""
    if item.type is ItemType.OTHER and item.original and item.original.format == "gift":
        if NOT_IN_A_QUESTION.search(item.original.text):
            raise Unwritable(_("a question whose GIFT is damaged"))
        return comment + item.original.text
    kind, fields = kind_of(item), Fields(item)
    text = (f"::{escaped(item.name)}::" if item.name else "") + fields.text(item.stem, True)
    if kind != "description":
        lines = [*_answers(item, kind, fields, lost), fields.feedback(item.feedback, "####")]
        inside = "".join(f"\n\t{line}" for line in lines if line)
        text += "{" + "#" * (kind == "numerical") + inside + ("\n}" if inside else "}")
        if item.points != 1:
            lost.append(_("its points"))
    elif item.feedback:
        lost.append("a description's feedback")
    if kind == "matching":
        lost.append(_("its Moodle settings, such as shuffling, penalties or hints"))
    if fields.unwritten:
        lost.append(_("a file that is not an image in the text"))
    return comment + text


def _answers(item: Item, kind: str, fields: Fields, lost: list[str]) -> list[str]:
    if kind == "multichoice":
        if not item.multiple and all(choice.credit != 1 for choice in item.choices):
            lost.append(_("that only one choice may be picked, since none has full credit"))
        signs = [
            "=" if choice.credit == 1 and not item.multiple else "~" + _weight(choice, 0, lost)
            for choice in item.choices
        ]
        if "~" not in "".join(signs):  # Without one, it would be read as a short answer.
            signs[-1] = "~%100%"
        return [
            sign + fields.text(choice.text) + fields.feedback(choice.feedback)
            for sign, choice in zip(signs, item.choices, strict=True)
        ]
    if kind == "truefalse":
        truth = item.choices[0].credit > item.choices[1].credit
        right, wrong = (fields.text(c.feedback) for c in item.choices[:: 1 if truth else -1])
        word = "TRUE" if truth else "FALSE"
        return [word + (f"#{wrong}#{right}" if right else f"#{wrong}" if wrong else "")]
    if kind == "shortanswer":
        return _short_answers(item.choices, fields, lost)
    if kind == "numerical":
        return [
            _number(choice, position == len(item.choices) > 1, lost)
            + fields.feedback(choice.feedback)
            for position, choice in enumerate(item.choices, 1)
        ]
    if kind == "matching":
        pairs = map(unpair, item.choices)
        return [f"={_without_arrows(fields.text(a))} -> {escaped(b)}" for a, b in pairs]
    return []


def _short_answers(choices: Sequence[Choice], fields: Fields, lost: list[str]) -> list[str]:
    # An = and a -> together make a matching question, but a lone answer needs no =.
    has_arrow = any("->" in choice.text for choice in choices)
    if has_arrow and len(choices) > 1:
        raise Unwritable(_("a short-answer question with “->” in one of several answers"))
    return [
        ("" if has_arrow else "=")
        + _weight(choice, 1, lost)
        + ("[plain]" if choice.text.lstrip().startswith(("[", "%")) else "")
        + escaped(choice.text)
        + _without_arrows(fields.feedback(choice.feedback))
        for choice in choices
    ]


def _number(choice: Choice, is_last: bool, lost: list[str]) -> str:
    if is_last and choice.text == ANY_ANSWER and not choice.credit:
        return "~"
    return f"={_weight(choice, 1, lost)}{escaped(choice.text)}:{numeral(choice.tolerance)}"


def _weight(choice: Choice, usual: float, lost: list[str]) -> str:
    return "" if choice.credit == usual else f"%{percent_of(choice.credit, lost)}%"


def _without_arrows(html: str) -> str:
    """HTML that looks the same. Comments go, since their ends cannot be spelt another way."""
    return re.sub("<!--[^<]*?-->", "", html).replace("->", "-&gt;")
