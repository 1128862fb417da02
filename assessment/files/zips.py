"""Zip files of any size, read a piece at a time and within limits."""

import re
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import IO

from charset_normalizer import from_bytes
from django.utils.translation import gettext as _

from evenmark.errors import InputError
from evenmark.tables.limits import MEGABYTE
from itembank.formats.archives import DAMAGE, DIRECTORY_ENTRY, MAC_LITTER
from itembank.formats.limits import MAX_MEMBERS

WINDOWS_LITTER = re.compile(r"(^|/)(thumbs\.db$|desktop\.ini$|~\$)", re.IGNORECASE)
UTF8_FLAG = 0x800
# What macOS, Japanese Windows and Western Windows write without saying so.
NAME_ENCODINGS = ["utf_8", "cp932", "cp850"]


@contextmanager
def damage_refused(name: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except DAMAGE as error:
        why = _("“%(name)s” is damaged, has a password, or is not an ordinary zip file.")
        raise InputError(why % {"name": name}) from error


def open_zip(name: str, content: IO[bytes], megabytes: int) -> zipfile.ZipFile:
    """The zip, if it unpacks to no more than so much. No member reads past its declared size."""
    content.seek(0)
    # Opening a zip loads its whole list of files.
    blocks = iter(lambda: content.read(MEGABYTE), b"")
    if sum(block.count(DIRECTORY_ENTRY) for block in blocks) > MAX_MEMBERS:
        raise InputError(_("“%(name)s” holds too many files.") % {"name": name})
    with damage_refused(name):
        archive = zipfile.ZipFile(content)
        # Python puts no bound on what the other methods unpack at a time.
        methods = {member.compress_type for member in archive.infolist()}
        if methods - {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
            raise zipfile.BadZipFile
    if sum(member.file_size for member in archive.infolist()) > megabytes * MEGABYTE:
        why = _("“%(name)s” unpacks to more than %(limit)s MB. Send it in several parts.")
        raise InputError(why % {"name": name, "limit": megabytes})
    return archive


def members(
    archive: zipfile.ZipFile, familiarity: Callable[[str], int] = lambda path: 0
) -> list[tuple[str, zipfile.ZipInfo]]:
    """The files that somebody meant to put in, with their paths as that person saw them.

    Where the names can be read in two ways, the one whose paths are more familiar is taken.
    """
    everything = archive.infolist()
    unmarked = [each for each in everything if not each.flag_bits & UTF8_FLAG]
    raw = {each: each.orig_filename.encode("cp437") for each in unmarked}
    encoding = _encoding([name for name in raw.values() if not name.isascii()], familiarity)
    found = []
    for member in everything:
        path = raw[member].decode(encoding) if member in raw else member.filename
        # Only now: the second byte of 表 in Shift JIS is a backslash.
        path = path.replace("\\", "/")
        if not (path.endswith("/") or MAC_LITTER.search(path) or WINDOWS_LITTER.search(path)):
            found.append((path, member))
    return found


def _encoding(names: list[bytes], familiarity: Callable[[str], int]) -> str:
    known = {}
    for encoding in NAME_ENCODINGS:
        with suppress(UnicodeDecodeError):
            paths = [name.decode(encoding).replace("\\", "/") for name in names]
            if encoding == "utf_8":
                return encoding
            known[encoding] = sum(map(familiarity, paths))
    likeliest = [each for each in known if known[each] == max(known.values())]
    fits = from_bytes(
        b"\n".join(names), cp_isolation=likeliest, threshold=9, preemptive_behaviour=False
    )
    best = fits.best()
    return best.encoding if best else likeliest[-1]
