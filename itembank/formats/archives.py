"""Zip files from strangers, read in memory and within limits."""

import posixpath
import re
import unicodedata
import zipfile
import zlib
from io import BytesIO
from urllib.parse import unquote

from evenmark.errors import InputError
from evenmark.tables import Source
from evenmark.tables.limits import MEGABYTE, check_bytes
from evenmark.wording import gettext as _
from evenmark.wording import gettext_noop
from itembank.formats import limits

DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError, ValueError)
ESCAPING = re.compile(r"^/|^[A-Za-z]:|(^|/)\.\.(/|$)")
MAC_LITTER = re.compile(r"(^|/)(__MACOSX/|\._|\.DS_Store$)")
DIRECTORY_ENTRY = b"PK\x01\x02"


def is_zip(content: bytes) -> bool:
    return content.startswith((b"PK\x03\x04", b"PK\x05\x06"))


class Archive:
    """The files in a zip, by paths with forward slashes. Every refusal is an `InputError`."""

    def __init__(self, source: Source) -> None:
        self.name = source.name
        check_bytes(self.name, len(source.content))
        limits.check(
            self.name,
            gettext_noop("files"),
            source.content.count(DIRECTORY_ENTRY),
            limits.MAX_MEMBERS,
        )
        try:
            self._zip = zipfile.ZipFile(BytesIO(source.content))
        except DAMAGE as error:
            raise self._unreadable() from error
        members = self._zip.infolist()
        unpacked = sum(member.file_size for member in members) / MEGABYTE
        limits.check(
            self.name, gettext_noop("MB when unpacked"), unpacked, limits.MAX_UNPACKED_MEGABYTES
        )
        self._members: dict[str, zipfile.ZipInfo] = {}
        for member in members:
            path = member.filename.replace("\\", "/")
            if ESCAPING.search(path):
                raise InputError(
                    _("%(name)s holds “%(path)s”, a path that leads outside it.")
                    % {"name": self.name, "path": path}
                )
            # Python puts no bound on what the other methods unpack at a time.
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise self._unreadable()
            if not path.endswith("/") and not MAC_LITTER.search(path):
                self._members[_normal(path)] = member

    @property
    def names(self) -> list[str]:
        """The paths of its files, in the zip's own order."""
        return list(self._members)

    def __contains__(self, path: str) -> bool:
        return path in self._members

    def read(self, path: str) -> bytes:
        if path not in self._members:
            raise InputError(
                _("%(name)s has no file “%(path)s”.") % {"name": self.name, "path": path}
            )
        member = self._members[path]
        try:
            with self._zip.open(member) as file:
                # Asking for the declared size bounds the work even where that size is a lie.
                return file.read(member.file_size)
        except DAMAGE as error:
            raise self._unreadable() from error

    def find(self, reference: str, beside: str = "") -> str | None:
        """The path of the file that a link in the file `beside` leads to, if it is here."""
        for link in (reference, unquote(re.split("[?#]", reference)[0])):
            path = _normal(posixpath.join(posixpath.dirname(beside), link.replace("\\", "/")))
            if path in self._members:
                return path
        return None

    def _unreadable(self) -> InputError:
        return InputError(
            _(
                "%(name)s is damaged, has a password, or is not an ordinary zip file. Export "
                "or zip it again."
            )
            % {"name": self.name}
        )


def _normal(path: str) -> str:
    # macOS stores が as two characters, while links to the file have one.
    return unicodedata.normalize("NFC", posixpath.normpath(path))
