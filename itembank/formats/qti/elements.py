"""Finding elements whatever their namespace, and writing them out again."""

import re
from collections import defaultdict
from copy import deepcopy
from functools import lru_cache

from lxml import etree

from itembank.formats.safe_xml import Element

V1_NAMESPACE = "http://www.imsglobal.org/xsd/ims_qtiasiv1p2"
XML_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")

Parts = defaultdict[str, list[Element]]


def name_of(element: Element) -> str:
    """The local name, with QTI 3's `qti-simple-choice` spelled as QTI 2's `simpleChoice`."""
    return _name(str(element.tag))


@lru_cache(maxsize=2_000)
def _name(tag: str) -> str:
    name = tag.rpartition("}")[2]
    if not name.startswith("qti-"):
        return name
    first, *rest = name.removeprefix("qti-").split("-")
    return first + "".join(map(str.capitalize, rest))


def attribute(element: Element, name: str) -> str:
    """An attribute by its QTI 2 name, in either version's spelling."""
    return (element.get(name) or element.get(_hyphenated(name)) or "").strip()


@lru_cache
def _hyphenated(name: str) -> str:
    return re.sub("[A-Z]", r"-\g<0>", name).lower()


def parts_of(element: Element) -> Parts:
    """An element and all within it, by name and in the order of the file."""
    parts: Parts = defaultdict(list)
    for part in element.iter(etree.Element):
        parts[_name(str(part.tag))].append(part)
    return parts


def text_of(element: Element) -> str:
    return (element.text or "").strip()


def standalone(element: Element) -> str:
    """An element's XML, the same whichever document it stood in."""
    # Copying drops the namespaces that only its ancestors use.
    text = etree.tostring(deepcopy(element), encoding="unicode", with_tail=False)
    start, _, rest = text.partition(">")
    return start.replace(f' xmlns="{V1_NAMESPACE}"', "") + ">" + rest
