"""Static files, compressed, under an address that changes whenever any of them does.

One version for them all, unlike a hash in each name, also covers scripts that import each other.
"""

import shutil
import tempfile
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path

from django.conf import settings
from django.contrib.staticfiles import finders
from django.contrib.staticfiles.storage import StaticFilesStorage
from whitenoise.compress import Compressor
from whitenoise.middleware import WhiteNoiseMiddleware

from evenmark_site.proxy import Handler

VERSIONS_KEPT = 2
"""A page that was open before an upgrade can still fetch the files that it was made for."""


@cache
def _sources() -> dict[str, Path]:
    listed = [each for finder in finders.get_finders() for each in finder.list(["*.map"])]
    return {name: Path(storage.path(name)) for name, storage in reversed(listed)}


@cache
def version() -> str:
    digest = sha256()
    for name, path in sorted(_sources().items()):
        digest.update(name.encode() + sha256(path.read_bytes()).digest())
    return f"v{digest.hexdigest()[:12]}"


def collect(root: Path) -> None:
    """Put this version in the folder, whole or not at all, and clear out old ones."""
    root.mkdir(exist_ok=True)
    current = root / version()
    if not current.exists():
        compressor = Compressor(quiet=True, use_brotli=False)
        with tempfile.TemporaryDirectory(dir=root.parent) as scratch:
            for name, source in _sources().items():
                copy = Path(scratch, "draft", name)
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(source, copy)
                if compressor.should_compress(name):
                    compressor.compress(str(copy))
            with suppress(OSError):  # another process was quicker
                Path(scratch, "draft").rename(current)
    current.touch()
    for old in sorted(root.iterdir(), key=lambda each: each.stat().st_mtime)[:-VERSIONS_KEPT]:
        shutil.rmtree(old, ignore_errors=True)


class VersionedStorage(StaticFilesStorage):
    def url(self, name: str | None) -> str:
        return super().url(name if settings.WHITENOISE_AUTOREFRESH else f"{version()}/{name}")


class StaticFiles(WhiteNoiseMiddleware):  # type: ignore[misc]
    def __init__(self, get_response: Handler) -> None:
        super().__init__(get_response)
        if not self.autorefresh:
            collect(settings.DATA_DIR / "static")
            self.add_files(settings.DATA_DIR / "static", prefix=self.static_prefix)
