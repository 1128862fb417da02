"""Bring the translations up to date with the source, and compile them. Needs GNU gettext.

The compiled files are committed, so that no way of installing Evenmark needs gettext.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parent.parent
LANGUAGES = ["ja"]
SOURCES = {
    "evenmark_site": ["evenmark_site", "templates"],
    "scoring": ["scoring"],
    "assessment": ["assessment"],
    "itembank": ["itembank"],
    "evenmark": ["evenmark"],
}
# Line numbers, wrapping and the date would change a catalogue whose strings are the same.
STEADY = ["--add-location=file", "--no-wrap", "--no-obsolete"]
DATE = re.compile(r'^"POT-Creation-Date: .*\n', re.MULTILINE)


def catalogue(app: str, language: str) -> Path:
    return ROOT / app / "locale" / language / "LC_MESSAGES" / "django.po"


def extract(app: str, language: str) -> str:
    """The app's catalogue, merged with the strings now in its source. No file is changed."""
    # Django searches the current folder, and writes scratch files beside the templates.
    with TemporaryDirectory() as folder:
        for source in SOURCES[app]:
            unread = shutil.ignore_patterns("__pycache__", "locale", "static")
            shutil.copytree(ROOT / source, Path(folder, source), ignore=unread)
        kept = catalogue(app, language)
        merged = Path(folder, kept.relative_to(ROOT / app))
        merged.parent.mkdir(parents=True)
        shutil.copy(kept, merged)
        subprocess.run(
            [sys.executable, "-m", "django", "makemessages", "-v0", "-l", language, *STEADY],
            cwd=folder,
            env={key: os.environ[key] for key in os.environ.keys() - {"DJANGO_SETTINGS_MODULE"}},
            check=True,
        )
        return DATE.sub("", merged.read_text(encoding="utf-8"))


def update(app: str, language: str) -> int:
    path = catalogue(app, language)
    path.write_text(extract(app, language), encoding="utf-8", newline="\n")
    checks = ["--check-format", "--statistics", "--verbose"]
    return subprocess.call(["msgfmt", *checks, "-o", path.with_suffix(".mo"), path])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("app", nargs="?", choices=SOURCES, help="all of them, if left out")
    chosen = parser.parse_args().app
    if not shutil.which("msgfmt"):
        parser.error("GNU gettext is not on the PATH. On Debian: apt-get install gettext")
    apps = [chosen] if chosen else SOURCES
    return max(update(app, language) for app in apps for language in LANGUAGES)


if __name__ == "__main__":
    sys.exit(main())
