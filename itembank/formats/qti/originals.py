"""A question's own XML: made into an item on the way in, and consulted on the way out."""

import mimetypes
import posixpath
from contextlib import suppress
from dataclasses import replace

from lxml import etree

from evenmark.errors import InputError
from evenmark.wording import gettext as _
from itembank.formats.gathering import Broken, file_content
from itembank.formats.qti.answers import Extras, Question
from itembank.formats.qti.elements import name_of, parts_of, standalone, text_of
from itembank.formats.qti.links import ItemFiles, readable, relink_xml
from itembank.formats.qti.v1_item import read_v1
from itembank.formats.qti.v2_item import VERSIONS, read_v2, version_of
from itembank.formats.safe_xml import Element, parse_xml
from itembank.items import Item, ItemType, Original

V1 = "qti12"
FORMATS = (V1, *VERSIONS)
PASSAGES = ("{*}include", "{*}assessmentStimulusRef", "{*}qti-assessment-stimulus-ref")
MAX_PASSAGES = 20


def item_of(element: Element, files: ItemFiles) -> Item:
    """The item with its files, and with its original unless `Item` holds all that it says."""
    is_v1 = name_of(element) == "item"
    if is_v1:
        relink_xml(element, files.link)
        _extract_embedded(element, files)
    else:
        _relink_with_passages(element, files)
    question = _read(element)
    original = None
    if question.extras or question.item.type is ItemType.OTHER:
        original = Original(
            V1 if is_v1 else version_of(element), question.kind, standalone(element)
        )
    return replace(question.item, images=files.images(), original=original)


def element_of(item: Item) -> Element | None:
    """The item's original, if that is QTI."""
    if item.original and item.original.format in FORMATS:
        with suppress(InputError):
            return parse_xml(item.original.text.encode(errors="replace"))
    return None


def extras_of(item: Item) -> Extras:
    """What an editable item's QTI original says that the item does not."""
    if (element := element_of(item)) is not None:
        with suppress(Broken):
            return _read(element).extras
    return Extras()


def _read(element: Element) -> Question:
    return read_v1(element) if name_of(element) == "item" else read_v2(element)


def _extract_embedded(element: Element, files: ItemFiles) -> None:
    for media in element.iter("{*}matimage", "{*}mataudio", "{*}matvideo"):
        if text_of(media) and not media.get("uri"):
            kinds = (media.get(name) for name in ("imagtype", "audiotype", "videotype"))
            extension = mimetypes.guess_extension(next(filter(None, kinds), "image/jpeg")) or ""
            name = "embedded" + extension
            media.set("uri", files.add(name, file_content(name, text_of(media))))
            media.text = None


def _relink_with_passages(element: Element, files: ItemFiles) -> None:
    """Copy in the passages that several items share, so that each item stands alone."""
    references = [each for each in element.iter(*PASSAGES) if each.get("href")]
    if len(references) > MAX_PASSAGES:
        raise Broken(_("It includes more than %(limit)s other files.") % {"limit": MAX_PASSAGES})
    links = [reference.attrib.pop("href") for reference in references]
    relink_xml(element, files.link)
    bodies, beside = parts_of(element)["itemBody"], files.beside
    for reference, link in reversed(list(zip(references, links, strict=True))):
        path = files.package.find(link, beside)
        if path is None or not bodies:
            reference.set("href", link)
            files.missing.append(readable(link))
            continue
        try:
            passage = parse_xml(files.package.read(path), posixpath.basename(path))
        except InputError as error:
            raise Broken(str(error)) from error
        files.beside = path
        relink_xml(passage, files.link)
        _put_in(passage, reference, bodies[0])


def _put_in(passage: Element, reference: Element, body: Element) -> None:
    passage = next(iter(parts_of(passage)["stimulusBody"]), passage)
    if name_of(passage) == "stimulusBody":
        passage.tag = etree.QName(etree.QName(body).namespace, "div").text
    passage.tail = reference.tail
    parent = reference.getparent()
    assert parent is not None
    parent.replace(reference, passage)
    if name_of(reference) != "include":
        body.insert(0, passage)
