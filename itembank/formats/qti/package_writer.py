"""An IMS content package under construction: QTI files, the files they link to, a manifest."""

import hashlib
import re
import unicodedata
import zipfile
from io import BytesIO
from urllib.parse import quote, unquote

from itembank.formats.qti.elements import XML_DECLARATION
from itembank.formats.qti.package import EXTENSIONS, MANIFEST
from itembank.items import IMAGE_FOLDER, Item

CONTENT_PACKAGE = "http://www.imsglobal.org/xsd/imscp_v1p1"
# A format's manifest namespace, schema, schema version and resource type.
MANIFESTS = {
    "qti12": (CONTENT_PACKAGE, "IMS Content", "1.1.3", "imsqti_xmlv1p2"),
    "qti20": (CONTENT_PACKAGE, "IMS Content", "1.1.3", "imsqti_item_xmlv2p0"),
    "qti21": (CONTENT_PACKAGE, "QTIv2.1 Package", "1.0.0", "imsqti_item_xmlv2p1"),
    "qti22": (CONTENT_PACKAGE, "QTIv2.2 Package", "1.0.0", "imsqti_item_xmlv2p2"),
    "qti30": (
        "http://www.imsglobal.org/xsd/qti/qtiv3p0/imscp_v1p1",
        "QTI Package",
        "3.0.0",
        "imsqti_item_xmlv3p0",
    ),
}
UNSAFE_IN_NAME = re.compile(r'[\x00-\x1f\ud800-\udfff\\/:*?"<>|]|^\.|^$')


def digest(content: str | bytes) -> str:
    data = content.encode(errors="replace") if isinstance(content, str) else content
    return hashlib.sha256(data).hexdigest()[:32]


class PackageWriter:
    def __init__(self, format: str) -> None:
        self.format = format
        self.documents: dict[str, str] = {}
        self.linked: dict[str, bytes] = {}
        self.unlisted: dict[str, bytes] = {}

    def content(self) -> bytes:
        texts = {MANIFEST: self._manifest(), **self.documents}
        files = {name: (XML_DECLARATION + text + "\n").encode() for name, text in texts.items()}
        out = BytesIO()
        with zipfile.ZipFile(out, "w") as archive:
            for name, content in (files | self.linked | self.unlisted).items():
                # A bare ZipInfo has a fixed date, so the same items give the same bytes.
                member = zipfile.ZipInfo(name)
                member.external_attr = 0o644 << 16
                archive.writestr(member, content, zipfile.ZIP_DEFLATED)
        return out.getvalue()

    def _manifest(self) -> str:
        namespace, schema, version, kind = MANIFESTS[self.format]
        resources = [
            f'<resource identifier="r{digest(name)}" type="{kind}" href="{name}">'
            f'<file href="{name}"/></resource>\n'
            for name in self.documents
        ]
        # Canvas passes over a file that is its resource's own `href`.
        resources += (
            f'<resource identifier="r{digest(name)}" type="webcontent">'
            f'<file href="{quote(name)}"/></resource>\n'
            for name in self.linked
        )
        return (
            f'<manifest xmlns="{namespace}" identifier="m{digest("".join(self.documents))}">\n'
            f"<metadata><schema>{schema}</schema><schemaversion>{version}</schemaversion>"
            f"</metadata>\n<organizations/>\n<resources>\n{''.join(resources)}</resources>\n"
            "</manifest>"
        )


class LinkedFiles:
    """Gives one item's files their places in a package, as its links to them are met."""

    def __init__(self, item: Item) -> None:
        self.contents = {image.name: image.content for image in item.images}
        self.unused = dict.fromkeys(self.contents)
        self.placed: dict[str, bytes] = {}

    def link(self, link: str) -> str:
        name = unquote(re.split("[?#]", link.removeprefix(IMAGE_FOLDER))[0])
        if not link.startswith(IMAGE_FOLDER) or name not in self.contents:
            return link
        self.unused.pop(name, None)
        content = self.contents[name]
        name = UNSAFE_IN_NAME.sub("_", unicodedata.normalize("NFC", name))
        if name.lower().endswith(EXTENSIONS):  # Canvas would take it for questions.
            name += ".txt"
        # Canvas knows a file by its path, from one import to the next as well.
        path = f"{IMAGE_FOLDER}{digest(content)[:12]}/{name}"
        self.placed[path] = content
        return quote(path)
