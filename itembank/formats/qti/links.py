"""The links from questions to files: finding the files in a package, and changing the links."""

import posixpath
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable
from html import escape, unescape
from urllib.parse import unquote

from lxml import etree

from itembank.formats.archives import Archive
from itembank.formats.attachments import Attachments
from itembank.formats.qti.elements import name_of
from itembank.formats.safe_xml import Element

Relink = Callable[[str], str]

LINK_ATTRIBUTES = ("src", "href", "data", "poster", "uri")
HTML_HOLDERS = ("mattext", "matemtext", "mat_formattedtext")
TAG = re.compile(r"""<[a-zA-Z](?:=\s*+"[^"]*+"|=\s*+'[^']*+'|[^<>])*+>""")
ATTRIBUTE = re.compile(r"""(?<=\s)([^\s=]++)\s*+=\s*+("[^"]*+"|'[^']*+'|[^\s>]++)""")
ELSEWHERE = re.compile(r"[a-z][a-z0-9+.-]+:|//|#|/equation_images/|$", re.IGNORECASE)
# How Canvas, Common Cartridge and Respondus write "the package's own files".
BASE = re.compile(r"^(?:(?:\$|%24)IMS[\w-]*(?:\$|%24)|%%LINKPATH%%)?/*")
FILE_NAME = re.compile(r"\.\w{2,5}$")


def relink_html(html: str, relink: Relink) -> str:
    """The HTML with its links changed, and everything else exactly as it was."""

    def in_attribute(found: re.Match[str]) -> str:
        if found[1].lower() not in LINK_ATTRIBUTES:
            return found[0]
        old = unescape(found[2][1:-1] if found[2][0] in "\"'" else found[2])
        new = relink(old)
        return found[0] if new == old else f'{found[1]}="{escape(new)}"'

    if "=" not in html:
        return html
    return TAG.sub(lambda tag: ATTRIBUTE.sub(in_attribute, tag[0]), html)


def relink_xml(question: Element, relink: Relink) -> None:
    """Change the links in a question's attributes, and in the HTML that QTI 1.2 holds as text."""
    for holder in _HOLDERS(question):
        if holder.text and name_of(holder) in HTML_HOLDERS and is_html(holder):
            holder.text = relink_html(holder.text, relink)
        for name in LINK_ATTRIBUTES:
            if link := holder.get(name):
                holder.set(name, relink(link))


_HOLDERS = etree.XPath(
    f".//*[{' or '.join('@' + name for name in LINK_ATTRIBUTES)} or contains(text(), '=')]"
)


def is_html(holder: Element) -> bool:
    return "html" in holder.get("texttype", "").lower() or name_of(holder) == "mat_formattedtext"


class PackageFiles:
    """The files that a package's questions link to. A lone XML file has none."""

    def __init__(self, archive: Archive | None, folder: str = "") -> None:
        self.archive, self.folder = archive, folder
        self._contents: dict[str, bytes] = {}
        self._by_name: defaultdict[str, list[str]] = defaultdict(list)
        for path in archive.names if archive else ():
            self._by_name[posixpath.basename(path).casefold()].append(path)

    def find(self, link: str, beside: str) -> str | None:
        """Where a link leads. Exporters disagree on the folder from which links start."""
        if self.archive is None or ELSEWHERE.match(link):
            return None
        bare = BASE.sub("", link)
        for start in (beside, self.folder + "web_resources/", self.folder):
            if path := self.archive.find(bare, start):
                return path
        ending = "/" + unicodedata.normalize("NFC", readable(link)).casefold()
        named = self._by_name.get(posixpath.basename(ending), [])
        fitting = [path for path in named if f"/{path.casefold()}".endswith(ending)] or named
        return fitting[0] if len(fitting) == 1 else None

    def read(self, path: str) -> bytes:
        """A file's bytes, which are held once however many questions show it."""
        if path not in self._contents and self.archive:
            self._contents[path] = self.archive.read(path)
        return self._contents[path]


class ItemFiles(Attachments):
    """Gathers one question's files, and gives the links by which its HTML refers to them."""

    def __init__(self, package: PackageFiles, beside: str) -> None:
        super().__init__()
        self.package, self.beside = package, beside
        self.missing: list[str] = []

    def link(self, link: str) -> str:
        if path := self.package.find(link, self.beside):
            return self.add(posixpath.basename(path), self.package.read(path))
        if not ELSEWHERE.match(link) and FILE_NAME.search(readable(link)):
            self.missing.append(readable(link))
        return link


def readable(link: str) -> str:
    return unquote(re.split("[?#]", BASE.sub("", link))[0]).replace("\\", "/")
