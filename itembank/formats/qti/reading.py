"""Reading a QTI file or package: every question once, in its category."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from evenmark.errors import InputError
from evenmark.tables import Source
from evenmark.wording import gettext as _
from itembank.formats.archives import Archive, is_zip
from itembank.formats.gathering import Gathering
from itembank.formats.qti import package, sidecar
from itembank.formats.qti.elements import name_of, text_of
from itembank.formats.qti.links import ItemFiles, PackageFiles
from itembank.formats.qti.originals import item_of
from itembank.formats.qti.v1_item import fields_of
from itembank.formats.qti.v2_item import VERSIONS
from itembank.formats.safe_xml import Element, parse_xml
from itembank.items import BankReading, Item

ROOTS = ("questestinterop", "assessmentItem", "assessmentTest")
RESPONDUS_ID = re.compile(r"QUE_\d{4,}")
Path = tuple[str, ...]


def inner_package(version: str) -> str:
    """Where an export keeps the originals of a later QTI version."""
    return f"not_for_canvas/{version}.zip"


def is_qti(root: Element) -> bool:
    return name_of(root) in ROOTS


def read_qti(source: Source) -> BankReading:
    """The questions in one XML file or in a zip package."""
    reader = _Reader(source.name)
    if is_zip(source.content):
        archive = Archive(source)
        folder = package.manifest_folder(archive)
        if folder + sidecar.NAME in archive:
            reader.entries = sidecar.from_bytes(archive.read(folder + sidecar.NAME), source.name)
        reader.read_package(archive)
        for path in map(inner_package, VERSIONS):
            if folder + path in archive:
                reader.read_package(Archive(Source(path, archive.read(folder + path))))
        if not reader.found_qti and not reader.gathering.faults and not reader.entries:
            raise InputError(
                _("%(name)s holds no QTI questions. Export the quiz as QTI.")
                % {"name": source.name}
            )
    else:
        root = parse_xml(source.content, source.name)
        if name_of(root) == "assessmentTest":
            raise InputError(
                _(
                    "%(name)s is a test that only lists its questions' files. Use the zip package "
                    "that it came in."
                )
                % {"name": source.name}
            )
        if not is_qti(root):
            raise InputError(
                _("%(name)s is not QTI: it starts with <%(root)s>.")
                % {"name": source.name, "root": name_of(root)}
            )
        reader.read_document(root, "", PackageFiles(None))
    return reader.finish()


class _Reader:
    def __init__(self, name: str) -> None:
        self.gathering = Gathering(name, "qti")
        self.entries: dict[str, sidecar.Entry] = {}
        self.found_qti = False
        self.bank_ids: dict[int, str] = {}
        """For a quiz's question, by position, the bank's question that Canvas copied it from."""
        self.banks: set[str] = set()
        self.drawn_from: list[str] = []

    def read_package(self, archive: Archive) -> None:
        files = PackageFiles(archive, package.manifest_folder(archive))
        paths: dict[str | None, Path] = {}
        positions: dict[str, int] = {}
        items = self.gathering.items
        for file in package.question_files(archive, files.folder, self.gathering):
            try:
                root = parse_xml(archive.read(file))
            except InputError as error:
                self.gathering.fault(file, str(error))
                continue
            before = len(items)
            if name_of(root) == "assessmentTest":
                paths = package.paths_in_test(root, file, archive) | paths
            elif is_qti(root):
                self.read_document(root, file, files)
            if len(items) == before + 1:
                positions[file] = before
        for file, at in positions.items():
            items[at] = replace(items[at], path=items[at].path or paths.get(file, ()))

    def read_document(self, root: Element, file: str, files: PackageFiles) -> None:
        self.found_qti = True
        if name_of(root) == "assessmentItem":
            self._add(root, file or "question 1", (), ItemFiles(files, file))
            return
        self.drawn_from += map(text_of, root.iter("{*}sourcebank_ref"))
        for number, (element, path, is_quiz) in enumerate(self._items(root), 1):
            place = _("question %(number)s (line %(line)s)") % {
                "number": number,
                "line": element.sourceline,
            }
            before = len(self.gathering.items)
            self._add(element, f"{file}, {place}" if file else place, path, ItemFiles(files, file))
            if is_quiz and len(self.gathering.items) > before:
                fields = fields_of(element.iterfind("{*}itemmetadata/{*}qtimetadata"))
                self.bank_ids[before] = fields.get("assessment_question_identifierref", "")

    def _items(self, root: Element) -> Iterator[tuple[Element, Path, bool]]:
        yield from ((element, path, False) for element, path in package.sections_of(root, ()))
        for holder in root:
            is_quiz = name_of(holder) == "assessment"
            if is_quiz or name_of(holder) == "objectbank":
                self.banks.add(holder.get("ident", ""))
                title = fields_of(holder.iterfind("{*}qtimetadata")).get("bank_title")
                top = sidecar.bank_path(title) if title else package.titled((), holder)
                yield from ((*each, is_quiz) for each in package.sections_of(holder, top))

    def _add(self, element: Element, place: str, path: Path, files: ItemFiles) -> None:
        self.gathering.add(place, self._item, element, path, files)
        self.gathering.notes += (
            _("“%(name)s”, to which a question links, did not come with it.") % {"name": name}
            for name in files.missing
        )

    def _item(self, element: Element, path: Path, files: ItemFiles) -> Item:
        key = element.get("ident") or posixpath.basename(files.beside)
        item = replace(item_of(element, files), path=path)
        if key in self.entries:
            return sidecar.restored(item, self.entries[key])
        if RESPONDUS_ID.fullmatch(item.id) and path and not self.entries:
            # Respondus counts from the same number in every file, so its ids alone would make
            # one quiz's questions into new versions of another's.
            return replace(item, id=f"{path[0]}/{item.id}")
        return item

    def finish(self) -> BankReading:
        items, notes = self.gathering.items, self.gathering.notes
        banked = {item.id: item for at, item in enumerate(items) if at not in self.bank_ids}
        kept = [
            item
            for at, item in enumerate(items)
            if not (id := self.bank_ids.get(at)) or not _is_copy(item, banked.get(id))
        ]
        if copies := len(items) - len(kept):
            notes.append(
                _("Quiz questions that are also in a bank were read once: %(copies)s.")
                % {"copies": copies}
            )
        if outside := set(self.drawn_from) - self.banks:
            notes.append(
                _(
                    "Question banks that a quiz draws from are not in the file: %(count)s. Canvas "
                    "includes its banks only in an export of the whole course."
                )
                % {"count": len(outside)}
            )
        items[:] = self._with_distinct_ids(kept)
        return self.gathering.reading()

    def _with_distinct_ids(self, items: list[Item]) -> Iterator[Item]:
        taken, uses = {item.id for item in items}, Counter[str]()
        for item in items:
            uses[item.id] += 1
            if not item.id or uses[item.id] == 1:
                yield item
                continue
            while (id := f"{item.id}~{uses[item.id]}") in taken:
                uses[item.id] += 1
            self.gathering.notes.append(
                _("Another question has the id “%(id)s”: it is “%(other_id)s”.")
                % {"id": item.id, "other_id": id}
            )
            yield replace(item, id=id)


def _is_copy(item: Item, banked: Item | None) -> bool:
    return banked is not None and _substance(item) == _substance(banked)


def _substance(item: Item) -> tuple[object, ...]:
    """What a question asks and how it is marked. A quiz gives its copy its own name and points."""
    marking = item.original.text.partition("</itemmetadata>")[2] if item.original else ""
    return item.type, item.stem, item.choices, item.feedback, "".join(marking.split())
