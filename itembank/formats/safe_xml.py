"""XML from strangers: no entities, nothing fetched, and bounded in size and depth."""

import re
from io import BytesIO

from lxml import etree

from evenmark.errors import InputError
from evenmark.tables.limits import check_bytes
from itembank.formats import limits

Element = etree._Element

LATE_DECLARATION = re.compile(rb"(?:\xef\xbb\xbf)?(\s++)(<\?xml[^>]*>)")
TOO_DEEP = "boolean(" + "/*" * (limits.MAX_XML_DEPTH + 1) + ")"


def parse_xml(content: bytes, name: str = "The file") -> Element:
    """The root element, without comments. An `InputError` calls the document by `name`."""
    check_bytes(name, len(content))
    limits.check(name, "XML tags", content.count(b"<"), limits.MAX_XML_TAGS)
    # Editors and PHP scripts leave blank lines before the declaration.
    if late := LATE_DECLARATION.match(content):
        content = late[2] + late[1] + content[late.end() :]
    # `huge_tree` admits an embedded file past 10 MB. The checks here stand in for its guards.
    parser = etree.XMLParser(
        resolve_entities=False, huge_tree=True, remove_comments=True, remove_pis=True
    )
    try:
        _refuse_entities(content, name)
        root = etree.fromstring(content, parser)
    except etree.XMLSyntaxError as error:
        if "depth" in error.msg:
            raise _too_deep(name) from error
        raise InputError(f"{name} is not well-formed XML: {error.msg}.") from error
    # With an outside DTD, which is never fetched, an unknown entity is only a warning.
    if any(entry.type_name == "WAR_UNDECLARED_ENTITY" for entry in parser.error_log):
        raise _has_entities(name)
    if root.xpath(TOO_DEEP):
        raise _too_deep(name)
    return root


def _refuse_entities(content: bytes, name: str) -> None:
    """Read only as far as the root, by which point every entity has been declared."""
    starts = etree.iterparse(BytesIO(content), ("start",), resolve_entities=False, recover=True)
    for _, root in starts:
        declared = root.getroottree().docinfo.internalDTD
        if declared is not None and declared.entities():
            raise _has_entities(name)
        return


def _has_entities(name: str) -> InputError:
    return InputError(
        f"{name} uses XML entities, which are refused because they can read other files or "
        "exhaust memory. Write out their text, and delete the <!DOCTYPE>."
    )


def _too_deep(name: str) -> InputError:
    return InputError(f"{name} nests its XML more than {limits.MAX_XML_DEPTH} levels deep.")
