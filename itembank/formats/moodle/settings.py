"""The parts of an editable Moodle question that `Item` has no field for.

They wait in `Item.original` as a <question> that holds nothing else, so an edit cannot disturb
them. What Moodle's importer assumes anyway is left out: a usual question has no original.
"""

from html import escape

from lxml import etree

from evenmark.errors import InputError
from evenmark.wording import gettext as _
from itembank.formats.losses import Unwritable
from itembank.formats.moodle.conventions import html_of
from itembank.formats.safe_xml import Element, parse_xml
from itembank.formats.wildcards import WILDCARDS
from itembank.items import Item, Original

FIELDS = {"name", "questiontext", "generalfeedback", "defaultgrade", "idnumber", "tags", "answer"}
FIELDS |= {"single", "image", "image_base64"}
FOR_ANY_TYPE = {"penalty", "hidden", "hint", "coursetags"}
COMMON = {"penalty": "0.3333333", "hidden": "0"}
USUAL = {
    "multichoice": COMMON | {"shuffleanswers": "0", "answernumbering": "abc"},
    "truefalse": COMMON | {"penalty": "1"},
    "shortanswer": COMMON | {"usecase": "0"},
    "numerical": COMMON | {"unitgradingtype": "0", "unitpenalty": "0.1", "unitsleft": "0"},
    "essay": COMMON
    | {"responseformat": "editor", "responserequired": "1", "responsefieldlines": "15"}
    | {"attachments": "0", "attachmentsrequired": "0"},
    "matching": COMMON | {"shuffleanswers": "1"},
    "description": {},
}
NOTHING_IF_BLANK = {"correctfeedback", "partiallycorrectfeedback", "incorrectfeedback"}
NOTHING_IF_BLANK |= {"graderinfo", "responsetemplate", "instructions", "units", "filetypeslist"}
NOTHING_IF_BLANK |= {"minwordlimit", "maxwordlimit"}
MARKDOWN = "markdown"
"""Our own element, for the source of a field that was written in Markdown."""


def kept_settings(
    kind: str, parts: list[Element], markdown: list[str], wild: bool
) -> Original | None:
    assumed = USUAL[kind] | {"maxbytes": "0", "showstandardinstruction": "1"}
    if kind == "numerical":
        assumed["showunits"] = "0" if any(p.tag == "units" and len(p) for p in parts) else "3"
    # Where a setting is repeated, Moodle takes the first.
    seen: set[object] = set()
    kept = [f"<{WILDCARDS}/>"] if wild else []
    for part in parts:
        tag = str(part.tag)
        if tag in FIELDS or (tag in assumed and tag in seen):
            continue
        seen.add(tag)
        if tag in assumed and _plainly(part.text or "") == assumed[tag]:
            continue
        if tag not in NOTHING_IF_BLANK or etree.tostring(part, method="text", encoding=str).strip():
            kept.append(as_text(part))
    kept += [f"<{MARKDOWN}>{escape(source)}</{MARKDOWN}>" for source in dict.fromkeys(markdown)]
    return Original("moodle", kind, f"<question>{''.join(kept)}</question>") if kept else None


def restored_settings(item: Item, kind: str, lost: list[str]) -> tuple[str, dict[str, str]]:
    """The item's settings as XML, and the Markdown from which any of its HTML came."""
    usual, kept, markdown = dict(USUAL[kind]), [], {}
    if item.original and item.original.format == "moodle":
        for part in original_question(item.original):
            if part.tag == MARKDOWN:
                markdown[html_of(part.text or "", "markdown")] = part.text or ""
            elif part.tag == WILDCARDS:
                continue
            elif item.original.type == kind or part.tag in FOR_ANY_TYPE:
                usual.pop(str(part.tag), None)
                kept.append(as_text(part))
            else:
                lost.append(_("the Moodle settings of the type that it had before"))
    return "".join([*(f"<{tag}>{value}</{tag}>" for tag, value in usual.items()), *kept]), markdown


def original_question(original: Original) -> Element:
    """The kept XML. It is checked again, as JSON Lines can bring in any text as an original."""
    try:
        question = parse_xml(original.text.encode(errors="replace"))
    except InputError as error:
        raise Unwritable(_("a question whose Moodle XML is damaged")) from error
    if question.tag != "question":
        raise Unwritable(_("a question whose Moodle XML is damaged"))
    return question


def as_text(element: Element) -> str:
    return etree.tostring(element, encoding=str, with_tail=False)


def _plainly(value: str) -> str:
    value = value.strip()
    if "." in value:
        return value.rstrip("0").removesuffix(".")
    return "0" if value == "false" else value
