"""XML from strangers: no entities, nothing fetched, and bounded in size and depth."""

import re
from contextlib import suppress
from io import BytesIO

from lxml import etree

from evenmark.errors import InputError
from evenmark.tables.limits import check_bytes
from evenmark.wording import gettext, gettext_noop
from itembank.formats import limits

Element = etree._Element

LATE_DECLARATION = re.compile(rb"(?:\xef\xbb\xbf)?(\s++)(<\?xml[^>]*>)")
LINE = re.compile(r"(?<=line )[0-9]+")
TOO_DEEP = "boolean(" + "/*" * (limits.MAX_XML_DEPTH + 1) + ")"


def parse_xml(content: bytes, name: str = "", first_line: int = 1) -> Element:
    """The root element, without comments. An `InputError` calls the document by `name`."""
    name, tags = name or gettext("The file"), content.count(b"<")
    check_bytes(name, len(content))
    limits.check(name, gettext_noop("XML tags"), tags, limits.MAX_XML_TAGS)
    has_prolog = not content.startswith(b"<") or not content[1:2].isalpha()
    if has_prolog:
        # Editors and PHP scripts leave blank lines before the declaration.
        if late := LATE_DECLARATION.match(content):
            content = late[2] + late[1] + content[late.end() :]
        peek_root(content, name)
    # `huge_tree` admits an embedded file past 10 MB. The checks here stand in for its guards.
    parser = etree.XMLParser(
        resolve_entities=False, huge_tree=True, remove_comments=True, remove_pis=True
    )
    try:
        root = etree.fromstring(content, parser)
    except etree.XMLSyntaxError as error:
        if "depth" in error.msg:
            raise _too_deep(name) from error
        cause = LINE.sub(lambda line: str(int(line[0]) + first_line - 1), error.msg)
        raise InputError(
            gettext("%(name)s is not well-formed XML: %(cause)s.") % {"name": name, "cause": cause}
        ) from error
    # With an outside DTD, which is never fetched, an unknown entity is only a warning.
    if has_prolog and any(entry.type_name == "WAR_UNDECLARED_ENTITY" for entry in parser.error_log):
        raise _has_entities(name)
    if tags > limits.MAX_XML_DEPTH and root.xpath(TOO_DEEP):
        raise _too_deep(name)
    return root


def peek_root(content: bytes, name: str) -> Element | None:
    """The root's opening tag, if there is one. Any entity is declared before it, and refused."""
    starts = etree.iterparse(
        BytesIO(content), ("start",), resolve_entities=False, recover=True, huge_tree=True
    )
    with suppress(etree.XMLSyntaxError):
        for _, root in starts:
            declared = root.getroottree().docinfo.internalDTD
            if declared is not None and declared.entities():
                raise _has_entities(name)
            return root
    return None


def _has_entities(name: str) -> InputError:
    return InputError(
        gettext(
            "%(name)s uses XML entities, which are refused because they can read other "
            "files or exhaust memory. Write out their text, and delete the <!DOCTYPE>."
        )
        % {"name": name}
    )


def _too_deep(name: str) -> InputError:
    return InputError(
        gettext("%(name)s nests its XML more than %(limit)s levels deep.")
        % {"name": name, "limit": limits.MAX_XML_DEPTH}
    )
