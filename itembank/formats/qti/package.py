"""Which files of a zip hold questions, and under which categories its tests put them."""

import posixpath
import re
from collections.abc import Iterator

from evenmark.wording import gettext as _
from itembank.formats.archives import Archive
from itembank.formats.gathering import Gathering
from itembank.formats.qti.elements import attribute, name_of
from itembank.formats.qti.links import readable
from itembank.formats.safe_xml import Element, parse_xml

MANIFEST = "imsmanifest.xml"
EXTENSIONS = (".xml", ".qti", ".dat")
QTI_ROOT = re.compile(
    rb"<(\w+:)?(questestinterop|assessment(Item|Test)|qti-assessment-(item|test))\b"
)
HEAD_BYTES = 20_000
SECTIONS = ("section", "assessmentSection")


def manifest_folder(archive: Archive) -> str:
    """Where the package starts. People often zip the folder around it."""
    manifests = (path for path in archive.names if posixpath.basename(path) == MANIFEST)
    return min(manifests, key=len, default="").removesuffix(MANIFEST)


def question_files(archive: Archive, folder: str, gathering: Gathering) -> Iterator[str]:
    """The QTI files: those that the manifest lists, in its order, and any that it forgot."""
    listed: list[str] = []
    attachments: set[str | None] = set()
    manifest = folder + MANIFEST
    if manifest in archive:
        root = parse_xml(
            archive.read(manifest),
            _("%(manifest)s in %(name)s") % {"manifest": manifest, "name": archive.name},
        )
        for resource in root.iter("{*}resource"):
            kind = resource.get("type", "")
            links = [each.get("href", "") for each in resource.iter("{*}resource", "{*}file")]
            main = next(filter(None, links), "")
            if kind == "webcontent":
                attachments.update(archive.find(link, manifest) for link in links)
            elif re.match("ims_?qti", kind) and main:
                # Respondus writes the spaces of a name one way here and another in the zip.
                path = archive.find(main, manifest) or archive.find(_unspaced(main), manifest)
                if path:
                    listed.append(path)
                else:
                    gathering.fault(readable(main), _("The manifest lists it, but it is missing."))
    known = set(listed)
    for path in dict.fromkeys([*listed, *archive.names]):
        if _is_cut_down(path, archive):
            continue
        if path in known or (path not in attachments and _looks_like_qti(path, archive)):
            yield path


def _unspaced(link: str) -> str:
    return readable(link).replace(" ", "_")


def _is_cut_down(path: str, archive: Archive) -> bool:
    """Whether this is Canvas's copy of a quiz for other systems, which lacks most types."""
    folder, name = posixpath.split(path)
    above, quiz = posixpath.split(folder)
    whole = posixpath.join(above, "non_cc_assessments", f"{quiz}.xml.qti")
    return name == "assessment_qti.xml" and whole in archive and b"<item" in archive.read(whole)


def _looks_like_qti(path: str, archive: Archive) -> bool:
    if not path.lower().endswith(EXTENSIONS):
        return False
    return bool(QTI_ROOT.search(archive.read(path)[:HEAD_BYTES].replace(b"\0", b"")))


def sections_of(
    holder: Element, path: tuple[str, ...]
) -> Iterator[tuple[Element, tuple[str, ...]]]:
    """Each item, or reference to one, under the titles of the sections around it."""
    held = [each for each in holder if name_of(each) in (*SECTIONS, "item", "assessmentItemRef")]
    for each in holder:
        name = name_of(each)
        if name in ("item", "assessmentItemRef"):
            yield each, path
        elif name in (*SECTIONS, "testPart"):
            # The one section that a quiz must have is no category of anybody's making.
            is_wrapper = len(held) == 1 and name_of(holder) in ("assessment", "testPart")
            yield from sections_of(each, path if is_wrapper else titled(path, each))


def titled(path: tuple[str, ...], element: Element) -> tuple[str, ...]:
    title = attribute(element, "title")
    return (*path, title) if title else path


def paths_in_test(test: Element, file: str, archive: Archive) -> dict[str | None, tuple[str, ...]]:
    """The category of each item file that a QTI 2 or 3 test refers to."""
    references = sections_of(test, titled((), test))
    return {archive.find(attribute(each, "href"), file): path for each, path in references}
