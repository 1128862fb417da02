"""Writing items as a QTI 1.2 package, with a Canvas question bank for each category."""

import re
from collections import defaultdict
from collections.abc import Sequence

from evenmark.wording import gettext
from itembank.formats.losses import Unwritable, lost_settings, write_each
from itembank.formats.qti import sidecar
from itembank.formats.qti.canvas_item import CanvasItem, metadata
from itembank.formats.qti.elements import NOT_IN_XML, V1_NAMESPACE, attribute, standalone
from itembank.formats.qti.links import relink_xml
from itembank.formats.qti.originals import FORMATS, V1, element_of, extras_of
from itembank.formats.qti.package_writer import LinkedFiles, PackageWriter, digest
from itembank.formats.qti.reading import inner_package
from itembank.items import Export, Item, ItemType

# Canvas turns anything else into "_", which would make two ids one.
IDENT = re.compile(r"[A-Za-z_][A-Za-z0-9_-]{0,99}")


def write_qti(items: Sequence[Item]) -> Export:
    """A zip for Canvas's “QTI .zip file” import. The same items give the same bytes."""
    writer = _Writer()
    _, losses = write_each(items, writer.add)
    return Export(writer.content(), losses)


class _Writer:
    def __init__(self) -> None:
        self.packages = {V1: PackageWriter(V1)}
        self.banks: defaultdict[str, list[str]] = defaultdict(list)
        self.entries: dict[str, sidecar.Entry] = {}
        self.idents: set[str] = set()
        self.repeats: defaultdict[str, int] = defaultdict(int)

    def add(self, item: Item, lost: list[str]) -> None:
        files = LinkedFiles(item)
        add = self._add_original if item.type is ItemType.OTHER else self._add_editable
        format = add(item, files, lost)
        self.packages[format].linked |= files.placed
        lost += (
            gettext("the file “%(name)s”, to which no text links") % {"name": name}
            for name in files.unused
        )

    def _add_editable(self, item: Item, files: LinkedFiles, lost: list[str]) -> str:
        extras = extras_of(item)
        written = CanvasItem(item, extras, files.link, lost)
        ident = self._ident(item, item.id)
        xml, removed = NOT_IN_XML.subn("", written.xml(ident))
        self._file_in_bank(item, ident, xml, written.credits)
        lost += extras.others + [gettext("its control characters")] * bool(removed)
        if item.original and item.original.format not in FORMATS:
            lost += lost_settings(item, V1)
        return V1

    def _add_original(self, item: Item, files: LinkedFiles, lost: list[str]) -> str:
        element = element_of(item)
        if element is None or item.original is None:
            raise Unwritable(
                gettext("a “%(type)s” question, which goes back only to the format that it came in")
                % {"type": item.original.type}
                if item.original
                else gettext("a question, which goes back only to the format that it came in")
            )
        relink_xml(element, files.link)
        format = item.original.format
        if format == V1:
            ident = self._ident(item, element.get("ident", ""))
            element.set("ident", ident)
            self._file_in_bank(item, ident, standalone(element), [])
            return format
        name = f"{self._ident(item, item.id)}.item.xml"
        package = self.packages.setdefault(format, PackageWriter(format))
        package.documents[name] = standalone(element)
        self.entries[name] = sidecar.entry_for(item, attribute(element, "identifier"), (), [])
        lost.append(
            gettext(
                "its place in Canvas: it is in QTI %(version)s, and is kept "
                "unchanged in the package's %(file)s"
            )
            % {"version": f"{format[-2]}.{format[-1]}", "file": inner_package(format)}
        )
        return format

    def _ident(self, item: Item, wanted: str) -> str:
        """A name that no other item has, and that is the same in the next export.

        Canvas updates the question that it has under that name instead of adding another.
        """
        ident = wanted
        while not IDENT.fullmatch(ident) or ident.lower() in self.idents:
            seed = item.id or repr((item.stem, item.choices))
            self.repeats[seed] += 1
            ident = "i" + digest(f"{self.repeats[seed]} {seed}")
        self.idents.add(ident.lower())
        return ident

    def _file_in_bank(self, item: Item, ident: str, xml: str, credits: list[float]) -> None:
        title = NOT_IN_XML.sub("", sidecar.bank_title(item.path)).strip() or sidecar.UNFILED
        self.banks[title].append(xml)
        self.entries[ident] = sidecar.entry_for(item, ident, sidecar.bank_path(title), credits)

    def content(self) -> bytes:
        outer = self.packages[V1]
        for title, questions in (self.banks or {sidecar.UNFILED: []}).items():
            ident = "b" + digest(title)
            outer.documents[f"{ident}.xml"] = "\n".join(
                [
                    f'<questestinterop xmlns="{V1_NAMESPACE}">',
                    f'<objectbank ident="{ident}">{metadata(bank_title=title)}',
                    *questions,
                    "</objectbank>\n</questestinterop>",
                ]
            )
        for format, package in self.packages.items():
            if format != V1:
                outer.unlisted[inner_package(format)] = package.content()
        entries = {key: entry for key, entry in self.entries.items() if entry}
        outer.unlisted[sidecar.NAME] = sidecar.to_bytes(entries)
        return outer.content()
